"""A steady ray along the operator's raised arm."""

import math

import numpy as np

from ..body_frame import NECK
from ..frames import HANDS, Person
from ..geometry import Point, Ray, as_point, unit
from .one_euro import OneEuroFilter

# For the shoulder and the hand. A centimetre at either moves the ray by three or four at the wall.
AT_REST, PER_SPEED = np.array([0.3, 0.4]), np.array([3.0, 6.0])
SHORTEST_ARM = 0.22  # metres
RAISED_ABOVE, LOWERED_BELOW = math.sin(math.radians(-35)), math.sin(math.radians(-45))


def _arm(person: Person, hand: str) -> tuple[Point, Point] | None:
    head = person.joints.get("head")
    shoulder = person.joints.get(hand.replace("hand", "shoulder"), head and (head[0], head[1], head[2] - NECK))
    return (shoulder, person.joints[hand]) if shoulder and hand in person.joints else None


class Pointing:
    """The arm that was raised first keeps the ray until it is lowered."""

    def __init__(self) -> None:
        self._hand = ""
        self._filter: OneEuroFilter | None = None

    def see(self, time: float, person: Person | None) -> Ray | None:
        raised = {}
        for hand in HANDS:
            if person and (arm := _arm(person, hand)) and (length := math.dist(*arm)) > SHORTEST_ARM:  # noqa: SIM102
                if arm[1][2] - arm[0][2] > length * (LOWERED_BELOW if hand == self._hand else RAISED_ABOVE):
                    raised[hand] = np.array(arm)
        if self._filter is None or self._hand not in raised:
            self._hand = max(raised, key=lambda hand: raised[hand][1, 2], default="")
            self._filter = OneEuroFilter(raised[self._hand], time, AT_REST, PER_SPEED) if raised else None
        if self._filter is None:
            return None
        shoulder, tip = self._filter.follow(raised[self._hand], time)
        return Ray(as_point(tip), as_point(unit(tip - shoulder)))
