"""Dynamic time warping between two whole sequences."""

import numpy as np

from .compiled import Array, compiled


@compiled
def warp(a: Array, b: Array, band: int, warp_penalty: float, diagonal_weight: float, limit: float) -> float:
    """The least sum of squared distances along an alignment of two (steps, features) arrays, in their own precision.

    The alignment strays at most `band` steps from the diagonal. A step along both arrays counts `diagonal_weight`
    times, and one along either alone costs `warp_penalty` more. A sum above `limit` is given up as infinity.
    """
    number = a.dtype.type
    far, stretch, extra = number(np.inf), number(warp_penalty), number(diagonal_weight - 1)
    row = np.empty(len(b) + 1, a.dtype)
    row[:] = far
    row[0] = 0
    for i in range(len(a)):
        first = max(i - band, 0)
        diagonal, left, least = row[first], far, far
        row[first] = far
        for j in range(first, min(i + band + 1, len(b))):
            cost = number(0)
            for k in range(a.shape[1]):
                cost += (a[i, k] - b[j, k]) ** 2
            left = min(diagonal + extra * cost, min(row[j + 1], left) + stretch) + cost
            diagonal, row[j + 1], least = row[j + 1], left, min(least, left)
        if least > limit:
            return np.inf
    return float(row[-1])
