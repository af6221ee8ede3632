"""Depth CIPBR: describes a hand's outline by the angles and distances of its convex hull's corners."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..compiled import Array, compiled

HANDS = ("all", "largest")
CIRCLES = ("triangle", "inscribed")
PIXEL = 1.0  # the least radius, and how far a circle may pass the contour and still be inside it


class Stages(NamedTuple):
    """Points are (x, y) in pixels, with y downward."""

    contour: Array  # (points, 2)
    centre: tuple[float, float]  # C, the centre of mass
    hull: Array  # (corners, 2), clockwise from P, the highest point
    triangle: Array  # (3, 2), or (0, 2) if the radius did not come from one
    radius: float
    signature: Array  # an angle for each corner, in turns, and then a distance for each, in radii


def trace(mask: Array, hands: str = "all", circle: str = "triangle") -> Stages | None:
    """Traces a (height, width) boolean mask, or returns None if it is empty."""
    contours = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not contours:
        return None
    if len(contours) > 1 and hands == "largest":
        contours = [max(contours, key=cv2.contourArea)]
    contour = np.concatenate(contours).reshape(-1, 2)
    area = x = y = 0.0
    for moments in map(cv2.moments, contours):
        area, x, y = area + moments["m00"], x + moments["m10"], y + moments["m01"]
    x, y = (x / area, y / area) if area else contour.mean(axis=0)
    hull = cv2.convexHull(contour).reshape(-1, 2).astype(np.int64)  # clockwise, since y runs downward
    top = np.lexsort(hull.T)[0]
    hull = np.concatenate([hull[top:], hull[:top]])
    return Stages(contour, (x, y), hull, *_measure(contour, hull, x, y, circle == "triangle"))


def signatures(masks: Array, hands: str, circle: str) -> list[Array]:
    """One for each frame that shows anything. A sign that never does has a single empty one."""
    return [stages.signature for mask in masks if (stages := trace(mask, hands, circle))] or [np.empty(0)]


@compiled
def _measure(contour: Array, hull: Array, x: float, y: float, by_triangle: bool) -> tuple[Array, float, Array]:
    up_x, up_y = hull[0, 0] - x, hull[0, 1] - y
    radius, triangle, nearest = math.sqrt(up_x**2 + up_y**2), hull[:0], math.inf
    for n in range(len(contour)):
        nearest = min(nearest, (contour[n, 0] - x) ** 2 + (contour[n, 1] - y) ** 2)
    if math.sqrt(nearest) + PIXEL < radius:
        triangle = _triangle(hull, x, y) if by_triangle else triangle
        radius = _inradius(triangle) if by_triangle else math.sqrt(nearest)
    radius = max(radius, PIXEL)

    signature = np.zeros(2 * len(hull))
    for n in range(len(hull)):
        across, down = hull[n, 0] - x, hull[n, 1] - y
        if n:
            signature[n] = math.atan2(up_x * down - up_y * across, up_x * across + up_y * down) / (2 * math.pi) % 1
        signature[len(hull) + n] = (math.sqrt(across**2 + down**2) - radius) / radius
    return triangle, radius, signature


@compiled
def _triangle(hull: Array, x: float, y: float) -> Array:
    """The point farthest from the centre, and on each side the one farthest from the line through those two."""
    tip, farthest = 0, 0.0
    for n in range(len(hull)):
        reach = (hull[n, 0] - x) ** 2 + (hull[n, 1] - y) ** 2
        if reach > farthest:
            tip, farthest = n, reach
    one, other, most, least = tip, tip, 0.0, 0.0
    for n in range(len(hull)):
        aside = (hull[tip, 0] - x) * (hull[n, 1] - y) - (hull[tip, 1] - y) * (hull[n, 0] - x)
        if aside > most:
            one, most = n, aside
        if aside < least:
            other, least = n, aside
    triangle = np.empty((3, 2), np.int64)
    for axis in range(2):
        triangle[0, axis], triangle[1, axis], triangle[2, axis] = hull[tip, axis], hull[one, axis], hull[other, axis]
    return triangle


@compiled
def _inradius(triangle: Array) -> float:
    twice_area = perimeter = 0.0
    for n in range(3):
        a, b = triangle[n - 1], triangle[n]
        twice_area += a[0] * b[1] - a[1] * b[0]
        perimeter += math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)
    return abs(twice_area) / perimeter if perimeter else 0.0
