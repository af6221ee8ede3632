"""Turns a proposal's evidence into the log-odds that it is the gesture, and names what was wrong with a poor one.

The score is the mean of a few small nets. `python -m tools.spotting.fit` fits them.
"""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..compiled import Array, compiled
from . import evidence as e
from .features import RATE

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
OUT_OF_THE_QUESTION = -12.0
BRIEF_DOUBT = (2.0, 2.0, 2.0, 2.0, 0.5, 0.0)  # people flick their hands all the time
SLOWEST, TOO_SLOW = 2.5, -0.5  # times the template's duration, and the most that anything slower scores
IDLE_HAND_APART = math.log(0.1)  # from where it was in a take


class Net(NamedTuple):
    """Each layer is (nets, inputs + 1, outputs), with the biases last."""

    first: Array
    second: Array
    last: Array


@cache
def shipped_net() -> Net:
    with np.load(WEIGHTS_FILE) as file:
        return Net(*(file[layer].astype(np.float32) for layer in Net._fields))


@compiled
def _layer(inputs: Array, weights: Array, floor: float) -> Array:
    out: Array = weights[-1].copy()
    for n in range(len(inputs)):
        if inputs[n] != 0:
            for m in range(len(out)):
                out[m] += inputs[n] * weights[n, m]
    for m in range(len(out)):
        out[m] = max(out[m], floor)
    return out


@compiled
def log_odds(evidence: Array, first: Array, second: Array, last: Array) -> float:
    """Scores one row of evidence. A gesture is sent above zero."""
    total = 0.0
    for net in range(len(first)):
        total += _layer(_layer(_layer(evidence, first[net], 0.0), second[net], 0.0), last[net], -np.inf)[0]
        if total < OUT_OF_THE_QUESTION * (net + 1):  # the other nets would not save it
            return float(total / (net + 1))
    return total / len(first)


@compiled
def score(evidence: Array, first: Array, second: Array, last: Array) -> Array:
    """(rows, 2): the log-odds of each row, and what they would be if the other hand had kept still."""
    scores = np.empty((len(evidence), 2))
    for n in range(len(evidence)):
        row = evidence[n].copy()
        scores[n, 0] = scores[n, 1] = log_odds(row, first, second, last)
        if row[e.SEEN + e.OTHER_MOVES] + 3 * row[e.SEEN + e.OTHER_HEIGHT] > 0.6:
            for each in (e.OTHER_MOVES, e.OTHER_HEIGHT):
                row[e.SEEN + each] = row[e.TAUGHT + each]
            row[e.OTHER_PLACE], row[e.COMPARISON + e.OTHER_PLACE] = min(row[e.OTHER_PLACE], IDLE_HAND_APART), 0
            scores[n, 1] = max(log_odds(row, first, second, last), scores[n, 0])
    return scores


def with_timing(log_odds: float, evidence: Sequence[float], steps: int) -> float:
    """Lowers the score of a gesture that lasts very few `steps`, and fails one that is far slower than its template."""
    seen, taught = (math.exp(evidence[whose + e.SECONDS]) - 1 / RATE for whose in (e.SEEN, e.TAUGHT))
    log_odds -= BRIEF_DOUBT[min(steps, len(BRIEF_DOUBT) - 1)]
    return min(log_odds, TOO_SLOW) if seen > SLOWEST * taught else log_odds


def reason(evidence: Sequence[float]) -> str:
    """Names the way in which a movement lies furthest from its template, in units of what is usually tolerated."""

    def more(each: int) -> float:
        return evidence[e.SEEN + each] - evidence[e.TAUGHT + each]

    def apart(difference: int) -> float:
        return math.exp(evidence[difference])

    # Of a very slow stroke only a piece is matched, and the hand goes the same way before and after it.
    ways = ((e.BEFORE_ALONG, e.BEFORE_SPEED), (e.AFTER_ALONG, e.AFTER_SPEED))
    piece = all(evidence[e.SEEN + along] > max(0.92 * evidence[e.SEEN + speed], 0.3) for along, speed in ways)
    shortfall = max(-more(e.SIZE), 0) if piece else 0.0
    faults = {
        "wrong shape": max(math.sqrt(apart(e.TURNED_SHAPE) / 0.2), 1.0),
        "wrong direction": apart(e.TURN) / 0.35,
        "too small": (-more(e.SIZE) - shortfall) / 0.45,
        "too large": more(e.SIZE) / 0.45,
        "too slow": (more(e.SECONDS) + 1.5 * shortfall) / 0.55,
        "too fast": -more(e.SECONDS) / 0.65,
        "too high": evidence[e.PLACED] * more(e.HEIGHT) / 0.2,
        "too low": evidence[e.PLACED] * -more(e.HEIGHT) / 0.2,
        "wrong place": math.hypot(apart(e.ASIDE), apart(e.DEPTH)) / 0.25,
        "other hand moving": max(more(e.OTHER_MOVES) / 0.6, more(e.OTHER_HEIGHT) / 0.2),
        "body moving": more(e.BOB) / 0.8,
        "part of another movement": max(more(e.BEFORE_SPEED), more(e.AFTER_SPEED), more(e.LATER_SPEED)) / 0.35,
    }
    return max(faults, key=faults.__getitem__)
