"""Resamples a path at even steps along it."""

import math

import numpy as np

from .compiled import Array, compiled


@compiled
def distances_along(path: Array) -> Array:
    """How far a (frames, 3) path has travelled at each frame."""
    along = np.zeros(len(path))
    for n in range(1, len(path)):
        x, y, z = path[n, 0] - path[n - 1, 0], path[n, 1] - path[n - 1, 1], path[n, 2] - path[n - 1, 2]
        along[n] = along[n - 1] + math.sqrt(x * x + y * y + z * z)
    return along


@compiled
def resampled(path: Array, along: Array, count: int) -> Array:
    """(count, 3) points of a (frames, 3) path, at even steps of `along`, which rises from 0 with each frame."""
    points, after = np.empty((count, 3)), min(1, len(path) - 1)
    for point in range(count):
        wanted = along[-1] * point / (count - 1)
        while after < len(path) - 1 and along[after] < wanted:
            after += 1
        span = along[after] - along[after - 1]
        share = (wanted - along[after - 1]) / span if span > 0 else 1.0
        for axis in range(3):
            points[point, axis] = path[after - 1, axis] + share * (path[after, axis] - path[after - 1, axis])
    return points
