"""Synthetic performances of the starter gestures, in the many ways of people who were shown nothing."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from scipy.stats import qmc

from cave_gestures.geometry import Array

from . import motion
from .motion import MIRROR, REST, Stroke, pause, swing

# Each maker takes numbers from 0 to 1, spread evenly over the takes, and returns one hand's strokes as (points, 3).
Maker = Callable[[Array], list[Stroke]]


def _within(share: float, least: float, most: float) -> float:
    return least + share * (most - least)


def _straight(points: list[Array], seconds: float) -> list[Stroke]:
    return [Stroke(np.linspace(a, b, 5), seconds) for a, b in pairwise(points)]


def _swipe(way: int) -> Maker:
    def make(u: Array) -> list[Stroke]:
        length, share = 0.26 * 4.5 ** u[0], np.linspace(-0.5, 0.5, 11)
        bow = 1 - 4 * share**2
        x = _within(u[1], 0.03, 0.2) + way * length * share
        y = _within(u[7], 0.36, 0.56) - length * _within(u[4], 0.05, 0.38) * (0.8 - bow)
        z = _within(u[2], -0.25, 0.22) + length * (_within(u[3], -0.03, 0.16) * bow + _within(u[5], -0.2, 0.2) * share)
        return [Stroke(np.column_stack([x, y, z]), _within(u[6], 0.4, 0.8))]

    return make


def _circle(way: int) -> Maker:
    def make(u: Array) -> list[Stroke]:
        radius, start = 0.13 * 4 ** u[0], _within(u[1], -0.6, 0.3)
        start += np.pi * (radius > 0.3 and u[7] < 0.5)  # a large one often begins at the bottom, where the arm is
        turn = way * np.linspace(start, start + 2 * np.pi * _within(u[5], 0.95, 1.1), 30)
        x, z = radius * _within(u[3], 0.6, 1.05) * np.sin(turn), radius * np.cos(turn)
        y = _within(u[9], 0.45, 0.56) - 0.5 * radius - _within(u[4], 0, 0.3) * x
        return [Stroke(np.column_stack([0.17 + x, y, _within(u[2], -0.03, 0.16) + z]), _within(u[6], 0.85, 1.7))]

    return make


def _triangle(u: Array) -> list[Stroke]:
    width, height = 0.17 * 2.1 ** u[0] * np.array([1, _within(u[3], 0.8, 1.15)])
    corners = np.array([(0, 0, height), (-width, -0.02, -0.8 * height), (width, -0.05, -0.8 * height), (0, 0, height)])
    corners[-1] += (_within(u[4], -0.04, 0.03), 0, _within(u[5], -0.06, 0.02))
    return _straight(
        list(corners + np.array([_within(u[1], 0.08, 0.2), 0.42, _within(u[2], 0.02, 0.16)])), _within(u[6], 0.33, 0.6)
    )


def _wave(pivot: tuple[float, float], radius: float, angles: tuple[float, float], hertz: tuple[float, float]) -> Maker:
    """The hand swings about a joint whose height lies within `pivot`."""

    def make(u: Array) -> list[Stroke]:
        angle = angles[0] * (angles[1] / angles[0]) ** u[0] * np.linspace(-1, 1, 7) + _within(u[3], -0.2, 0.3)
        height = _within(u[2], *pivot)
        x, z = _within(u[1], 0.2, 0.4 - 0.35 * radius) + radius * np.sin(angle), height + radius * np.cos(angle)
        y = _within(u[4], 0.1, 0.4) * (1 - radius) + _within(u[5], -0.7, 0.5) * (x - x.mean())
        there = np.column_stack([x, y, z])[:: 1 if u[7] < 0.5 else -1]
        return [
            Stroke(there[:: (-1) ** n], 0.55 / _within(u[6], *hertz))
            for n in range(4 if radius > 0.5 else 5 if radius > 0.2 else 11)
        ]

    return make


def _push(u: Array) -> list[Stroke]:
    near = np.array([_within(u[1], 0.15, 0.25), _within(u[0], 0.27, 0.15), _within(u[2], -0.12, 0.15)])
    far = near * (_within(u[3], 0.75, 1), 0, 1) + (0, _within(u[4], 0.52, 0.6), _within(u[5], -0.03, 0.06))
    return _straight([near, far], _within(u[6], 0.3, 0.55))


def _clap(u: Array) -> list[Stroke]:
    meet = np.array([_within(u[3], 0.015, 0.05), _within(u[4], 0.28, 0.45), _within(u[2], -0.2, 0.12)])
    apart, rebound = meet + np.array([(_within(u[0], 0.12, 0.33), -0.04, -0.02), (_within(u[1], 0.07, 0.18), -0.01, 0)])
    again = [rebound, meet] * int(0.7 + 2.2 * u[5])
    apart[0] += 0.1 * (not again)  # one small clap is only folding the hands
    return _straight([apart, meet], _within(u[6], 0.22, 0.35)) + _straight([meet, *again], _within(u[6], 0.15, 0.25))


# The name, how it is made, whether the left hand mirrors the right, and the number of takes.
WAYS: tuple[tuple[str, Maker, bool, int], ...] = (
    ("swipe-left", _swipe(-1), False, 24),
    ("swipe-right", _swipe(1), False, 24),
    ("wave", _wave((-0.08, 0.38), 0.1, (0.12, 0.5), (2, 3.2)), False, 12),
    ("wave", _wave((-0.22, 0.16), 0.3, (0.2, 0.7), (1.2, 2.6)), False, 14),
    ("wave", _wave((-0.02, 0.03), 0.55, (0.3, 0.85), (0.7, 1.4)), False, 6),
    ("circle-cw", _circle(1), False, 16),
    ("circle-ccw", _circle(-1), False, 16),
    ("triangle", _triangle, False, 8),
    ("push", _push, False, 8),
    ("push", _push, True, 8),
    ("clap", _clap, True, 12),
)
REACHES = ((0.2, 0.52, 0.0), (0.2, 0.5, 0.2), (0.15, 0.42, 0.38), (0.0, 0.4, 0.35), (0.2, 0.5, -0.15), (0.2, 0.2, 0.05))
TWO_HANDED_REACHES = ((0.16, 0.52, 0.0), (0.14, 0.5, -0.12), (0.14, 0.16, 0.05), (-0.14, 0.24, 0.02), (0.1, 0.3, 0.45))


def _paired(strokes: list[Stroke], both: bool) -> list[Stroke]:
    return [
        Stroke(np.stack([points, points * MIRROR if both else 0 * points + REST[1]], axis=1), seconds)
        for points, seconds in strokes
    ]


def _from_rest(strokes: list[Stroke], flow: float, tempo: float) -> Array:
    """(frames, 2, 2, 3): the hands and elbows of somebody who raises the arm, makes the strokes, and lowers it."""
    up, down = swing(REST, strokes[0].points[0], 0.6 / tempo), swing(strokes[-1].points[-1], REST, 0.7 / tempo)
    return motion.with_elbows(motion.played([pause(REST, 0.3), up, *strokes, down, pause(REST, 0.3)], flow)[0])


def ways(seed: int) -> Iterator[tuple[str, list[Stroke], bool, float, float]]:
    """Gestures with their strokes, whether both hands make them, how they flow, and the tempo of raising the arm."""
    for number, (name, make, both, count) in enumerate(WAYS):
        for u in qmc.Sobol(10, rng=np.random.default_rng([seed, number])).random(32)[:count]:
            flow = _within(u[8], 0.05, 0.4 if name.startswith("swipe") else 0.25)
            yield name, _paired(make(u), both), both, flow, _within(u[9], 0.85, 1.25)


def takes(seed: int = 0) -> Iterator[tuple[str, Array]]:
    """Each take's gesture and arms."""
    return ((name, _from_rest(strokes, flow, tempo)) for name, strokes, _, flow, tempo in ways(seed))


def reaches() -> Iterator[Array]:
    """Ordinary movement: the arms of somebody who reaches for a place straight from rest, with one hand or both."""
    for places, both in ((REACHES, False), (TWO_HANDED_REACHES, True)):
        for place in places:
            yield _from_rest(_paired([Stroke(np.array([place, place]), 0.3)], both), 0.15, 1.2)
