"""The pose that puts the touches on their marks, the floor at height 0, and any screens in view in their places."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ..errors import CalibrationError
from ..geometry import UP, Array, Point, Pose, as_point
from ..room import Room, Screen
from .planes import floor_of

FEWEST_MARKS = 4  # three to fit, and one to test
NARROWEST = 0.12  # metres by which the marks must stand off their best line
PLANE_WEIGHT = 1e3  # a whole floor or screen is measured far better than a hand
# A plane that the marks alone put this close to a screen is that screen.
SCREEN_ALIGNED, SCREEN_NEAR = math.cos(math.radians(3)), 0.08
WORST_ERROR = 0.15


class Solution(NamedTuple):
    """`error` is the mean distance in metres from a mark to its touch, under the pose that the other marks give."""

    pose: Pose
    error: float
    worst: str
    on_floor: bool


def check_marks(marks: Mapping[str, Point]) -> None:
    if len(marks) < FEWEST_MARKS:
        raise CalibrationError(
            f"the room file needs at least {FEWEST_MARKS} measured points under [marks], such as"
            ' "tripod" = [0.8, 0.2, 1.2], in reach and in the sensor\'s view'
        )
    if _breadth(np.array(list(marks.values()))[:, :2]) < NARROWEST:
        raise CalibrationError("the marks lie in one line, seen from above; spread them over the floor")


def _breadth(points: Array) -> float:
    return float(np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[1] / math.sqrt(len(points)))


class _Surface(NamedTuple):
    """One plane, as the sensor sees it and as it lies in the room."""

    seen: Array
    normal: Array
    point: Array


def _fit(touches: Array, marks: Array, surfaces: list[_Surface], handedness: int = 1) -> tuple[Array, Array]:
    """The sensor's axes and position, by Kabsch's method. A `handedness` of -1 asks for a reflection."""
    pairs = (marks - marks.mean(axis=0)).T @ (touches - touches.mean(axis=0))
    left, _, right = np.linalg.svd(
        pairs + sum(PLANE_WEIGHT * np.outer(each.normal, each.seen[:3]) for each in surfaces)
    )
    axes = left * (1, 1, handedness * np.linalg.det(left @ right)) @ right
    weights, pull = len(marks) * np.eye(3), (marks - touches @ axes.T).sum(axis=0)
    for seen, normal, point in surfaces:
        weights += PLANE_WEIGHT * np.outer(normal, normal)
        pull += PLANE_WEIGHT * normal * (seen[3] + normal @ point)
    return axes, np.linalg.solve(weights, pull)


def _misses(touches: Array, marks: Array, axes: Array, position: Array) -> Array:
    return np.asarray(np.linalg.norm(touches @ axes.T + position - marks, axis=-1))


def _screens_in_view(screens: Iterable[Screen], planes: Array, axes: Array, position: Array) -> list[_Surface]:
    return [
        _Surface(plane, screen.inward, np.array(screen.lower_left))
        for screen in screens
        for plane in planes
        if abs(screen.inward[2]) < 0.5 and axes @ plane[:3] @ screen.inward > SCREEN_ALIGNED
        if abs((position - screen.lower_left) @ screen.inward - plane[3]) < SCREEN_NEAR
    ]


def solve(touched: Mapping[str, Array], room: Room, planes: Array, roughly: Pose) -> Solution:
    """`touched` and `planes` are in the sensor's frame."""
    check_marks(room.marks)
    touches, marks = np.array([touched[name] for name in room.marks]), np.array(list(room.marks.values()))
    if _breadth(touches) < NARROWEST / 2:
        raise CalibrationError("the touches lie in one line, and the marks do not; touch each mark in turn")
    floor = floor_of(planes, roughly)
    surfaces = [] if floor is None else [_Surface(floor, UP, np.zeros(3))]
    axes, position = _fit(touches, marks, surfaces)
    straight, reflected = (_misses(touches, marks, *_fit(touches, marks, surfaces, way)).mean() for way in (1, -1))
    if axes[2] @ roughly.axes[2] < 0 or (straight > WORST_ERROR / 2 and straight > 2 * reflected):
        raise CalibrationError("only a mirror image fits; check that X runs to the right as you face the front wall")

    surfaces += _screens_in_view(room.screens.values(), planes, axes, position)
    errors = [
        float(_misses(touches[n], marks[n], *_fit(touches[others], marks[others], surfaces)))
        for n, others in enumerate(~np.eye(len(marks), dtype=bool))
    ]
    error, worst = float(np.mean(errors)), list(room.marks)[int(np.argmax(errors))]
    if error > WORST_ERROR:
        raise CalibrationError(f"the touches miss the marks by {100 * error:.0f} cm; the worst is {worst!r}")
    axes, position = _fit(touches, marks, surfaces)
    return Solution(Pose.of(as_point(position), axes), error, worst, floor is not None)
