"""The relative representation: a path as 40 steps, each measured from the point before."""

import math

from ..compiled import Array, compiled
from ..resampling import distances_along, resampled

SAMPLES = 40
SPACINGS = ("length", "time")


@compiled
def relative(path: Array, by_length: bool, unit_size: bool, steps: Array) -> bool:
    """Fills the (SAMPLES, 3) `steps` from a (frames, 3) path of at least two frames, unless it is not finite.

    With `unit_size`, the longest side of the box around the path becomes 1.
    """
    along, size = distances_along(path), 0.0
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
    points = resampled(path, along, SAMPLES + 1)
    for sample in range(SAMPLES):
        for axis in range(3):
            steps[sample, axis] = (points[sample + 1, axis] - points[sample, axis]) * scale
    return True
