"""The relative representation: a path as 40 steps, each measured from the point before."""

import math

import numpy as np

from ..compiled import Array, compiled

SAMPLES = 40
SPACINGS = ("length", "time")


@compiled
def relative(path: Array, by_length: bool, unit_size: bool, steps: Array) -> bool:
    """Fills the (SAMPLES, 3) `steps` from a (frames, 3) path of at least two frames, unless it is not finite.

    With `unit_size`, the longest side of the box around the path becomes 1.
    """
    along, size = np.zeros(len(path)), 0.0
    for n in range(1, len(path)):
        x, y, z = path[n, 0] - path[n - 1, 0], path[n, 1] - path[n - 1, 1], path[n, 2] - path[n - 1, 2]
        along[n] = along[n - 1] + math.sqrt(x * x + y * y + z * z)
    if not math.isfinite(along[-1]):
        return False
    if not (by_length and along[-1] > 0):
        for n in range(len(path)):
            along[n] = n
    for axis in range(3):
        low = high = path[0, axis]
        for n in range(len(path)):
            low, high = min(low, path[n, axis]), max(high, path[n, axis])
        size = max(size, high - low)
    scale = 1 / size if unit_size and size > 1e-100 else 1.0

    after, before = 1, np.zeros(3)
    for sample in range(SAMPLES):
        wanted = along[-1] * (sample + 1) / SAMPLES
        while after < len(path) - 1 and along[after] < wanted:
            after += 1
        span = along[after] - along[after - 1]
        share = (wanted - along[after - 1]) / span if span > 0 else 1.0
        for axis in range(3):
            here = path[after - 1, axis] - path[0, axis] + share * (path[after, axis] - path[after - 1, axis])
            steps[sample, axis], before[axis] = (here - before[axis]) * scale, here
    return True
