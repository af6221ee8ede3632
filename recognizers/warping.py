"""Dynamic time warping between sequences of equal length."""

import numpy as np

from .compiled import Array, compiled


@compiled
def warp(a: Array, b: Array, band: int, warp_penalty: float, limit: float, row: Array) -> float:
    """Mean squared distance along the best alignment of two (steps, features) float32 arrays.

    The alignment strays at most `band` steps from the diagonal. It pays `warp_penalty` for each step that it stretches.
    It gives up, and returns infinity, once the distance is sure to pass `limit`.
    `row` is float32 scratch space for steps + 1 values.
    """
    steps, far, stretch = len(a), np.float32(np.inf), np.float32(warp_penalty)
    row[:] = far
    row[0] = 0
    for i in range(steps):
        first = max(i - band, 0)
        diagonal, left, least = row[first], far, far
        row[first] = far
        for j in range(first, min(i + band + 1, steps)):
            cost = np.float32(0)
            for k in range(a.shape[1]):
                cost += (a[i, k] - b[j, k]) ** 2
            left = min(diagonal + cost, min(row[j + 1], left) + stretch) + cost
            diagonal, row[j + 1], least = row[j + 1], left, min(least, left)
        if least > 2 * steps * limit:
            return np.inf
    return float(row[steps]) / (2 * steps)
