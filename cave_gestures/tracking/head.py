"""The head carries the view, so it is measured again from the image's pixels and has a filter of its own."""

import math

import numpy as np

from recognizers.compiled import compiled

from ..frames import JOINTS, Camera
from ..geometry import Array, unit
from .one_euro import gain

RADIUS, ROUNDS = 0.17, 3
# The ball that weighs the pixels is kept behind and above their mean, or it would slide down the neck.
BEHIND, ABOVE = 0.03, 0.02
FACE_TO_MIDDLE = 0.065  # from that ball's centre
LARGEST_CORRECTION = 0.035  # a mean further from the net's answer has been drawn off by an arm or a shoulder

AT_REST = 0.3  # Hz
DRIFT_SECONDS, NOISE_SECONDS = 0.16, 1.0
FIRST_NOISE, LEAST_NOISE = 0.004, 0.0002
ARM_WITHIN, ARM_NOISE, ARM_SECONDS = 0.25, 0.016, 1.0  # an arm that passes the face disturbs the measurement
NOTICED, STEEPNESS = 2.0, 4  # a drift of this many times the noise opens the filter by 1 Hz, and more by this power


def refine_head(head: Array, depth: Array, camera: Camera, up: Array) -> Array:
    """A mean of hundreds of pixels is several times steadier than the net's answer, `head`."""
    away, fx = unit(head), -camera.fx if camera.mirrored else camera.fx
    centre = head - FACE_TO_MIDDLE * away
    correction = _settle(centre, BEHIND * away + ABOVE * up, depth, fx, camera.fy, camera.cx, camera.cy) - centre
    return head + correction * (LARGEST_CORRECTION / max(math.hypot(*correction), LARGEST_CORRECTION))


@compiled
def _settle(centre: Array, offset: Array, depth: Array, fx: float, fy: float, cx: float, cy: float) -> Array:
    x, y, z = centre[0], centre[1], centre[2]
    for _ in range(ROUNDS):
        if y < 2 * RADIUS:
            break
        u, v, half = cx + fx * x / y, cy - fy * z / y, 1.15 * RADIUS * fy / y
        right = ahead = up = total = 0.0
        for row in range(max(int(v - half), 0), min(int(v + half) + 1, depth.shape[0])):
            for column in range(max(int(u - half), 0), min(int(u + half) + 1, depth.shape[1])):
                metres = depth[row, column] * 0.001
                across, height = (column - cx) / fx * metres, (cy - row) / fy * metres
                weight = max(RADIUS**2 - (across - x) ** 2 - (metres - y) ** 2 - (height - z) ** 2, 0.0)
                right, ahead, up = right + weight * across, ahead + weight * metres, up + weight * height
                total += weight
        if total:
            x, y, z = right / total + offset[0], ahead / total + offset[1], up / total + offset[2]
    return np.array([x, y, z])


def is_behind_arm(joints: Array) -> bool:
    """Whether the sensor sees an elbow or a hand over the head, or next to it."""
    (x, depth, z), *others = joints.tolist()
    return any(
        math.hypot(across * depth - x * ahead, up * depth - z * ahead) < ARM_WITHIN * ahead
        for name, (across, ahead, up) in zip(JOINTS[1:], others, strict=True)
        if not name.endswith("shoulder")
    )


class HeadFilter:
    """A low-pass filter that opens once the head drifts further than this sensor's own noise explains.

    A fixed cut-off either shakes on a noisy sensor or trails a slow sway on a quiet one.
    """

    def __init__(self, head: Array, time: float) -> None:
        self._steady = self._seen = head
        self._step = self._drift = np.zeros(3)
        self._time, self._noise, self._disturbance = time, FIRST_NOISE, 0.0

    def follow(self, head: Array, time: float, disturbed: bool = False) -> Array:
        seconds, step = max(time - self._time, 1e-3), head - self._seen
        shake = min(math.dist(step, self._step) / math.sqrt(6), 2 * self._noise)
        self._noise = max(self._noise + share_after(seconds, NOISE_SECONDS) * (shake - self._noise), LEAST_NOISE)
        self._disturbance = ARM_NOISE if disturbed else self._disturbance * (1 - share_after(seconds, ARM_SECONDS))
        self._seen, self._step, self._time = head, step, time

        behind = head - self._steady
        self._drift = self._drift + share_after(seconds, DRIFT_SECONDS) * (behind - self._drift)
        cutoff = AT_REST + (math.hypot(*self._drift) / (NOTICED * max(self._noise, self._disturbance))) ** STEEPNESS
        steady: Array = self._steady + gain(cutoff, seconds) * behind
        self._steady = steady
        return steady


def share_after(seconds: float, time_constant: float) -> float:
    return 1 - math.exp(-seconds / time_constant)
