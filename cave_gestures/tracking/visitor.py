"""What one person has been doing, as far as it bears on who is in control."""

import math

from ..frames import HANDS, Person
from ..geometry import Point
from ..room.rules import OperatorRules

ZONE_MARGIN = 0.2  # metres by which somebody who is in the zone may lean out of it
STANDING_RADIUS, STANDING_SECONDS = 0.2, 0.5
SAME_SPOT, SAME_HEIGHT = 0.45, 0.25
ABOVE_HEAD = 0.05
STILL_RADIUS, RAISED_SECONDS = 0.07, 1.0  # a wave leaves this radius, and a stretch does not last
LONGEST_BLINK = 0.25  # seconds for which the tracker may miss a raised hand


class Visitor:
    def __init__(self, person: Person, time: float, rules: OperatorRules) -> None:
        self._rules = rules
        self.last_seen = time
        self.has_stood = self.is_doubtful = False
        self.place = self._stood_at = _place(person)
        self.in_zone = not rules.outside_by(self.place[:2])
        self._stood_since = time
        self._raised_at: Point | None = None
        self._raised_since = self._raised_until = time
        self._answered = False

    @property
    def asks(self) -> bool:
        """Whether one hand has been held still above the head for long enough, and to no effect so far."""
        held = self._raised_until - self._raised_since
        return self._raised_at is not None and held >= RAISED_SECONDS and not self._answered

    def answer(self) -> None:
        """A hand that is up has to come down before it asks for anything else."""
        self._answered = self._raised_at is not None

    def could_be(self, person: Person) -> bool:
        """Whether somebody has appeared on the spot where this one was last seen, and is about as tall."""
        (x, y, z), (last_x, last_y, last_z) = _place(person), self.place
        return math.hypot(x - last_x, y - last_y) < SAME_SPOT and abs(z - last_z) < SAME_HEIGHT

    def see(self, person: Person, time: float, is_doubtful: bool) -> None:
        self.place, self.last_seen, self.is_doubtful = _place(person), time, is_doubtful
        self._watch_feet(time)
        self._watch_hand(_raised_hand(person), time)

    def _watch_feet(self, time: float) -> None:
        """Walking through the zone is not entering it."""
        outside = self._rules.outside_by(self.place[:2])
        if outside or math.dist(self.place[:2], self._stood_at[:2]) > STANDING_RADIUS or time < self._stood_since:
            self._stood_at, self._stood_since = self.place, time
        stands = time - self._stood_since >= STANDING_SECONDS
        self.in_zone = outside <= ZONE_MARGIN if self.in_zone else stands
        self.has_stood |= stands

    def _watch_hand(self, hand: Point | None, time: float) -> None:
        if hand is None:
            if not 0 <= time - self._raised_until <= LONGEST_BLINK:
                self._raised_at, self._answered = None, False
            return
        unbroken = 0 <= time - self._raised_until <= RAISED_SECONDS / 2
        if self._raised_at is None or math.dist(hand, self._raised_at) > STILL_RADIUS or not unbroken:
            self._raised_at, self._raised_since = hand, time
        self._raised_until = time


def _place(person: Person) -> Point:
    if "head" in person.joints:
        return person.joints["head"]
    x, y, z = (sum(values) / len(values) for values in zip(*person.joints.values(), strict=True))
    return x, y, z


def _raised_hand(person: Person) -> Point | None:
    """Both hands up is a cheer or a stretch."""
    if "head" not in person.joints:
        return None
    seen = (person.joints[hand] for hand in HANDS if hand in person.joints and hand not in person.hidden)
    raised = [hand for hand in seen if hand[2] > person.joints["head"][2] + ABOVE_HEAD]
    return raised[0] if len(raised) == 1 else None
