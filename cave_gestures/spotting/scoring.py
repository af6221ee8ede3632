"""The odds that a stroke is a performance of a template, as a sum of penalties that can each be named.

`python -m tools.spotting.fit` finds the weights. A match is accepted when its log-odds are above zero.
"""

import math

import numpy as np

from recognizers.compiled import compiled

from ..geometry import Array
from .strokes import BESIDE, BOB, BUSY_BEFORE, DURATION, NARROWEST, OTHER_HAND, PLACE, SIZE

# Each penalty's name, its weights for a winding gesture and for a straight one, and what the user is told when it
# is the one to blame. A straight stroke says little by its shape, so the rest counts for more.
PENALTIES = (
    ("shape", 8.9, 6.3, "wrong shape"),
    ("small", 4.0, 11.2, "too small"),
    ("large", 10.0, 4.3, "too large"),
    ("slow", 10.0, 8.7, "too slow"),
    ("sluggish", 0.1, 0.0, "too slow"),
    ("slight", 0.0, 8.2, "too small"),
    ("fast", 0.0, 0.7, "too fast"),
    ("aside", 0.0, 13.5, "wrong place"),
    ("reach", 0.0, 35.0, "wrong place"),
    ("height", 0.0, 8.8, "too high"),
    ("low", 0.0, 18.0, "too low"),
    ("gap", 0.0, 13.3, "wrong place"),
    ("bob", 45.0, 45.0, "body moving"),
    ("other_moves", 0.3, 10.2, "other hand moving"),
    ("other_raised", 3.5, 6.0, "other hand moving"),
    ("busy_before", 0.0, 12.9, "part of another movement"),
    ("runs_on", 18.0, 18.0, "part of another movement"),
    ("runs_on_level", 0.0, 5.7, "part of another movement"),
)
SHAPE, SMALL, LARGE, SLOW, SLUGGISH, SLIGHT, FAST, ASIDE, REACH, HEIGHT, LOW, GAP, BOBS = range(13)
OTHER_MOVES, OTHER_RAISED, BUSY, RUNS_ON, RUNS_ON_LEVEL, COUNT = range(13, 19)

# What a template starts from, before penalties: the sum of its traits by these weights.
TRAITS = {
    "constant": 22.0,
    "straight": -6.3,
    "spread": 1.4,
    "lone_spread": 1.0,
    "odd": 2.6,
    "one_arm_raising": -8.2,
    "gist": -1.3,
    "mean": -0.1,
    "two_handed": 2.0,
    "anchored": 1.1,
    "with_raise": 1.5,
    "whole": -0.4,
    "variant": -3.5,
}

WEIGHTS = np.array([(winding, straight) for _, winding, straight, _ in PENALTIES]).T
CLOSEST_SHAPE = 0.02
FREE_TEMPO = math.log(1.5)
FIDGET = 0.11  # the size of a line of 38 cm; people make smaller movements all the time
FREE_PLACE, FREE_BOB = 0.05, 0.04  # metres


def confidence(odds: float) -> float:
    """0.5 on the threshold, whatever the gesture."""
    return 0.5 + 0.5 * math.tanh(odds / 6)


@compiled
def shape_penalty(distance: float) -> float:
    return math.log(1 + distance / CLOSEST_SHAPE)


@compiled
def excess(value: float, allowed: float, most: float = 1.0) -> float:
    return min(max(value - allowed, 0.0), most)


@compiled
def compare_facts(seen: Array, taught: Array, two_handed: bool, swapped: bool, placed: bool, out: Array) -> None:
    """Fills in every penalty but the shape's and those that need what comes next.

    `swapped` means that the other hand taught it; `placed`, that both strokes have a body to be measured from.
    """
    size, tempo = math.log(seen[SIZE] / taught[SIZE]), math.log(seen[DURATION] / taught[DURATION])
    out[:] = 0
    out[SMALL], out[LARGE] = max(-size, 0) ** 2, max(size, 0) ** 2
    out[SLOW], out[FAST] = max(tempo - FREE_TEMPO, 0) ** 2, max(-tempo - FREE_TEMPO, 0) ** 2
    out[SLUGGISH], out[SLIGHT] = max(tempo - size - FREE_TEMPO, 0) ** 2, excess(math.log(FIDGET / seen[SIZE]), 0, 0.7)
    out[BUSY] = excess(seen[BUSY_BEFORE], taught[BUSY_BEFORE])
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
    out[BOBS] = excess(seen[BOB], taught[BOB] + FREE_BOB, 0.3)
    if not two_handed and seen[BESIDE + 2] and taught[BESIDE + 2]:  # zero is a hand never seen
        out[OTHER_RAISED] = excess(seen[BESIDE + 2], taught[BESIDE + 2] + FREE_PLACE)
