"""The One Euro filter (Casiez, Roussel and Vogel, 2012): smooth at rest, and quick once a joint moves."""

import math

import numpy as np

from recognizers.compiled import compiled

from ..frames import JOINTS
from ..geometry import Array

# Cut-off in Hz at rest, and its rise for each metre a second.
AT_REST = np.array([2.0 if name.endswith("hand") else 0.7 for name in JOINTS])
PER_SPEED = np.array([20.0 if name.endswith("hand") else 8.0 for name in JOINTS])
SPEED_CUTOFF = 2.0


class OneEuroFilter:
    def __init__(self, joints: Array, time: float, at_rest: Array = AT_REST, per_speed: Array = PER_SPEED) -> None:
        self._cutoffs = at_rest, per_speed
        self._joints, self._velocity, self._time = joints.copy(), np.zeros_like(joints), time

    def follow(self, joints: Array, time: float) -> Array:
        _follow(self._joints, self._velocity, joints, max(time - self._time, 1e-3), *self._cutoffs)
        self._time = time
        return self._joints


@compiled
def gain(cutoff: float, seconds: float) -> float:
    return 1 / (1 + 1 / (2 * math.pi * cutoff * seconds))


@compiled
def _follow(steady: Array, velocity: Array, seen: Array, seconds: float, at_rest: Array, per_speed: Array) -> None:
    for joint in range(len(steady)):
        step = seen[joint] - steady[joint]
        velocity[joint] += gain(SPEED_CUTOFF, seconds) * (step / seconds - velocity[joint])
        speed = math.sqrt((velocity[joint] ** 2).sum())
        steady[joint] += gain(at_rest[joint] + per_speed[joint] * speed, seconds) * step
