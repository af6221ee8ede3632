"""Decides whose head carries the view and whose gestures count."""

import math

from ..events import GestureEvent, status
from ..frames import Person
from ..geometry import Point
from ..room.rules import OperatorRules
from .absence import BRIEF_SECONDS, Absence
from .visitor import Visitor

GRACE_SECONDS = 1.0  # for which control is kept outside the zone, or out of sight when nobody could take it
SAME_PLACE = 0.5  # metres


class OperatorChoice:
    """An operator keeps control until they leave, or until they and one other person each hold a hand up."""

    def __init__(self, sensor: Point, rules: OperatorRules) -> None:
        self._sensor, self._rules = sensor, rules
        self._visitors: dict[int, Visitor] = {}
        self._id: int | None = None
        self._absence = Absence(-math.inf)

    def performers(self, people: tuple[Person, ...]) -> tuple[Person, ...]:
        """Those whose gestures count, once `choose` has seen them."""
        if not self._rules.everyone:
            return tuple(person for person in people if person.id == self._id)
        return tuple(person for person in people if (visitor := self._visitors.get(person.id)) and visitor.in_zone)

    def choose(self, time: float, people: tuple[Person, ...]) -> tuple[Person | None, list[GestureEvent]]:
        """The operator, if they are in view, and the statuses that tell of a change."""
        before = self._id
        if math.isfinite(time):
            self._id = self._decide(time, self._watch(time, people))
        events = []
        if self._id != before:
            self._absence = Absence(time)
            for visitor in self._visitors.values():
                visitor.answer()
            changes = ("operator-left", before), ("operator-entered", self._id)
            events = [status(name, time, person) for name, person in changes if person is not None]
        return next((person for person in people if person.id == self._id), None), events

    def _watch(self, time: float, people: tuple[Person, ...]) -> dict[int, Visitor]:
        """Those who are in view."""
        self._visitors = {
            number: visitor
            for number, visitor in self._visitors.items()
            if number == self._id or 0 <= time - visitor.last_seen <= BRIEF_SECONDS
        }
        in_view = {}
        for person in (person for person in people if person.joints):
            in_view[person.id] = self._visitors.get(person.id) or Visitor(person, time, self._rules)
            in_view[person.id].see(person, time)
        self._visitors |= in_view
        return in_view

    def _decide(self, time: float, in_view: dict[int, Visitor]) -> int | None:
        others = {number: visitor for number, visitor in in_view.items() if visitor.in_zone and number != self._id}
        asking = [number for number, visitor in others.items() if visitor.asks]
        operator = None if self._id is None else self._visitors[self._id]
        if operator:
            seen = self._id in in_view
            if seen and operator.in_zone:
                self._absence = Absence(time)
                return asking[0] if operator.asks and len(asking) == 1 else self._id
            places = (visitor.place for visitor in in_view.values())
            expected = not seen and in_view and not self._absence.is_final(time, self._sensor, operator.place, places)
            if expected or 0 <= time - self._absence.since <= GRACE_SECONDS:
                return self._id
        candidates = asking if self._rules.raise_hand else others
        return min(candidates, key=lambda number: self._rank(others[number], operator), default=None)

    def _rank(self, visitor: Visitor, departed: Visitor | None) -> tuple[bool, float]:
        """Somebody new who stands where the operator vanished is the same person under another id."""
        returned = (
            departed is not None
            and visitor.first_seen > departed.last_seen
            and math.dist(visitor.place, departed.place) < SAME_PLACE
        )
        if self._rules.zone is None:
            return not returned, math.dist(visitor.place, self._sensor)
        middle = [(first + second) / 2 for first, second in zip(*self._rules.zone, strict=True)]
        return not returned, math.dist(visitor.place[:2], middle)
