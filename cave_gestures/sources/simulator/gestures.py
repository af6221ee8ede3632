"""Synthetic performances of the starter gestures: where the hands are at each moment."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...events import Hand
from ...geometry import Array, Point, as_point
from .body import HANGING

SHOULDER = 0.175  # from the middle of the chest, where positions here are measured from
Curve = Callable[[float], Array]  # from 0 to 1


@dataclass(frozen=True)
class Style:
    """One person's way of doing things."""

    size: float = 1.0
    tempo: float = 1.0
    shift: Point = (0.0, 0.0, 0.0)  # outward, forward and up
    stretch: float = 1.0  # height over width
    slope: float = 0.0  # height gained for each metre outward
    arch: float = 0.1
    repeats: int = 2
    flow: float = 0.15  # how early each stroke begins, as a share of the one before


class Stroke(NamedTuple):
    curve: Curve
    seconds: float


def line(start: Array, end: Array, seconds: float, bulge: Point = (0, 0, 0)) -> Stroke:
    return Stroke(lambda s: start + s * (end - start) + 4 * s * (1 - s) * np.array(bulge), seconds)


def _through(points: list[Point], seconds: float) -> list[Stroke]:
    return [line(np.array(a), np.array(b), seconds) for a, b in pairwise(points)]


def _swipe(way: int, style: Style) -> list[Stroke]:
    return [line(np.array([-0.34 * way, 0, 0]), np.array([0.34 * way, 0, 0]), 0.6, (0, 0.15, style.arch))]


def _circle(way: int) -> list[Stroke]:
    def curve(s: float) -> Array:
        angle = way * math.tau * s
        return np.array([0.25 * math.sin(angle), 0, 0.25 * math.cos(angle)])

    return [Stroke(curve, 1.25)]


def _wave(side: int, style: Style) -> list[Stroke]:
    ends = [np.array([0.12 * side * (-1) ** n, 0, 0]) for n in range(style.repeats + 4)]
    return [line(a, b, 0.25, (0, 0, style.arch / 5)) for a, b in pairwise(ends)]


def _clap(side: int, style: Style) -> list[Stroke]:
    rebounds: list[Point] = [(0.09 * side, 0, 0), (0, 0, 0)] * (style.repeats - 1)
    return _through([(0.25 * side, -0.03, -0.03), (0, 0, 0)], 0.3) + _through([(0, 0, 0), *rebounds], 0.17)


# For each gesture: where a right hand makes it, and its strokes around that place, given the hand's side (+1 is right).
_GESTURES: dict[str, tuple[Point, Callable[[int, Style], list[Stroke]]]] = {
    "swipe-left": ((0.1, 0.3, 0.1), lambda _, style: _swipe(-1, style)),
    "swipe-right": ((0.14, 0.3, 0.1), lambda _, style: _swipe(1, style)),
    "wave": ((0.27, 0.32, 0.28), _wave),
    "circle-cw": ((0.17, 0.38, 0.08), lambda *_: _circle(1)),
    "circle-ccw": ((0.17, 0.38, 0.08), lambda *_: _circle(-1)),
    "triangle": (
        (0.15, 0.38, 0.1),
        lambda *_: _through([(0, 0, 0.23), (-0.26, 0, -0.18), (0.26, 0, -0.18), (0, 0, 0.23)], 0.45),
    ),
    "push": ((0.2, 0.38, 0.07), lambda *_: _through([(0, -0.17, -0.02), (0, 0.17, 0.02)], 0.42)),
    "clap": ((0.04, 0.34, 0.02), _clap),
    "zed": (
        (0.15, 0.38, 0.05),
        lambda *_: _through([(-0.22, 0, 0.2), (0.22, 0, 0.2), (-0.22, 0, -0.2), (0.22, 0, -0.2)], 0.42),
    ),
}
UNTAUGHT = ("zed",)  # for trying out the studio
NAMES = tuple(name for name in _GESTURES if name not in UNTAUGHT)


@dataclass
class Arm:
    """Strokes that overlap in time add up, which rounds their corners as a real arm does."""

    side: int
    _timed: list[tuple[float, Stroke]] = field(default_factory=list)

    @property
    def rest(self) -> Array:
        return np.array([(HANGING[0] + SHOULDER) * self.side, *HANGING[1:]])

    @property
    def seconds(self) -> float:
        return self._timed[-1][0] + self._timed[-1][1].seconds if self._timed else 0.0

    def perform(self, strokes: list[Stroke], style: Style) -> None:
        """Raises the arm, makes the strokes and lowers it again."""
        first, last = strokes[0].curve(0), strokes[-1].curve(1)
        raising, lowering = (
            line(self.rest, first, 0.6, (0.04 * self.side, 0.08, 0)),
            line(last, self.rest, 0.7, (0, 0.06, 0)),
        )
        for curve, seconds in (raising, *strokes, lowering):
            early = style.flow * min(seconds / style.tempo, self._timed[-1][1].seconds) if self._timed else 0.0
            self._timed.append((self.seconds - early, Stroke(curve, seconds / style.tempo)))

    def at(self, time: float) -> Point:
        """Returns the hand's place at a time, from its own shoulder, as a `Stance` takes it."""
        position = self.rest - (SHOULDER * self.side, 0, 0)
        for begins, (curve, seconds) in self._timed:
            if (s := min((time - begins) / seconds, 1.0)) > 0:
                position = position + curve(s * s * (3 - 2 * s)) - curve(0)
        return as_point(position)


class Performance(NamedTuple):
    left: Arm
    right: Arm

    @property
    def seconds(self) -> float:
        return max(self.left.seconds, self.right.seconds)


def perform(name: str, hand: Hand = "right", style: Style | None = None) -> Performance:
    style, arms = style or Style(), Performance(Arm(-1), Arm(1))
    home, strokes = _GESTURES[name]
    for arm, arm_name in zip(arms, ("left", "right"), strict=True):
        if hand in (arm_name, "both") or name == "clap":
            place = (np.array(home) + np.multiply(style.shift, (name != "clap", 1, 1))) * (arm.side, 1, 1)
            shaping = style.size * np.array([[1, 0, style.slope * arm.side], [0, 1, 0], [0, 0, style.stretch]])
            arm.perform([_placed(stroke, place, shaping) for stroke in strokes(arm.side, style)], style)
    return arms


def _placed(stroke: Stroke, place: Array, shaping: Array) -> Stroke:
    return Stroke(lambda s: place + stroke.curve(s) @ shaping, stroke.seconds)
