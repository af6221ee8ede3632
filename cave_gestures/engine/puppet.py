"""Stands in for the sensor and its worker: on a cluster's other nodes, in a replay, and in a scene's tests."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future

from ..errors import CaveError
from ..events import GestureEvent, GestureType, status
from ..geometry import Point
from ..worker import messages as m
from .clock import CLOCK
from .link import NOBODY


class Puppet:
    """It sees what it is told to, and keeps Panda3D's time. `pretended` are gestures that count as taught."""

    pid, wands = None, ()

    def __init__(self, home: Point, pretended: Mapping[str, GestureType] | None = None) -> None:
        self.main, self.seen, self.pretended = self, NOBODY, dict(pretended or {})
        self.started, self.finished = True, False
        self.error: str | None = None
        self._home, self._ahead = home, 0.0
        self._operator: int | None = None

    def now(self) -> float:
        return CLOCK.frame_time + self._ahead

    def go_on_from(self, time: float) -> None:
        self._ahead = time - CLOCK.frame_time

    def ask(self, command: m.Command) -> Future[None]:
        reply = Future[None]()
        if isinstance(command, m.LibraryCommand):
            reply.set_exception(CaveError("a test or a replay has no worker, so it cannot use the library"))
        else:
            reply.set_result(None)
        return reply

    def poll(self, now: float) -> Iterator[m.Report | GestureEvent]:
        before, self._operator = self._operator, self.seen.operator
        if before != self._operator:
            changes = (("operator-left", before), ("operator-entered", self._operator))
            yield from (status(name, now, person) for name, person in changes if person is not None)

    def eye(self, now: float) -> Point:
        people = (person for person in self.seen.people if person.id == self.seen.operator)
        return next((person.joints.get("head", self._home) for person in people), self._home)

    def close(self) -> None:
        pass
