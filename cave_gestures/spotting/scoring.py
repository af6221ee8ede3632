"""The odds that a stroke is a performance of a template, as a sum of penalties that can each be named.

`python -m tools.spotting.fit` finds the weights. A match is accepted when its log-odds are above zero.
"""

import math

import numpy as np

from recognizers.compiled import compiled

from ..body_frame import HANGING
from ..geometry import Array
from .strokes import (
    ASPECT,
    BESIDE,
    BOB,
    BUSY_BEFORE,
    DIRECTION,
    DURATION,
    LAST,
    LOWEST,
    NARROWEST,
    OTHER_HAND,
    PLACE,
    SIZE,
)

# Each penalty's name, its weights for a winding, a straight and a two-handed gesture, and what the user is told
# when it is the one to blame. A straight stroke says little by its shape, so the rest counts for more.
PENALTIES = (
    ("shape", 10.5, 4.5, 4.5, "wrong shape"),
    ("ends", 1.5, 1.5, 6.3, "wrong shape"),
    ("tilt", 5.0, 11.7, 5.0, "wrong direction"),
    ("aspect", 0.0, 0.0, 4.6, "wrong shape"),
    ("small", 4.0, 5.1, 15.0, "too small"),
    ("large", 10.0, 3.0, 3.0, "too large"),
    ("slow", 10.0, 8.5, 8.0, "too slow"),
    ("slight", 0.0, 9.0, 7.1, "too small"),
    ("fast", 0.0, 0.4, 0.4, "too fast"),
    ("aside", 0.0, 0.0, 12.7, "wrong place"),
    ("reach", 35.0, 35.0, 29.3, "wrong place"),
    ("height", 10.0, 10.0, 0.0, "too high"),
    ("low", 0.0, 11.9, 0.0, "too low"),
    ("dips", 0.0, 0.0, 25.3, "too low"),
    ("ending", 0.0, 0.8, 19.6, "wrong place"),
    ("gap", 0.0, 0.0, 9.0, "wrong place"),
    ("bob", 39.5, 45.0, 45.0, "body moving"),
    ("other_moves", 0.0, 8.7, 0.0, "other hand moving"),
    ("other_raised", 9.7, 5.6, 0.0, "other hand moving"),
    ("busy_before", 2.0, 10.1, 20.0, "part of another movement"),
    ("runs_on", 16.3, 11.0, 6.0, "part of another movement"),
    ("wanders_on", 0.7, 9.4, 0.6, "part of another movement"),
)
# Their places in an array, in the same order.
SHAPE, ENDS, TILT, PROPORTIONS, SMALL, LARGE, SLOW, SLIGHT, FAST = range(9)
ASIDE, REACH, HEIGHT, LOW, DIPS, ENDING, GAP, BOBS = range(9, 17)
OTHER_MOVES, OTHER_RAISED, BUSY, RUNS_ON, WANDERS_ON = range(17, COUNT := len(PENALTIES))

# What a template starts from, before penalties: the sum of its traits by these weights.
TRAITS = {
    "constant": 26.5,
    "straight": -15.1,
    "spread": 1.3,
    "lone_spread": 0.9,
    "odd": 2.1,
    "one_arm_raising": -5.1,
    "gist": -0.9,
    "mean": -2.0,
    "two_handed": 7.3,
    "with_raise": 1.0,
    "whole": -11.3,
    "variant": -3.5,
}

WEIGHTS = np.array([penalty[1:4] for penalty in PENALTIES]).T
CLOSEST_SHAPE = 0.02
FREE_TEMPO = math.log(1.5)
FAR_SIZE, FAR_TEMPO = math.log(1.9), math.log(2.7)  # past these, it is plainly another movement
FIDGET = 0.11  # the size of a line of 38 cm; people make smaller movements all the time
FREE_PLACE, FREE_BOB = 0.05, 0.04  # metres


def confidence(odds: float) -> float:
    """0.5 on the threshold, whatever the gesture."""
    return 0.5 + 0.5 * math.tanh(odds / 6)


@compiled
def shape_penalty(distance: float) -> float:
    return math.log(1 + distance / CLOSEST_SHAPE)


@compiled
def shape_allowed(penalty: float) -> float:
    """The inverse of `shape_penalty`."""
    return CLOSEST_SHAPE * math.expm1(penalty)


@compiled
def ends_penalty(seen: Array, taught: Array) -> float:
    """Warping hides a stroke that stops short. How far its end lies from its start does not."""
    apart = 0.0
    for axis in range(DIRECTION):
        apart += (seen[-1, axis] - seen[0, axis] - taught[-1, axis] + taught[0, axis]) ** 2
    return apart


@compiled
def excess(value: float, allowed: float, most: float = 1.0) -> float:
    return min(max(value - allowed, 0.0), most)


@compiled
def compare_facts(seen: Array, taught: Array, two_handed: bool, swapped: bool, placed: bool, out: Array) -> None:
    """Fills in every penalty but those that need the shapes, and those that need what comes next.

    `swapped` means that the other hand taught it; `placed`, that both strokes have a body to be measured from.
    """
    size, tempo = math.log(seen[SIZE] / taught[SIZE]), math.log(seen[DURATION] / taught[DURATION])
    out[:] = 0
    out[SMALL], out[LARGE] = max(-size, 0) ** 2, max(size, 0) ** 2
    out[SLOW], out[FAST] = max(tempo - FREE_TEMPO, 0) ** 2, max(-tempo - FREE_TEMPO, 0) ** 2
    out[SLIGHT] = excess(math.log(FIDGET / seen[SIZE]), 0, 0.7)
    out[SMALL] += max(-size - FAR_SIZE, 0) * 2
    out[SLOW] += max(tempo - FAR_TEMPO, 0) * 2
    out[BUSY] = excess(seen[BUSY_BEFORE], taught[BUSY_BEFORE])
    for axis in range(ASPECT, ASPECT + DIRECTION):
        out[PROPORTIONS] += abs(seen[axis] - taught[axis])
    if two_handed:
        out[GAP] = abs(seen[NARROWEST] - taught[NARROWEST])
    else:
        out[OTHER_MOVES] = excess(seen[OTHER_HAND], taught[OTHER_HAND])
    if not placed:
        return
    hands = 2 if two_handed else 1
    for x in range(PLACE, PLACE + 3 * hands, 3):
        aside = min(abs(seen[x] - taught[x]), abs(seen[x] + taught[x]) if swapped else np.inf)
        out[ASIDE] += excess(aside, FREE_PLACE) / hands
        out[REACH] += excess(abs(seen[x + 1] - taught[x + 1]), FREE_PLACE) / hands
        out[HEIGHT] += excess(seen[x + 2] - taught[x + 2], FREE_PLACE) / hands
        out[LOW] += excess(taught[x + 2] - seen[x + 2], FREE_PLACE) / hands
    for x in range(LAST, LAST + 3 * hands, 3):
        aside = 0.0 if swapped else seen[x] - taught[x]
        apart = math.sqrt(aside**2 + (seen[x + 1] - taught[x + 1]) ** 2 + (seen[x + 2] - taught[x + 2]) ** 2)
        out[ENDING] += excess(apart, FREE_PLACE) / hands
    out[DIPS] = excess(min(taught[LOWEST], HANGING + 0.1), seen[LOWEST])
    out[BOBS] = excess(seen[BOB], 1.5 * taught[BOB] + FREE_BOB, 0.3)
    if not two_handed and seen[BESIDE + 2] and taught[BESIDE + 2]:  # zero is a hand never seen
        out[OTHER_RAISED] = excess(seen[BESIDE + 2], taught[BESIDE + 2] + FREE_PLACE)
