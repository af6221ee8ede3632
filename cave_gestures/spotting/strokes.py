"""Describes a stretch of a trail: its shape, free of place and size, and the facts that the shape leaves out."""

import math
from typing import NamedTuple

import numpy as np

from recognizers.compiled import compiled
from recognizers.warping import warp

from ..geometry import Array
from .trail import BOTH, HANDS, ROOM_HANDS, TIME, TRAVEL, TRUNK, Trail, hand_rows, resample

STEPS, BAND, TOLL = 32, 6, 0.02
# A step of a shape is six positions, six directions and a speed, padded to a width that the processor likes.
DIRECTION, SPEED, WIDTH = 6, 12, 16
POSITION_WEIGHT, DIRECTION_WEIGHT, SPEED_WEIGHT = 0.75, 0.85, 0.65
WIND_UP = 0.5  # of the stroke's length
STIFFNESS = 8.0  # against turning; two shapes that agree sum to 18
LOOK_BACK, LOOK_AHEAD = 0.4, 0.1  # seconds

# The facts, by their place in an array.
START, END, LENGTH, SIZE, DURATION = range(5)
PLACE, BESIDE = 5, 8  # three each: the mean position of this hand, or the right, and of the other
OTHER_HAND = 11  # how much it moves, against this one
NARROWEST, HANDS_APART = 12, 13  # the least gap across from the left hand to the right, and their mean distance
BOB, LOWEST = 14, 15  # the trunk's range in height, and the hand's lowest point
BUSY_BEFORE, MOMENTUM = 16, 17  # unexplained travel before it, over its length; speed going in, over its own
LAST, ASPECT, HEADING = 18, 24, 30  # six each: where it ends, the log of its extents, and displacement over length
FACTS = 36


class Stroke(NamedTuple):
    shape: Array  # (STEPS, WIDTH)
    facts: Array  # (FACTS,)


def stroke(trail: Trail, channel: int, start: float, end: float) -> Stroke:
    found = Stroke(np.zeros((STEPS, WIDTH), np.float32), np.zeros(FACTS))
    describe(trail.samples, trail.count, channel, start, end, np.empty((ROOM_HANDS, STEPS + 1)), *found)
    return found


def shape_distance(a: Stroke, b: Stroke) -> float:
    return warp(a.shape, b.shape, BAND, TOLL, math.inf, np.empty(STEPS + 1, np.float32))


@compiled
def align(seen: Array, taught: Array, out: Array) -> float:
    """Turns a shape most of the way toward another, as nobody draws twice in quite one plane. Returns the angle."""
    x = y = z = 0.0
    along = STIFFNESS
    for step in range(STEPS):
        for k in range(0, DIRECTION, 3):
            a, b, c, p, q, r = (
                seen[step, k],
                seen[step, k + 1],
                seen[step, k + 2],
                taught[step, k],
                taught[step, k + 1],
                taught[step, k + 2],
            )
            x, y, z, along = x + b * r - c * q, y + c * p - a * r, z + a * q - b * p, along + a * p + b * q + c * r
    along = max(along, STIFFNESS)
    x, y, z = x / along, y / along, z / along
    tangent = math.sqrt(x * x + y * y + z * z)
    shrink = 1 / math.sqrt(1 + tangent**2)  # exact in the plane of the turn, where most of a shape lies
    for step in range(STEPS):
        for k in range(0, SPEED, 3):
            a, b, c = seen[step, k], seen[step, k + 1], seen[step, k + 2]
            out[step, k] = (a + y * c - z * b) * shrink
            out[step, k + 1] = (b + z * a - x * c) * shrink
            out[step, k + 2] = (c + x * b - y * a) * shrink
        out[step, SPEED] = seen[step, SPEED]
    return math.atan(tangent)


@compiled
def describe(
    samples: Array, count: int, channel: int, start: float, end: float, stops: Array, shape: Array, facts: Array
) -> None:
    """Fills `shape` and `facts`. `stops` is scratch space, (ROOM_HANDS, STEPS + 1)."""
    resample(samples, count, TRAVEL + channel, start, end, stops)
    first, width = hand_rows(channel)
    hands, length, spread = width // 3, end - start, 0.0
    shape[:], facts[:] = 0, 0
    for axis in range(width):
        path = stops[first + axis]
        facts[PLACE + axis] = middle = path.mean()
        facts[LAST + axis] = path[-1]
        for step in range(STEPS):
            shape[step, axis] = (path[step] + path[step + 1]) / 2 - middle
            shape[step, DIRECTION + axis] = (
                (path[step + 1] - path[step]) * STEPS / length * DIRECTION_WEIGHT / hands**0.5
            )
            spread += shape[step, axis] ** 2 / STEPS
    spread, times = math.sqrt(spread) + 1e-9, stops[TIME]
    duration = (times[-2] - times[1]) * STEPS / (STEPS - 2) + 1e-3  # a hand creeps at both ends
    for step in range(STEPS):
        for axis in range(width):
            shape[step, axis] *= POSITION_WEIGHT / spread
        shape[step, SPEED] = SPEED_WEIGHT * math.sqrt(min(duration / STEPS / (times[step + 1] - times[step] + 1e-6), 4))

    for axis in range(width):
        facts[ASPECT + axis] = math.log(shape[:, axis].var() + 0.02) / 2

    facts[START], facts[END], facts[LENGTH], facts[DURATION] = times[0], times[-1], length, duration
    facts[SIZE], facts[BOB] = spread / hands**0.5, stops[TRUNK].max() - stops[TRUNK].min()
    facts[NARROWEST], facts[LOWEST] = np.inf, stops[first + 2].min()
    for step in range(STEPS + 1):
        across = stops[HANDS, step] - stops[HANDS + 3, step]
        facts[NARROWEST] = min(facts[NARROWEST], across)
        ahead, above = stops[HANDS + 1, step] - stops[HANDS + 4, step], stops[HANDS + 2, step] - stops[HANDS + 5, step]
        facts[HANDS_APART] += math.sqrt(across**2 + ahead**2 + above**2) / (STEPS + 1)
    if channel != BOTH:
        other, _ = hand_rows(1 - channel)
        for axis in range(3):
            facts[BESIDE + axis] = stops[other + axis].mean()
            facts[OTHER_HAND] += stops[other + axis].var()
        facts[OTHER_HAND] = math.sqrt(facts[OTHER_HAND]) / facts[SIZE]

    for axis in range(width):
        facts[HEADING + axis] = (stops[first + axis, -1] - stops[first + axis, 0]) / length / hands
    facts[BUSY_BEFORE] = _adjoining(samples, count, channel, facts, -LOOK_BACK, stops[:, :2])[1] / length
    facts[MOMENTUM] = (
        _adjoining(samples, count, channel, facts, -LOOK_AHEAD, stops[:, :2])[0] / LOOK_AHEAD * duration / length
    )


@compiled
def _adjoining(
    samples: Array, count: int, channel: int, facts: Array, seconds: float, ends: Array
) -> tuple[float, float]:
    """The travel just before or after a stroke, and the part of it that nothing explains.

    Raising and lowering the arm is expected, and so is a short wind-up or recoil against the stroke's direction.
    """
    time = facts[START] if seconds < 0 else facts[END]
    resample(samples, count, TIME, min(time, time + seconds), max(time, time + seconds), ends)
    first, width = hand_rows(channel)
    travelled, lift, against = ends[TRAVEL + channel, 1] - ends[TRAVEL + channel, 0], 0.0, 0.0
    for height in range(first + 2, first + width, 3):
        lift += max((ends[height, 0] - ends[height, 1]) * np.sign(seconds), 0.0) * 3 / width
    for axis in range(width):
        against += (ends[first + axis, 0] - ends[first + axis, 1]) * facts[HEADING + axis]
    return travelled, max(travelled - max(1.3 * lift, min(against, WIND_UP * facts[LENGTH])), 0.0)


@compiled
def follow_through(samples: Array, count: int, channel: int, facts: Array) -> tuple[float, float]:
    """How fast the hand went on after a stroke, as a share of the stroke's speed: in all, and unexplained."""
    travelled, unexplained = _adjoining(samples, count, channel, facts, LOOK_AHEAD, np.empty((ROOM_HANDS, 2)))
    expected = LOOK_AHEAD * facts[LENGTH] / facts[DURATION]
    return travelled / expected, unexplained / expected
