"""The pose that puts the touches on their marks and the floor at height 0."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..errors import CalibrationError
from ..geometry import UP, Array, Point, Pose, as_point
from .planes import floor_of

FEWEST_MARKS = 4  # three to fit, and one to test
NARROWEST = 0.12  # metres by which the marks must stand off their best line
FLOOR_WEIGHT = 1e4  # a whole floor is measured far better than a hand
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


def _fit(touches: Array, marks: Array, floor: Array | None, handedness: int = 1) -> tuple[Array, Array]:
    """The sensor's axes and position, by Kabsch's method. A `handedness` of -1 asks for a reflection."""
    pairs = (marks - marks.mean(axis=0)).T @ (touches - touches.mean(axis=0))
    left, _, right = np.linalg.svd(pairs if floor is None else pairs + FLOOR_WEIGHT * np.outer(UP, floor[:3]))
    axes = left * (1, 1, handedness * np.linalg.det(left @ right)) @ right
    position = marks.mean(axis=0) - axes @ touches.mean(axis=0)
    if floor is not None:
        position[2] = floor[3]
    return axes, position


def _misses(touches: Array, marks: Array, axes: Array, position: Array) -> Array:
    return np.asarray(np.linalg.norm(touches @ axes.T + position - marks, axis=-1))


def solve(touched: Mapping[str, Array], measured: Mapping[str, Point], planes: Array, roughly: Pose) -> Solution:
    """`touched` and `planes` are in the sensor's frame."""
    check_marks(measured)
    touches, marks, floor = (
        np.array([touched[name] for name in measured]),
        np.array(list(measured.values())),
        floor_of(planes, roughly),
    )
    if _breadth(touches) < NARROWEST / 2:
        raise CalibrationError("the touches lie in one line, and the marks do not; touch each mark in turn")
    axes, position = _fit(touches, marks, floor)
    straight, reflected = (_misses(touches, marks, *_fit(touches, marks, floor, way)).mean() for way in (1, -1))
    if axes[2] @ roughly.axes[2] < 0 or (straight > WORST_ERROR / 2 and straight > 2 * reflected):
        raise CalibrationError("only a mirror image fits; check that X runs to the right as you face the front wall")
    others = ~np.eye(len(marks), dtype=bool)
    errors = [
        float(_misses(touches[n], marks[n], *_fit(touches[rest], marks[rest], floor))) for n, rest in enumerate(others)
    ]
    error, worst = float(np.mean(errors)), list(measured)[int(np.argmax(errors))]
    if error > WORST_ERROR:
        raise CalibrationError(f"the touches miss the marks by {100 * error:.0f} cm; the worst is {worst!r}")
    return Solution(Pose.of(as_point(position), axes), error, worst, floor is not None)
