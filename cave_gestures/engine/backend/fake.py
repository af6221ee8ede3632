"""Backends with no worker: one that a test sets, and one that follows a log or a cluster's first node."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future

from ...errors import CaveError
from ...events import GestureEvent, status
from ...geometry import Point
from ...gesture_types import GestureType
from ...worker import messages as m
from ..sync.clock import CLOCK
from ..sync.messages import ManagerState
from .client import NOBODY


class FakeBackend:
    """It reports whoever is put in `seen`, and keeps Panda3D's time."""

    pid = None

    def __init__(self, home: Point, pretended: Mapping[str, GestureType] | None = None) -> None:
        self.status, self.seen, self.pretended = self, NOBODY, dict(pretended or {})
        self.started, self.finished = True, False
        self.error: str | None = None
        self.compiled: float | None = None
        self._home = home
        self._reported = NOBODY

    @property
    def updates(self) -> tuple[m.TrackingUpdate, ...]:
        return (self.seen,)

    def now(self) -> float:
        return CLOCK.frame_time

    def send(self, command: m.Command) -> Future[None]:
        reply = Future[None]()
        if isinstance(command, m.LibraryCommand):
            reply.set_exception(CaveError("a test or a replay has no worker, so it cannot use the library"))
        else:
            reply.set_result(None)
        return reply

    def poll(self, now: float) -> Iterator[m.Report | GestureEvent]:
        before, self._reported = self._reported, self.seen
        if before.operator != self.seen.operator:
            changes = (("operator-left", before.operator), ("operator-entered", self.seen.operator))
            yield from (status(name, now, person) for name, person in changes if person is not None)
        if before is not self.seen:
            yield self.seen

    def eye(self, now: float) -> Point:
        people = (person for person in self.seen.people if person.id == self.seen.operator)
        return next((person.joints.get("head", self._home) for person in people), self._home)

    def close(self) -> None:
        pass


class ReplayBackend(FakeBackend):
    """Its clock and its status follow the frames that come from elsewhere, and go on from the last of them."""

    _ahead = 0.0

    def now(self) -> float:
        return super().now() + self._ahead

    def follow(self, time: float, state: ManagerState | None) -> None:
        self._ahead = time - super().now()
        if state:
            self.started, self.finished, self.error = state.started, state.finished, state.error
