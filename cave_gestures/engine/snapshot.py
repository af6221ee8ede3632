"""All that one rendered frame knows of the world."""

import msgspec

from ..events import GestureEvent
from ..frames import Person, Wand
from ..geometry import Point, Ray, ray_toward
from ..notices import Notice


class Console(msgspec.Struct, frozen=True, omit_defaults=True):
    """This frame's console keys, the studio's keys and typing, and the point on a screen that the mouse is over.

    `clicks` are Panda3D's names for what the mouse's buttons have just done.
    """

    keys: tuple[str, ...] = ()
    typed: str = ""
    mouse: Point | None = None
    clicks: tuple[str, ...] = ()


Ticket = tuple[int, int]  # the frame in which a scene asked for something, and its place in that frame


class Outcome(msgspec.Struct, frozen=True):
    """How a command of the scene's has ended."""

    ticket: Ticket
    error: str | None


class Snapshot(msgspec.Struct, frozen=True, omit_defaults=True):
    """`time` is on the frames' clock, and `eye` is the viewpoint to draw from. `selecting` is the one button.

    `pointer` runs along a wand or the operator's raised arm, and `wand_events` name the buttons that have just been
    pressed or let go. `console` and `notices` are for the studio.
    """

    time: float
    eye: Point
    people: tuple[Person, ...] = ()
    operator_id: int | None = None
    selecting: bool = False
    events: tuple[GestureEvent, ...] = ()
    pointer: Ray | None = None
    console: Console = Console()
    notices: tuple[Notice, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    wands: tuple[Wand, ...] = ()
    wand_events: tuple[str, ...] = ()

    @property
    def mouse_ray(self) -> Ray | None:
        """From the eye through what the mouse is over."""
        return self.console.mouse and ray_toward(self.eye, self.console.mouse)

    @property
    def wand(self) -> Wand | None:
        return self.wands[0] if self.wands else None

    @property
    def operator(self) -> Person | None:
        return next((person for person in self.people if person.id == self.operator_id), None)
