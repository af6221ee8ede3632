"""Decides whose head carries the view and whose gestures count."""

import math
from collections.abc import Container

from ..events import GestureEvent, status
from ..frames import Person
from ..geometry import Point
from ..room.rules import OperatorRules
from .absence import BRIEF_SECONDS, Absence
from .visitor import Visitor

GRACE_SECONDS = 1.0  # for which control is kept outside the zone, or out of sight when nobody could take it
RETURN_SECONDS = 3.0  # for which an operator who vanished is known again by their place


class OperatorChoice:
    """An operator keeps control until they leave, or until they and one other person each hold a hand up."""

    def __init__(self, sensor: Point, rules: OperatorRules) -> None:
        self._sensor, self._rules = sensor, rules
        self._visitors: dict[int, Visitor] = {}
        self._id: int | None = None
        self._absence = Absence(-math.inf)
        self._last: tuple[int, Visitor] | None = None  # who has control or, if nobody has, who had it last

    def performers(self, people: tuple[Person, ...]) -> tuple[Person, ...]:
        """Those whose gestures count, once `choose` has seen them."""
        if not self._rules.everyone:
            return tuple(person for person in people if person.id == self._id)
        return tuple(person for person in people if (visitor := self._visitors.get(person.id)) and visitor.in_zone)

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
            self._last = self._last if self._id is None else (self._id, self._visitors[self._id])
        events = []
        if self._id != before:
            self._absence = Absence(time)
            for visitor in self._visitors.values():
                visitor.answer()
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
            is_new = person.id == number or person.id not in self._visitors
            if is_new and person.joints and person.id not in doubtful and operator.could_be(person):
                self._visitors.pop(number, None)
                self._visitors[person.id], operator.last_seen = operator, time
                return person.id
        return None

    def _watch(self, time: float, people: tuple[Person, ...], doubtful: Container[int]) -> dict[int, Visitor]:
        """Those who are in view."""
        self._visitors = {
            number: visitor
            for number, visitor in self._visitors.items()
            if number == self._id or 0 <= time - visitor.last_seen <= BRIEF_SECONDS
        }
        in_view = {}
        for person in (person for person in people if person.joints):
            in_view[person.id] = self._visitors.get(person.id) or Visitor(person, time, self._rules)
            in_view[person.id].see(person, time, person.id in doubtful)
        self._visitors |= in_view
        return in_view

    def _decide(self, time: float, in_view: dict[int, Visitor]) -> int | None:
        others = {number: visitor for number, visitor in in_view.items() if visitor.in_zone and number != self._id}
        asking = [number for number, visitor in others.items() if visitor.asks]
        candidates = asking if self._rules.raise_hand else others
        best = min(candidates, key=lambda number: self._rank(others[number]), default=None)
        if self._id is None:
            return best
        operator, seen = self._visitors[self._id], self._id in in_view
        passer_by = not (seen or operator.has_stood or self._rules.raise_hand)
        if (operator.is_doubtful or passer_by) and best is not None and not others[best].is_doubtful:
            return best
        if seen and operator.in_zone:
            self._absence = Absence(time)
            return asking[0] if operator.asks and len(asking) == 1 else self._id
        places = (visitor.place for visitor in in_view.values())
        expected = not seen and in_view and not self._absence.is_final(time, self._sensor, operator.place, places)
        return self._id if expected or 0 <= time - self._absence.since <= GRACE_SECONDS else best

    def _rank(self, visitor: Visitor) -> tuple[bool, float]:
        if self._rules.zone is None:
            return visitor.is_doubtful, math.dist(visitor.place, self._sensor)
        middle = [(first + second) / 2 for first, second in zip(*self._rules.zone, strict=True)]
        return visitor.is_doubtful, math.dist(visitor.place[:2], middle)
