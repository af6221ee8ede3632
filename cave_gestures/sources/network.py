"""What the sources of joints share: reports arrive one by one, and are gathered into frames."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..frames import Frame, Person
from ..geometry import Point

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


class Latest:
    """The last that was heard of each joint and of the button. `news` is whether a frame is worth making."""

    def __init__(self) -> None:
        self.news = False
        self._people: dict[int, dict[str, _Joint]] = {}
        self._down: bool | None = None
        self._clicked = False

    def place(self, person: int, joint: str, position: Point, hpr: Point | None = None) -> None:
        if person not in self._people and len(self._present()) == MOST_PEOPLE:
            raise ValueError(f"person {person} is one too many; {MOST_PEOPLE} are tracked at most")
        self._people.setdefault(person, {})[joint] = _Joint(time.monotonic(), position, hpr)
        self.news = True

    def clear(self) -> None:
        self._people.clear()
        self.news = True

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
        self.news, self._clicked = button != self._down, False
        return Frame(time.monotonic(), people=people, button=button)


def _person(number: int, joints: dict[str, _Joint]) -> Person:
    head = joints.get("head")
    return Person(number, {name: joint.position for name, joint in joints.items()}, head.hpr if head else None)


class NetworkSource:
    """`dropped` counts the datagrams or reports that were malformed, in whole or in part, and `fault` is the last."""

    def __init__(self, label: str) -> None:
        self.dropped, self.fault = 0, ""
        self._label, self._logged = label, -math.inf

    def _drop(self, why: object) -> None:
        self.dropped, self.fault = self.dropped + 1, str(why)[:200]
        if time.monotonic() - self._logged > LOG_SECONDS:
            self._logged = time.monotonic()
            log.warning("%s: dropped malformed data (%d so far): %s", self._label, self.dropped, self.fault)

    def _gather(self, take_in: Callable[[Latest], bool]) -> Iterator[Frame]:
        """Ends when the reports do. `take_in` waits a moment for one, and says whether more may be waiting."""
        latest, made = Latest(), -math.inf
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
