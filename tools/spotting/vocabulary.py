"""Synthetic vocabularies of made-up gestures, and the ways in which people differ when they make them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation

from cave_gestures.geometry import Array

from ..chance import one_of
from .motion import MIRROR, RATE, REST, SHOULDERS, Stroke, line, pause, played, swing, wander

Random = np.random.Generator
LATTICE = np.array([(x, 0, z) for x in (-0.45, 0.45) for z in (-0.5, 0, 0.5)] + [(0, 0, 0.5), (0, 0, -0.5)])


class Gesture(NamedTuple):
    """`cycle` follows `strokes` any number of times. With neither, the gesture is to arrive at `place`."""

    place: Array  # (2, 3)
    strokes: list[Stroke]  # from `place`
    cycle: list[Stroke]
    used: Array  # (2, 1): 1 for each hand that is raised
    hold: float
    outward: float
    elbows: float


def _spread(rng: Random, least: float, most: float) -> float:
    return float(np.exp(rng.uniform(np.log(least), np.log(most))))


def _curve(points: Array, seconds: float) -> Stroke:
    return Stroke(
        CubicSpline(np.arange(len(points)), points)(np.linspace(0, len(points) - 1, 6 * len(points))), seconds
    )


def _drawing(rng: Random) -> list[Stroke]:
    """Lines, arcs and loops of about unit size, mostly in the upright plane, as (points, 3)."""
    kind, flat = rng.choice(4, p=(0.25, 0.33, 0.22, 0.2)), np.array([1, one_of(rng, [0.1, 0.1, 0.8]), 1])
    if kind == 0:
        way = np.eye(3)[rng.choice(3, p=(0.55, 0.25, 0.2))] * one_of(rng, [-1, 1]) + rng.normal(0, 0.3, 3) * (
            rng.random() < 0.4
        )
        share = np.linspace(-0.5, 0.5, 9)[:, None]
        return [Stroke(share * way - share**2 * rng.normal(0, 0.35, 3), 0.55)]
    if kind == 1:
        count = one_of(rng, [3, 3, 4, 4, 5, 6, 8])
        if rng.random() < 0.35:  # as letters are, from corner to corner of a box
            corners = LATTICE[np.cumsum(rng.integers(1, len(LATTICE), count)) % len(LATTICE)]
        elif count > 3 and rng.random() < 0.45:
            turn = one_of(rng, [-1, 1]) * np.linspace(0, 2 * np.pi, count) + rng.choice(8) * np.pi / 4
            corners = 0.55 * np.column_stack([np.sin(turn), 0 * turn, np.cos(turn)])
        else:
            corners = np.zeros((count, 3))
            for n in range(count):
                while np.linalg.norm(corners[n] - corners[n - 1]) < 0.45 or not corners[n].any():
                    corners[n] = rng.uniform(-0.55, 0.55, 3) * flat
        return [Stroke(np.linspace(a, b, 5), 0.25 + 0.25 * float(np.linalg.norm(b - a))) for a, b in pairwise(corners)]
    if kind == 2:
        turns = one_of(rng, [0.5, 0.75, 1, 1, 1, 1, 1.6])
        turn = one_of(rng, [-1, 1]) * np.linspace(0, 2 * np.pi * turns, 30) + rng.choice(4) * np.pi / 2
        radius = 0.5 * np.linspace(1, 1 if turns <= 1 else 0.3, 30)[:: one_of(rng, [-1, 1]), None]
        loop = radius * np.column_stack([np.sin(turn * one_of(rng, [1, 1, 1, 2])), 0 * turn, np.cos(turn)])
        return [Stroke(loop[:, rng.permutation(3)] if flat[1] > 0.5 else loop, 0.4 + 0.8 * turns)]
    points = rng.uniform(-0.6, 0.6, (rng.integers(4, 11), 3)) * flat
    return [_curve(points, 0.28 * len(points))]


def _reachable(rng: Random) -> Array:
    heading, pitch = rng.uniform(-0.9, 1.7), rng.uniform(-0.7, 1.4)
    way = np.array([np.sin(heading) * np.cos(pitch), np.cos(heading) * np.cos(pitch), np.sin(pitch)])
    return np.asarray(SHOULDERS[0] + rng.uniform(0.25, 0.6) * way)


def invented(rng: Random, drawn: float) -> Gesture:
    """`drawn` is the chance of a shape drawn with one hand. The rest are poses, repetitions and whole-arm sweeps."""
    strokes, cycle, hold, two = list[Stroke](), list[Stroke](), 0.0, rng.random() < 0.5
    if rng.random() < drawn:
        place, size, two = (
            rng.normal((0.17, 0.38, 0.08), (0.05, 0.03, 0.08)),
            _spread(rng, 0.25, 0.7),
            rng.random() < 0.07,
        )
        strokes = [Stroke(size * points, seconds) for points, seconds in _drawing(rng)]
    else:
        place, kind, at = _reachable(rng), rng.choice(3, p=(0.3, 0.3, 0.4)), np.zeros(3)
        for _ in range(rng.integers(1, 4) if kind == 1 else kind == 2 and rng.random() < 0.25):
            while np.linalg.norm((to := _reachable(rng) - place) - at) < 0.25:
                pass
            strokes.append(_curve(np.array([at, (at + to) / 2 + rng.normal(0, 0.06, 3), to]), rng.uniform(0.3, 0.7)))
            at = to
        hold = rng.uniform(0.4, 1.3) if kind == 0 else one_of(rng, [0, 0, 0.2, 0.6]) * (kind == 1)
        if kind == 2:
            size, axes = _spread(rng, 0.025, 0.6), np.eye(3)[rng.permutation(3)] + rng.normal(0, 0.2, (3, 3))
            seconds = 0.42 * size**0.25 * _spread(rng, 0.8, 1.25) + 0.02
            if size > 0.1 and rng.random() < 0.25:
                turn = np.linspace(0, 2 * np.pi, 17)[:, None]
                cycle = [Stroke(at + size / 2 * (np.sin(turn) * axes[0] + (np.cos(turn) - 1) * axes[1]), 3 * seconds)]
            else:
                there = np.linspace(at, at - size * axes[0] * np.sign(axes[0] @ (place + at - SHOULDERS[0])), 5)
                cycle = [Stroke(there, seconds), Stroke(there[::-1], seconds)]
    follows = (MIRROR, MIRROR, MIRROR, np.ones(3), -MIRROR, np.zeros(3))[rng.choice(6)] if two else np.zeros(3)
    left = place * MIRROR if follows is MIRROR or rng.random() < 0.6 else place - (rng.uniform(0.05, 0.3), 0, 0)

    def paired(own: list[Stroke]) -> list[Stroke]:
        return [Stroke(np.stack([points, points * follows], axis=1), seconds) for points, seconds in own]

    used = np.array([[1.0], [float(two)]])
    outward = one_of(rng, [0, 0, 0.1, 0.4]) * (not strokes)
    return Gesture(np.stack([place, left]), paired(strokes), paired(cycle), used, hold, outward, rng.uniform(0, 1))


def neighbour(gesture: Gesture, rng: Random) -> Gesture | None:
    """Another gesture that has much in common with this one."""
    strokes, kind = gesture.strokes, rng.choice(4)
    if len(strokes) > 2 and kind == 0:  # its corners rounded
        corners = np.array([strokes[0].points[0], *(each.points[-1] for each in strokes)])
        closed = np.allclose(corners[0], corners[-1])
        spline = CubicSpline(np.arange(len(corners)), corners, bc_type="periodic" if closed else "not-a-knot")
        points = spline(np.linspace(0, len(corners) - 1, 40))
        return (
            gesture._replace(strokes=[Stroke(points, 0.85 * sum(each.seconds for each in strokes))]) if closed else None
        )
    if strokes and kind <= 1:  # its last stroke turned
        points, seconds = strokes[-1]
        turned = Rotation.from_rotvec((0, one_of(rng, [-1, 1]) * rng.uniform(1, 2), 0)).as_matrix()
        moved = points[0] + (points - points[0]) @ turned
        differs = np.linalg.norm(moved[-1, 0] - points[-1, 0]) > 0.2
        return (
            gesture._replace(strokes=[*strokes[:-1], Stroke(moved, seconds)]) if differs and not gesture.cycle else None
        )
    if gesture.cycle and kind <= 1:  # the pose alone
        return gesture._replace(cycle=[], hold=1.0) if not strokes else None
    if strokes and not gesture.cycle and kind == 2:
        return gesture._replace(strokes=[Stroke(points[::-1], seconds) for points, seconds in strokes[::-1]])
    if not strokes and np.linalg.norm((place := _reachable(rng)) - gesture.place[0]) > 0.3:
        return gesture._replace(place=np.stack([place, place * MIRROR]))
    return None


def varied(gesture: Gesture, amount: float, rng: Random) -> Gesture:
    """As one person makes it, with an `amount` of about 1, or as they make it this time, with about a third."""
    each = amount * np.exp(rng.normal(0, 0.35, 4))  # people are steady in one way and not in another
    shaping = Rotation.from_rotvec(each[0] * rng.normal(0, (0.16, 0.11, 0.16))).as_matrix()
    shaping = shaping * np.exp(min(each[1], 1.3) * (rng.normal(0, 0.2) + rng.normal(0, 0.12, 3)))
    points = np.concatenate([np.zeros((1, 2, 3)), *(stroke.points for stroke in (*gesture.strokes, *gesture.cycle))])
    size, tempo = float(np.ptp(points[:, 0], axis=0).max()) + 1e-3, np.exp(amount * rng.normal(0, 0.22))
    astray = rng.normal(0, 0.05 * size * each[2], (2, 3)) * (np.ptp(points, axis=0).max(axis=1, keepdims=True) > 0)

    def redone(strokes: list[Stroke]) -> list[Stroke]:
        nonlocal astray
        made = []
        for points, seconds in strokes:
            share, moves = (
                np.linspace(0, 1, len(points))[:, None],
                np.ptp(points, axis=0).max(axis=1, keepdims=True) > 0,
            )
            knots = rng.normal(0, 0.05 * size * each[2], (2 + len(points) // 10, 2, 3)) * moves
            knots[-1] += 0.5 * astray
            errors = np.tensordot(np.sin(np.pi * share * np.arange(1, len(knots))), 0.7 * knots[:-1], 1)
            errors += astray + share[:, None] * (knots[-1] - astray)
            shaped = np.stack([points[:, 0] @ shaping, (points[:, 1] * MIRROR) @ shaping * MIRROR], axis=1)
            made.append(Stroke(shaped + errors, seconds * tempo * np.exp(amount * rng.normal(0, 0.15))))
            astray = knots[-1]
        return made

    shift = each[3] * (rng.normal(0, 0.05, 3) * np.stack([np.ones(3), MIRROR]) + rng.normal(0, 0.015, (2, 3)))
    return gesture._replace(
        place=gesture.place + shift * (1.3 if gesture.strokes else 0.9),
        strokes=redone(gesture.strokes),
        cycle=redone(gesture.cycle),
        hold=gesture.hold * np.exp(amount * rng.normal(0, 0.5)),
        outward=gesture.outward + amount * rng.normal(0, 0.08),
        elbows=float(np.clip(gesture.elbows + amount * rng.normal(0, 0.2), 0, 1.2)),
    )


def made(gesture: Gesture, repeats: int, rng: Random, loose: float = 0.3) -> list[Stroke]:
    """One performance's strokes, each beginning where the last ended. A pose is a pause."""
    cycle = gesture._replace(strokes=[])
    cycles = [each for _ in range(repeats if gesture.cycle else 0) for each in varied(cycle, loose, rng).cycle]
    at = gesture.place + (gesture.strokes[0].points[0] if gesture.strokes else 0)
    strokes = [pause(np.where(gesture.used, at, REST), 0.01)]
    for points, seconds in (*gesture.strokes, *cycles[: len(cycles) - (len(cycles) > 2 and rng.random() < 0.3)]):
        strokes.append(Stroke(strokes[-1].points[-1] + (points - points[0]) * gesture.used, seconds))
    return [*strokes[1:], pause(strokes[-1].points[-1], gesture.hold + 0.01)]


def from_rest(strokes: list[Stroke], outward: float, rng: Random) -> tuple[list[Stroke], list[Stroke]]:
    """What comes before and after a performance by somebody whose arms hang."""
    first, last, rest = strokes[0].points[0], strokes[-1].points[-1], REST + rng.normal(0, 0.02, (2, 3))
    waits = rng.choice([0, 0, 0, 0.15, 0.45], 2) + 0.01
    up = [pause(rest, 0.5), swing(rest, first, rng.uniform(0.4, 0.85), outward), pause(first, waits[0])]
    return up, [pause(last, waits[1]), swing(last, rest, rng.uniform(0.5, 0.9), outward), pause(rest, 0.5)]


def from_home(strokes: list[Stroke], used: Array, rng: Random) -> tuple[list[Stroke], list[Stroke]]:
    """The same for somebody who keeps the hand raised near the middle of their gestures."""
    first, last = strokes[0].points[0], strokes[-1].points[-1]
    middle = np.concatenate([stroke.points for stroke in strokes]).mean(axis=0)
    start, end = (middle + used * rng.normal((0, 0, -0.04), (0.08, 0.04, 0.06)) for _ in range(2))
    start, end, waits = (
        first if rng.random() < 0.3 else start,
        last if rng.random() < 0.2 else end,
        rng.choice([0.01, 0.01, 0.3], 2),
    )
    bulges = used * rng.normal(0, 0.04, (2, 1, 3))
    out = [pause(start, 0.3), line(start, first, rng.uniform(0.4, 0.9), bulges[0]), pause(first, waits[0])]
    return out, [pause(last, waits[1]), line(last, end, rng.uniform(0.5, 1), bulges[1]), pause(end, 0.3)]


def with_run_up(strokes: list[Stroke], rng: Random) -> list[Stroke]:
    """A single stroke with a wind-up against it before, or a recoil after, or both, or one of a series."""
    (points, seconds), kind = strokes[0], rng.choice(4, p=(0.3, 0.35, 0.1, 0.25))
    first, last, bulge = (
        points[0],
        points[-1],
        rng.normal(0, 0.04, 3) * (np.ptp(points, axis=0).max(axis=1, keepdims=True) > 0.05),
    )
    before = [line(first + rng.uniform(0.2, 0.65) * (last - first), first, seconds * rng.uniform(0.7, 1.3), bulge)]
    after = [line(last, last + rng.uniform(0.3, 1.05) * (first - last), seconds * rng.uniform(0.9, 1.6), bulge)]
    if kind == 3:  # the hand swings back low, to make it again
        dip = np.array([0, -0.1, -rng.uniform(0.15, 0.3)]) * (bulge != 0)
        back = line(last, first, seconds * rng.uniform(1, 1.5), dip)
        return [back, strokes[0], back][: rng.integers(2, 4)]
    return [*(before if kind != 1 else ()), strokes[0], *(after if kind else ())]


def resized(gesture: Gesture, size: float, tempo: float) -> Gesture:
    strokes, cycle = ([Stroke(size * points, seconds / tempo) for points, seconds in each] for each in gesture[1:3])
    return gesture._replace(strokes=strokes, cycle=cycle)


def left_handed(gesture: Gesture) -> Gesture:
    """A one-handed gesture by the other hand, in the same direction."""
    strokes, cycle = ([Stroke(points[:, ::-1], seconds) for points, seconds in each] for each in gesture[1:3])
    return gesture._replace(place=gesture.place[::-1] * MIRROR, strokes=strokes, cycle=cycle, used=gesture.used[::-1])


def in_the_air(strokes: list[Stroke], used: Array, busy: float, rng: Random) -> tuple[list[Stroke], list[Stroke]]:
    """The same with the arm up. It drifts a little, or with a chance of `busy` roams without a pause."""
    around = []
    for place in strokes[0].points[0], strokes[-1].points[-1]:
        if rng.random() < busy:
            points = (
                strokes[0].points.mean(axis=0) + rng.normal(0, (0.18, 0.04, 0.18), (rng.integers(2, 7), 1, 3)) * used
            )
            around.append([_curve(np.concatenate([[place], points]), 0.4 * len(points))])
        else:
            away = place + rng.normal(0, (0.12, 0.05, 0.12)) * used * (rng.random() < 0.7)
            wait = one_of(rng, [0.01, 0.01, 0.2, 0.5])
            around.append([pause(place, wait), line(place, away, rng.uniform(0.4, 0.9)), pause(away, 0.3)])
    return [Stroke(points[::-1], seconds) for points, seconds in around[0][::-1]], around[1]


def fidgeting(seconds: float, rng: Random) -> Array:
    """(frames, 2, 3): the hands of somebody who talks or works, with small strokes, beats, rubbing and pauses."""
    together, used = one_of(rng, [0, 0.5, 1]), np.array([[1], [rng.random() < 0.7]])
    home = rng.uniform((0.03, 0.15, -0.45), (0.28, 0.42, -0.05 if used.all() else 0.3))
    home = np.where(used, np.stack([home, home * MIRROR]) + rng.normal(0, 0.03, (2, 3)), REST)
    size, pace = _spread(rng, 0.025, 0.13), _spread(rng, 0.7, 1.4)

    def offset(size: float) -> Array:
        own = rng.normal(0, size, (2, 3)) * (1, 0.7, 1) * (rng.random((2, 1)) < 0.85)
        return np.asarray(used * (np.stack([own[0], own[0] * MIRROR]) if rng.random() < together else own))

    if rng.random() < 0.3:  # never still
        roaming = wander(rng, (round(seconds * RATE), 2, 3), _spread(rng, 0.12, 0.4))
        return np.asarray(home + 0.7 * size * used * roaming * (1, 0.6, 1))
    strokes = [pause(home, 0.1)]
    while sum(stroke.seconds for stroke in strokes) < seconds:
        at, kind = strokes[-1].points[-1], rng.random()
        if kind < 0.2:
            strokes.append(pause(at, rng.uniform(0.1, 0.8)))
        elif kind < 0.35 and home[0, 2] < 0.15:
            away = offset(0.5 * size)
            for _ in range(rng.integers(1, 5)):
                there = at + away * rng.uniform(0.5, 1.4) + offset(0.2 * size)
                strokes += [line(at, there, rng.uniform(0.12, 0.3)), line(there, at, rng.uniform(0.12, 0.3))]
        else:
            strokes.append(line(at, home + offset(size), _spread(rng, 0.25, 0.8) / pace, offset(0.3 * size)))
    return played(strokes, rng.uniform(0.15, 0.45))[0]
