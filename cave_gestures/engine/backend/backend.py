"""The interface of every backend."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from typing import Protocol

from ...events import GestureEvent
from ...geometry import Point
from ...gesture_types import GestureType
from ...worker import messages as m


class Backend(Protocol):
    """It tells the manager who is in the room and what they do, and takes its commands. No method waits."""

    @property
    def seen(self) -> m.TrackingUpdate:
        """The latest people, with the head from a second source if there is one."""

    @property
    def updates(self) -> tuple[m.TrackingUpdate, ...]:
        """The latest update of each source, the main one first, for their wands and buttons."""

    @property
    def status(self) -> Status: ...

    @property
    def pretended(self) -> Mapping[str, GestureType]:
        """Gestures that count as taught, though no library has them."""

    def now(self) -> float:
        """The time on the frames' clock."""

    def poll(self, now: float) -> Iterator[m.Report | GestureEvent]:
        """The reports and status events that have come since the last call."""

    def eye(self, now: float) -> Point:
        """The viewpoint to draw from."""

    def send(self, command: m.Command) -> Future[None]:
        """The future is completed during a later `poll`, or at once."""

    def close(self) -> None: ...


class Status(Protocol):
    """`started` says that it has loaded, `finished` that a replay has ended, and `error` why it stopped for good."""

    started: bool
    finished: bool
    error: str | None
    compiled: float | None  # how far along it is, if it has had to compile

    @property
    def pid(self) -> int | None:
        """The worker's process id, if there is a worker."""
