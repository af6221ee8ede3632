"""Decides whose head carries the view and whose gestures count."""

import math
from collections.abc import Container

from ..events import GestureEvent, status
from ..frames import HANDS, Person
from ..geometry import Point
from ..room.rules import OperatorRules
from .absence import BRIEF_SECONDS, Absence

ZONE_MARGIN = 0.2  # metres by which somebody who is in the zone may lean out of it
STANDING_RADIUS, STANDING_SECONDS = 0.2, 0.5
SAME_SPOT, SAME_HEIGHT = 0.45, 0.25
ABOVE_HEAD = 0.05
STILL_RADIUS, RAISED_SECONDS = 0.07, 1.0  # a wave leaves this radius, and a stretch does not last
LONGEST_BLINK = 0.25  # seconds for which the tracker may miss a raised hand


class PersonState:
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
    """Returns the one hand that is above the head. Both hands up is a cheer or a stretch."""
    if "head" not in person.joints:
        return None
    seen = (person.joints[hand] for hand in HANDS if hand in person.joints and hand not in person.hidden)
    raised = [hand for hand in seen if hand[2] > person.joints["head"][2] + ABOVE_HEAD]
    return raised[0] if len(raised) == 1 else None


GRACE_SECONDS = 1.0  # for which control is kept outside the zone, or out of sight when nobody could take it
RETURN_SECONDS = 3.0  # for which an operator who vanished is known again by their place


class OperatorChoice:
    """An operator keeps control until they leave, or until they and one other person each hold a hand up."""

    def __init__(self, sensor: Point, rules: OperatorRules) -> None:
        self._sensor, self._rules = sensor, rules
        self._states: dict[int, PersonState] = {}
        self._id: int | None = None
        self._absence = Absence(-math.inf)
        self._last: tuple[int, PersonState] | None = None  # who has control or, if nobody has, who had it last

    def performers(self, people: tuple[Person, ...]) -> tuple[Person, ...]:
        """Returns the people whose gestures count, once `choose` has seen them."""
        if not self._rules.everyone:
            return tuple(person for person in people if person.id == self._id)
        return tuple(person for person in people if (state := self._states.get(person.id)) and state.in_zone)

    def choose(
        self, time: float, people: tuple[Person, ...], doubtful: Container[int] = ()
    ) -> tuple[Person | None, list[GestureEvent]]:
        """The operator, if they are in view, and the statuses that tell of a change.

        `doubtful` are the ids of those who may be furniture.
        """
        before = self._id
        if math.isfinite(time):
            returned = self._returned(time, people, doubtful)
            in_view = self._watch(time, people, doubtful)
            self._id = self._decide(time, in_view) if returned is None else returned
            self._last = self._last if self._id is None else (self._id, self._states[self._id])
        events = []
        if self._id != before:
            self._absence = Absence(time)
            for state in self._states.values():
                state.answer()
            changes = ("operator-left", before), ("operator-entered", self._id)
            events = [status(name, time, person) for name, person in changes if person is not None]
        return next((person for person in people if person.id == self._id), None), events

    def _returned(self, time: float, people: tuple[Person, ...], doubtful: Container[int]) -> int | None:
        """The id under which the operator is back, after the sensor lost them for a moment."""
        if self._last is None:
            return None
        number, operator = self._last
        awaited = self._id is not None or 0 <= time - operator.last_seen <= RETURN_SECONDS
        if not (awaited and operator.in_zone) or any(person.id == self._id for person in people):
            return None
        for person in people:
            is_new = person.id == number or person.id not in self._states
            if is_new and person.joints and person.id not in doubtful and operator.could_be(person):
                self._states.pop(number, None)
                self._states[person.id], operator.last_seen = operator, time
                return person.id
        return None

    def _watch(self, time: float, people: tuple[Person, ...], doubtful: Container[int]) -> dict[int, PersonState]:
        """Updates the state of each person in view, and returns those states."""
        self._states = {
            number: state
            for number, state in self._states.items()
            if number == self._id or 0 <= time - state.last_seen <= BRIEF_SECONDS
        }
        in_view = {}
        for person in (person for person in people if person.joints):
            in_view[person.id] = self._states.get(person.id) or PersonState(person, time, self._rules)
            in_view[person.id].see(person, time, person.id in doubtful)
        self._states |= in_view
        return in_view

    def _decide(self, time: float, in_view: dict[int, PersonState]) -> int | None:
        others = {number: state for number, state in in_view.items() if state.in_zone and number != self._id}
        asking = [number for number, state in others.items() if state.asks]
        candidates = asking if self._rules.raise_hand else others
        best = min(candidates, key=lambda number: self._rank(others[number]), default=None)
        if self._id is None:
            return best
        operator, seen = self._states[self._id], self._id in in_view
        passer_by = not (seen or operator.has_stood or self._rules.raise_hand)
        if (operator.is_doubtful or passer_by) and best is not None and not others[best].is_doubtful:
            return best
        if seen and operator.in_zone:
            self._absence = Absence(time)
            return asking[0] if operator.asks and len(asking) == 1 else self._id
        places = (state.place for state in in_view.values())
        expected = not seen and in_view and not self._absence.is_final(time, self._sensor, operator.place, places)
        return self._id if expected or 0 <= time - self._absence.since <= GRACE_SECONDS else best

    def _rank(self, state: PersonState) -> tuple[bool, float]:
        if self._rules.zone is None:
            return state.is_doubtful, math.dist(state.place, self._sensor)
        middle = [(first + second) / 2 for first, second in zip(*self._rules.zone, strict=True)]
        return state.is_doubtful, math.dist(state.place[:2], middle)
