"""A steady ray along the operator's raised arm."""

import math

import numpy as np

from ..body_frame import NECK
from ..frames import HANDS, Person
from ..geometry import Point, Ray, as_point, unit
from ..room import Room
from .one_euro import OneEuroFilter

# For the shoulder and the hand. A centimetre at either moves the ray by three or four at the wall.
AT_REST, PER_SPEED = np.array([0.3, 0.4]), np.array([3.0, 6.0])
SHORTEST_ARM = 0.22  # metres
RAISED_ABOVE, LOWERED_BELOW = math.sin(math.radians(-35)), math.sin(math.radians(-45))
# In metres: the size of a desk's patch, its middle above the shoulder, and how far below it a hand still points.
PATCH, PATCH_RISE, PATCH_MARGIN = (0.32, 0.2), 0.05, 0.04


def _arm(person: Person, hand: str) -> tuple[Point, Point] | None:
    head = person.joints.get("head")
    shoulder = person.joints.get(hand.replace("hand", "shoulder"), head and (head[0], head[1], head[2] - NECK))
    return (shoulder, person.joints[hand]) if shoulder and hand in person.joints else None


class Pointing:
    """The arm that was raised first keeps the ray until it is lowered.

    At a desk the hand works like a mouse: a small upright patch before its shoulder stands for the whole screen.
    """

    def __init__(self, room: Room | None = None) -> None:
        self._screen = next(iter(room.screens.values())) if room and room.desk else None
        self._hand = ""
        self._filter: OneEuroFilter | None = None

    def see(self, time: float, person: Person | None) -> Ray | None:
        arms = {hand: arm for hand in HANDS if person and (arm := _arm(person, hand))}
        raised = {hand: np.array(arm) for hand, arm in arms.items() if self._is_raised(*arm, hand == self._hand)}
        if self._filter is None or self._hand not in raised:
            self._hand = max(raised, key=lambda hand: raised[hand][1, 2], default="")
            self._filter = OneEuroFilter(raised[self._hand], time, AT_REST, PER_SPEED) if raised else None
        if self._filter is None or person is None:
            return None
        shoulder, tip = self._filter.follow(raised[self._hand], time)
        if (screen := self._screen) is None:
            return Ray(as_point(tip), as_point(unit(tip - shoulder)))
        reach = tip - shoulder - (0, 0, PATCH_RISE)
        shares = 0.5 + reach @ np.transpose([unit(screen.across), unit(screen.upward)]) / PATCH
        spot = screen.lower_left + shares @ np.array([screen.across, screen.upward])
        return Ray(as_point(spot), as_point(unit(spot - person.joints.get("head", shoulder))))

    def _is_raised(self, shoulder: Point, hand: Point, was: bool) -> bool:
        rise, length = hand[2] - shoulder[2], math.dist(shoulder, hand)
        if self._screen:
            return rise > PATCH_RISE - PATCH[1] / 2 - PATCH_MARGIN * (1 + was)
        return length > SHORTEST_ARM and rise > length * (LOWERED_BELOW if was else RAISED_ABOVE)
