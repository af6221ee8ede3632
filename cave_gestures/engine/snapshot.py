"""All that one rendered frame knows of the world."""

import msgspec

from ..events import GestureEvent
from ..frames import Person
from ..geometry import Point


class Snapshot(msgspec.Struct, frozen=True):
    """`time` is on the frames' clock, and `eye` is the viewpoint to draw from. `selecting` is the one button."""

    time: float
    eye: Point
    people: tuple[Person, ...] = ()
    operator_id: int | None = None
    selecting: bool = False
    events: tuple[GestureEvent, ...] = ()

    @property
    def operator(self) -> Person | None:
        return next((person for person in self.people if person.id == self.operator_id), None)
