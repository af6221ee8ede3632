"""A few proportions of a hand that depend on neither its size nor which way it is turned."""

import math

import numpy as np

from .compiled import Array, compiled
from .hand_features import moments
from .outline import filled, thickness

RINGS = (1.3, 1.7, 2.2, 2.8)  # in palm radii
SIDES = 16  # of the polygon that stands in for the convex hull
CLIFF = 22.0  # millimetres between neighbouring pixels
_WAYS = np.array([(math.cos(n * math.tau / SIDES), math.sin(n * math.tau / SIDES)) for n in range(SIDES)])


def proportions(image: Array) -> Array:
    """For a float32 image in millimetres, or a mask, with at least one pixel above 0."""
    padded = np.zeros((image.shape[0] + 2, image.shape[1] + 2), np.float32)
    padded[1:-1, 1:-1] = image
    inside = thickness(filled(padded))
    radius, area = float(inside.max()), int(np.count_nonzero(inside))
    palm = moments(inside - 0.85 * radius)[:2]
    *middle, _, xx, yy, xy = moments(inside)
    size, holes = math.sqrt(area), 1 - np.count_nonzero(padded > 0) / area
    bulk = radius / size, (xx + yy) / area, math.hypot(xx - yy, 2 * xy) / (xx + yy), math.dist(middle, palm) / size
    return np.array(
        [*bulk, holes, 1 / size, *_silhouette(inside, palm, radius, area), *_relief(padded, inside, radius, size)]
    )


@compiled
def _silhouette(inside: Array, palm: tuple[float, float], radius: float, area: int) -> tuple[float, ...]:
    """How much of the hand lies how far from its palm, how long its outline is, and how much of its hull it fills."""
    beyond, supports, size = np.zeros(len(RINGS)), np.zeros(SIDES), math.sqrt(area)
    thick = outline = fingers = reach = hull = 0.0
    for r in range(inside.shape[0]):
        for c in range(inside.shape[1]):
            if inside[r, c] == 0:
                continue
            x, y = c - palm[0], r - palm[1]
            out = math.sqrt(x * x + y * y)
            thick += (inside[r, c] - 0.5) / (area * size)
            for n in range(len(RINGS)):
                beyond[n] += (out > RINGS[n] * radius) / area
            if inside[r, c] < 1:
                outline, fingers, reach = outline + 1, fingers + (out > RINGS[1] * radius), max(reach, out)
                for n in range(SIDES):
                    supports[n] = max(supports[n], x * _WAYS[n, 0] + y * _WAYS[n, 1] + 0.4)
    for n in range(SIDES):
        side = (supports[n - 1] + supports[(n + 1) % SIDES] - 2 * supports[n] * _WAYS[1, 0]) / _WAYS[1, 1]
        hull += supports[n] * side / (2 * area)
    return beyond[0], beyond[1], beyond[2], beyond[3], thick, outline / size, fingers / size, reach / size, hull


@compiled
def _relief(image: Array, inside: Array, radius: float, size: float) -> tuple[float, ...]:
    """How deep the hand is, how far from flat, whether it bulges or is hollow, and how broken. Zeros for a mask."""
    x, y, mean, xx, yy, xy = moments(image)
    count = across = down = 0.0
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            if image[r, c] > 0:
                behind = image[r, c] - mean
                count, across, down = count + 1, across + behind * (c - x), down + behind * (r - y)
    scale = count * (xx * yy - xy * xy)
    across, down = (across * yy - down * xy) / scale, (down * xx - across * xy) / scale

    deep = uneven = hollow = skew = nearest = farthest = cliffs = 0.0
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            if image[r, c] > 0:
                behind = image[r, c] - mean
                off = behind - across * (c - x) - down * (r - y)
                deep, uneven, skew = deep + abs(behind), uneven + abs(off), skew + off * abs(off)
                hollow += off * inside[r, c] / radius
                nearest, farthest = min(nearest, behind), max(farthest, behind)
                for beside in (image[r, c + 1], image[r + 1, c]):
                    cliffs += beside > 0 and abs(beside - image[r, c]) > CLIFF
    measured = min(farthest - nearest, 1.0)
    return measured, deep / count, uneven / count, hollow / count, skew / (uneven + 1), nearest, farthest, cliffs / size
