"""Decides whose head carries the view and whose gestures count."""

import math

from ..events import GestureEvent, status
from ..frames import Person
from ..geometry import Point
from ..room.rules import OperatorRules

GRACE_SECONDS = 1.0  # for which an operator who drops out of sight keeps control


class OperatorChoice:
    """The person nearest the sensor takes control when nobody has it, and keeps it until they leave."""

    def __init__(self, sensor: Point, rules: OperatorRules) -> None:
        self._sensor, self._rules = sensor, rules
        self._id: int | None = None
        self._seen_at = -math.inf

    def performers(self, people: tuple[Person, ...]) -> tuple[Person, ...]:
        """Those whose gestures count, once `choose` has seen them."""
        return tuple(person for person in people if self._rules.everyone or person.id == self._id)

    def choose(self, time: float, people: tuple[Person, ...]) -> tuple[Person | None, list[GestureEvent]]:
        events = []
        operator = next((person for person in people if person.id == self._id), None)
        if operator is None and self._id is not None and not 0 <= time - self._seen_at <= GRACE_SECONDS:
            events.append(status("operator-left", time, self._id))
            self._id = None
        if self._id is None and people:
            operator = min(people, key=lambda person: min(math.dist(at, self._sensor) for at in person.joints.values()))
            self._id = operator.id
            events.append(status("operator-entered", time, self._id))
        if operator is not None:
            self._seen_at = time
        return operator, events
