"""What the sources of joints share: reports arrive one by one, and are gathered into frames."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..frames import MOST_AXES, Frame, Person, Wand
from ..geometry import Point
from .settings import USUAL_JOYSTICK, Joystick

log = logging.getLogger(__name__)

QUIET_SECONDS = 1.0
STALE_SECONDS = 0.5  # a joint that has not been reported for this long is unknown
SHORTEST_FRAME = 0.008  # however fast reports come, the pipeline gets about 120 frames a second at most
LOG_SECONDS = 30.0
MOST_PEOPLE = 6
ONLY_PERSON = 1  # the id, where a protocol knows of no people


class _Joint(NamedTuple):
    time: float
    position: Point
    hpr: Point | None


class _WandState:
    def __init__(self) -> None:
        self.pose: _Joint | None = None
        self.down, self.clicked = set[int](), set[int]()
        self.analog: tuple[float, ...] = ()

    def take(self, joystick: Joystick) -> Wand:
        pose = self.pose if self.pose and time.monotonic() - self.pose.time < STALE_SECONDS else None
        buttons, self.clicked = tuple(sorted(self.down | self.clicked)), set()
        return Wand(pose and pose.position, pose and pose.hpr, buttons, joystick.of(self.analog), self.analog)


class Latest:
    """The last that was heard of each joint, wand and button. `news` is whether a frame is worth making."""

    def __init__(self, joystick: Joystick = USUAL_JOYSTICK) -> None:
        self.news = False
        self._joystick, self._wands = joystick, list[_WandState]()
        self._people: dict[int, dict[str, _Joint]] = {}
        self._down: bool | None = None
        self._clicked = False

    def place(self, person: int, joint: str, position: Point, hpr: Point | None = None) -> None:
        if person not in self._people and len(self._present()) == MOST_PEOPLE:
            raise ValueError(f"person {person} is one too many; {MOST_PEOPLE} are tracked at most")
        self._people.setdefault(person, {})[joint] = _Joint(time.monotonic(), position, hpr)
        self.news = True

    def clear(self) -> None:
        """Takes everything out of view."""
        self._people.clear()
        for wand in self._wands:
            wand.pose = None
        self.news = True

    def place_wand(self, wand: int, position: Point, hpr: Point) -> None:
        self._wand(wand).pose = _Joint(time.monotonic(), position, hpr)

    def set_button(self, wand: int, number: int, down: bool) -> None:
        state = self._wand(wand)
        if down and number not in state.down:
            state.clicked.add(number)
        (state.down.add if down else state.down.discard)(number)

    def set_controls(self, wand: int, buttons: Iterable[int], analog: Sequence[float]) -> None:
        """Takes all of a wand's buttons that are down, and all of its axes."""
        state, down = self._wand(wand), set(buttons)
        state.clicked, state.down, state.analog = state.clicked | (down - state.down), down, tuple(analog)

    def set_analog(self, wand: int, analog: Sequence[float]) -> None:
        self._wand(wand).analog = tuple(analog)

    def _wand(self, number: int) -> _WandState:
        self._wands += [_WandState() for _ in range(len(self._wands), number + 1)]
        self.news = True
        return self._wands[number]

    def press(self, down: bool) -> None:
        self._clicked |= down and not self._down  # a click between two frames still shows in one
        self._down, self.news = down, True

    def _present(self) -> dict[int, dict[str, _Joint]]:
        now = time.monotonic()
        self._people = {
            person: fresh
            for person, joints in sorted(self._people.items())
            if (fresh := {name: joint for name, joint in joints.items() if now - joint.time < STALE_SECONDS})
        }
        return self._people

    def frame(self) -> Frame:
        people = tuple(_person(*each) for each in self._present().items())
        button = self._clicked or self._down
        self.news, self._clicked = button != self._down or any(each.clicked - each.down for each in self._wands), False
        wands = tuple(each.take(self._joystick) for each in self._wands)
        return Frame(time.monotonic(), people=people, button=button, wands=wands)


def checked_axes(analog: Sequence[float]) -> Sequence[float]:
    if len(analog) > MOST_AXES or not math.isfinite(sum(analog)):
        raise ValueError(f"a wand's axes must be at most {MOST_AXES} finite numbers")
    return analog


def _person(number: int, joints: dict[str, _Joint]) -> Person:
    head = joints.get("head")
    return Person(number, {name: joint.position for name, joint in joints.items()}, head.hpr if head else None)


class NetworkSource:
    """`dropped` counts the datagrams or reports that were malformed, in whole or in part, and `fault` is the last."""

    def __init__(self, label: str, joystick: Joystick) -> None:
        self.dropped, self.fault = 0, ""
        self._label, self._joystick, self._logged = label, joystick, -math.inf

    def _drop(self, why: object) -> None:
        self.dropped, self.fault = self.dropped + 1, str(why)[:200]
        if time.monotonic() - self._logged > LOG_SECONDS:
            self._logged = time.monotonic()
            log.warning("%s: dropped malformed data (%d so far): %s", self._label, self.dropped, self.fault)

    def _gather(self, take_in: Callable[[Latest], bool]) -> Iterator[Frame]:
        """Ends when the reports do. `take_in` waits a moment for one, and says whether more may be waiting."""
        latest, made = Latest(self._joystick), -math.inf
        while True:
            deadline = time.monotonic() + QUIET_SECONDS
            while not latest.news:
                overdue = time.monotonic() > deadline  # asked first, so that our own stall is not taken for silence
                take_in(latest)
                if overdue and not latest.news:
                    return
            # A burst or a backlog makes one frame, but a flood must not put it off for ever.
            deadline = time.monotonic() + SHORTEST_FRAME
            while (take_in(latest) or time.monotonic() < made + SHORTEST_FRAME) and time.monotonic() < deadline:
                pass
            made = time.monotonic()
            yield latest.frame()
