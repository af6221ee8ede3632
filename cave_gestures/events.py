"""What handlers receive."""

from typing import Literal

import msgspec

from .geometry import Point

Kind = Literal["gesture", "progress", "cancel", "hold", "release", "select", "deselect", "status"]
Hand = Literal["right", "left", "both"]

GRAB = "grab"  # the posture that needs no teaching


class GestureEvent(msgspec.Struct, frozen=True):
    """Times are seconds on the frames' clock; places are metres in room coordinates.

    `score` runs from 0.5, barely accepted, to 1. `position` is where the hand ended, `direction` the unit vector
    from where it began, `size` the diagonal of the box around its `path`, and `speed` its mean in metres a second.
    """

    kind: Kind
    name: str
    score: float = 1.0
    person: int | None = None
    hand: Hand | None = None
    start: float = 0.0
    end: float = 0.0
    position: Point | None = None
    direction: Point | None = None
    size: float = 0.0
    speed: float = 0.0
    path: tuple[Point, ...] = ()
    progress: float = 1.0

    @property
    def engine_names(self) -> tuple[str, ...]:
        """The Panda3D events that carry it."""
        if self.kind == "gesture":
            return f"gesture-{self.name}", "gesture"
        if self.kind in ("status", "select", "deselect"):
            return (f"cave-{self.name}",)
        return (f"{self.kind}-{self.name}",)


def status(name: str, time: float, person: int | None = None) -> GestureEvent:
    return GestureEvent("status", name, person=person, start=time, end=time)


def button(pressed: bool, time: float, person: int | None) -> GestureEvent:
    kind: Kind = "select" if pressed else "deselect"
    return GestureEvent(kind, kind, person=person, start=time, end=time)


class NearMiss(msgspec.Struct, frozen=True):
    """A movement that came close to a gesture and was not sent. `rival` is set when it was too like another."""

    name: str
    reason: str
    score: float
    hand: Hand
    start: float
    end: float
    rival: str | None = None

    def __str__(self) -> str:
        return f"nearly {self.name}: {self.reason}" + (f" ({self.rival})" if self.rival else "")


class Controls(msgspec.Struct, frozen=True):
    """What a scene allows. `active` is None for every gesture; `cooldown` is in seconds."""

    active: frozenset[str] | None = None
    muted: bool = False
    cooldown: float = 0.0
    push_to_gesture: bool = False
    grab_selects: bool = True

    def allows(self, name: str) -> bool:
        return not self.muted and (self.active is None or name in self.active)


def as_line(event: GestureEvent) -> str:
    """Describes an event in one line, for people to read."""
    scored = f"{event.hand}, score {event.score:.2f}"
    detail = {
        "gesture": scored,
        "hold": scored,
        "release": event.hand,
        "progress": f"{event.hand}, {event.progress:.0%}",
    }
    return f"{event.engine_names[0]}  {detail.get(event.kind, '')}".rstrip()
