"""Measures a still fist in the depth images themselves, which is several times as exact as the tracked joint."""

from collections.abc import Iterable

import numpy as np

from ..frames import Camera
from ..geometry import Array, unit

AROUND, ACROSS, DEEP = 0.15, 0.06, 0.05  # metres: what is searched, and a fist's front half
SURFACE_TO_MIDDLE = 0.025
FEWEST_POINTS = 20


def _points_near(place: Array, depth: Array, camera: Camera) -> Array:
    rows, columns = np.nonzero(np.abs(depth * 0.001 - place[1]) < AROUND)
    right = (columns - camera.cx) / (-camera.fx if camera.mirrored else camera.fx)
    points = np.column_stack([right, np.ones(len(rows)), (camera.cy - rows) / camera.fy]) * depth[rows, columns, None]
    return np.asarray(0.001 * points[np.linalg.norm(0.001 * points - place, axis=1) < AROUND])


def fist_near(tracked: Array, images: Iterable[tuple[Array, Camera]]) -> Array:
    """In the sensor's frame. Where nothing is seen there, the tracked place stands."""
    points, ray = np.concatenate([_points_near(tracked, *image) for image in images]), unit(tracked)
    along, middle = points @ ray, tracked
    for _ in range(5):
        over = np.linalg.norm(np.cross(points - middle, ray), axis=1) < ACROSS
        if over.sum() < FEWEST_POINTS:
            return tracked
        middle = points[over & (along < np.percentile(along[over], 5) + DEEP)].mean(axis=0)
    return np.asarray(middle + SURFACE_TO_MIDDLE * ray)
