"""Joins the worker that sees the hands with the one, if any, that follows the head."""

import time
from collections.abc import Iterator
from concurrent.futures import Future

from msgspec.structs import replace

from ...errors import SourceError
from ...events import GestureEvent
from ...frames import Person
from ...geometry import Point
from ...gesture_types import GestureType
from ...room import Room
from ...sources import check_source
from ...sources.registry import BUILT_IN, parts_of, resolve
from ...worker import messages as m
from .client import WorkerClient
from .viewpoint import Viewpoint

FRESH_SECONDS = 0.3  # after that, the head that the main source sees takes over
UNSEEN_WEARER = 0  # the id of somebody of whom only the head tracker knows


class LiveBackend:
    """The head tracker has a process of its own, so that it goes on while the depth sensor restarts."""

    def __init__(self, room: Room, source: str, library: str) -> None:
        hands, *head = parts = parts_of(source)
        for part in parts:
            check_source(part)
        if head and (kind := resolve(head[0])[0]).is_built_in and not kind.tracker:
            trackers = ", ".join(kind.name for kind in BUILT_IN.values() if kind.tracker)
            raise SourceError(f"the head's source, after the +, is one of {trackers} or a plug-in, not {head[0]!r}")
        self.pretended: dict[str, GestureType] = {}
        self.status = self._main = WorkerClient(m.WorkerSettings(room, hands, library), "sensor")
        self._head = WorkerClient(m.WorkerSettings(room, head[0], None), "head-tracker") if head else None
        self._viewpoint = Viewpoint(room.eye)
        self._wearer: Person | None = None
        self._worn_at = 0.0

    @property
    def updates(self) -> tuple[m.TrackingUpdate, ...]:
        return (self._main.seen, self._head.seen) if self._head else (self._main.seen,)

    def now(self) -> float:
        return time.monotonic()

    def send(self, command: m.Command) -> Future[None]:
        return self._main.send(command)

    def poll(self, now: float) -> Iterator[m.Report | GestureEvent]:
        for news in self._head.poll(now) if self._head else ():
            if isinstance(news, m.TrackingUpdate) and (wearer := _with_head(news)):
                self._wearer, self._worn_at = wearer, news.time
                self._viewpoint.see(news.time, wearer.joints["head"])
            if isinstance(news, m.TrackingUpdate | GestureEvent):
                yield news
        if now - self._worn_at > FRESH_SECONDS:
            self._wearer = None
        for news in self._main.poll(now):
            if isinstance(news, m.TrackingUpdate) and not self._wearer and (operator := _with_head(news)):
                self._viewpoint.see(news.time, operator.joints["head"])
            yield news

    def eye(self, now: float) -> Point:
        return self._viewpoint.at(now)

    @property
    def seen(self) -> m.TrackingUpdate:
        """The main source's latest update, with the head tracker's head on the operator."""
        seen, wearer = self._main.seen, self._wearer
        if wearer is None:
            return seen
        head = {"head": wearer.joints["head"]}
        if seen.operator is None:
            return replace(
                seen, people=(*seen.people, Person(UNSEEN_WEARER, head, wearer.head_hpr)), operator=UNSEEN_WEARER
            )
        people = (
            replace(each, joints=each.joints | head, head_hpr=wearer.head_hpr) if each.id == seen.operator else each
            for each in seen.people
        )
        return replace(seen, people=tuple(people))

    def close(self) -> None:
        for client in filter(None, (self._main, self._head)):
            client.close()


def _with_head(seen: m.TrackingUpdate) -> Person | None:
    return next((each for each in seen.people if each.id == seen.operator and "head" in each.joints), None)
