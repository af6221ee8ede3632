"""Notices a hand that is held out and kept still, as on a mark."""

import math
from collections import deque
from collections.abc import Collection

import numpy as np

from ..frames import HANDS, Person
from ..geometry import Point, as_point

HOLD_SECONDS = 2.0
STILL = 0.04  # metres
HELD_OUT = 0.33  # metres from under the head
ANOTHER_MARK = 0.2  # metres from any touch before


class Touch:
    """`held` runs from 0 to 1, and then `place` is set."""

    def __init__(self, earlier: Collection[Point]) -> None:
        self.held = 0.0
        self.place: Point | None = None
        self._earlier = earlier
        self._seen = deque[tuple[float, Point]]()

    def see(self, time: float, person: Person | None) -> None:
        hand = _held_out(person) if person else None
        if hand is None or any(math.dist(hand, other) < ANOTHER_MARK for other in self._earlier):
            self._seen.clear()
            self.held = 0.0
            return
        self._seen.append((time, hand))
        while math.dist(self._seen[0][1], hand) > STILL:
            self._seen.popleft()
        self.held = min((time - self._seen[0][0]) / HOLD_SECONDS, 1.0)
        if self.held == 1:
            self.place = as_point(np.median([place for _, place in self._seen], axis=0))


def _held_out(person: Person) -> Point | None:
    if (head := person.joints.get("head")) is None:
        return None
    hands = [person.joints[hand] for hand in HANDS if hand in person.joints and hand not in person.hidden]
    farthest = max(hands, key=lambda hand: math.dist(hand[:2], head[:2]), default=None)
    return farthest if farthest and math.dist(farthest[:2], head[:2]) > HELD_OUT else None
