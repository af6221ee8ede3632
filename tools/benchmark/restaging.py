"""Puts real people from UTD-MHAD into a synthetic room, in pairs, and films them with a simulated Kinect v2."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cave_gestures.frames import JOINTS, Frame
from cave_gestures.geometry import Array, Pose, rotation
from cave_gestures.recording.images import KINECTS
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera, box
from tools.tracker.examples import UTD_JOINTS

from .clips import Clip

DOWN, ASIDE, DISTANCE, CHEST = 20.0, 30.0, 2.9, 1.15
RADIUS = 0.008  # of the capsules that stand for rows of pixels, which lie about a centimetre apart
STEEPEST = 60  # millimetres between neighbouring pixels of one surface
# Opposite corners of the hall, a desk and a cupboard, from the first person's feet.
FURNISHING = np.array(
    [[(-3, -1.6, 0), (3, 3.5, 3)], [(-2.4, -0.6, 0), (-1.6, 0.8, 0.75)], [(1.5, -1.6, 0), (2.3, -1.1, 1.8)]]
)


class Shot(NamedTuple):
    frame: Frame
    joints: list[dict[str, Array]]  # the Kinect SDK's, for each person


def _capsules(depth: Array) -> Array:
    """One for each run of equal readings in a row, reaching to the next run if that is on the same surface."""
    fx, fy, cx, cy = KINECTS[240, 320]
    changes = np.diff(depth.astype(int), prepend=0, append=0) != 0
    (rows, firsts), (_, lasts) = np.nonzero(changes[:, :-1] & (depth > 0)), np.nonzero(changes[:, 1:] & (depth > 0))
    beyond = np.minimum(lasts + 1, depth.shape[1] - 1)
    lasts = np.where(np.abs(depth[rows, beyond].astype(int) - depth[rows, lasts]) < STEEPEST, beyond, lasts)
    ends = [
        np.c_[(columns - cx) / fx, -np.ones(len(rows)), (cy - rows) / fy] * (depth[rows, columns, None] / 1000 + RADIUS)
        for columns in (firsts, lasts)
    ]
    return np.column_stack([*ends, np.full(len(rows), RADIUS)])


class _Performer:
    def __init__(self, clip: Clip, feet: Array) -> None:
        assert clip.depth_file
        file = np.load(clip.depth_file)
        self._images, self._skeletons = file["depth"], file["skeleton"]
        self._shift = feet - (*self._skeletons[0, 3, :2], np.quantile(_capsules(self._images[0])[:, 2], 0.002))

    def at(self, frame: int) -> tuple[Array, dict[str, Array]]:
        frame = min(frame, len(self._images) - 1)
        joints = dict(zip(JOINTS, self._skeletons[frame, UTD_JOINTS] + self._shift, strict=True))
        return _capsules(self._images[frame]) + np.r_[self._shift, self._shift, 0], joints


def film(clip: Clip, bystander: Clip, apart: float, side: int) -> Iterator[Shot]:
    """The sensor is at the origin, to the first person's right if `side` is 1. The bystander is on their other side."""
    pose = Pose(hpr=(180 - side * ASIDE, -DOWN, 0))
    feet = DISTANCE * rotation(*pose.hpr)[:, 1] - (0, 0, CHEST)
    camera = DepthCamera(pose, np.concatenate([box(low + feet, high + feet) for low, high in FURNISHING]))
    people = _Performer(clip, feet), _Performer(bystander, feet - (side * apart, 0, 0))
    rng = np.random.default_rng(clip.trial)
    for n, time in enumerate(clip.times.tolist()):
        capsules, joints = zip(*(person.at(n) for person in people), strict=True)
        yield Shot(Frame(time, camera.capture(np.vstack(capsules), rng), replace(KINECT2, pose=pose)), list(joints))
