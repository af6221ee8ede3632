"""One worker as the render loop sees it: what it last saw, whether it has gone quiet, and the replies that it owes."""

import logging
import math
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import count

from ...errors import CaveError
from ...events import GestureEvent, status
from ...worker import messages as m
from ...worker.supervisor import Supervisor

log = logging.getLogger("cave_gestures")

QUIET_SECONDS = 1.0  # without frames, before the sensor counts as lost
OPENING_SECONDS = 5.0  # more, for a sensor's first frame
NOBODY = m.TrackingUpdate(0.0, (), None)


class WorkerClient:
    """`what` names its status events, as in `sensor-lost`. Futures are completed inside `poll`."""

    def __init__(self, settings: m.WorkerSettings, what: str) -> None:
        self.seen = NOBODY
        self.started = False  # the worker has finished loading
        self.compiled: float | None = None  # the share, if it has had to compile
        self.finished = False  # a replay has reached its end
        self.error: str | None = None  # why the worker has stopped for good
        self._what, self._lost, self._heard_at = what, False, math.inf
        self._replies: dict[int, Future[None]] = {}
        self._ids, self._stops = count(), 0
        self._supervisor = Supervisor(settings)

    @property
    def pid(self) -> int | None:
        return self._supervisor.pid

    def send(self, command: m.Command) -> Future[None]:
        reply, request = Future[None](), m.Request(next(self._ids), command)
        reply.set_running_or_notify_cancel()
        if self.error is None:
            self._replies[request.id] = reply
            self._supervisor.send(request, self._stops)
        else:
            reply.set_exception(CaveError(self.error))
        return reply

    def poll(self, now: float) -> Iterator[m.Report | GestureEvent]:
        """The reports that have arrived, among the status events that follow from them."""
        reports = self._supervisor.reports
        for _ in range(len(reports)):
            yield from self._hear(report := reports.popleft(), now)
            yield report
        if now - self._heard_at > QUIET_SECONDS:
            yield from self._lose(f"the {self._what} has gone quiet", now)

    def close(self) -> None:
        self._supervisor.close()
        self.error = self.error or "the cave was destroyed"
        self._fail_replies("the cave was destroyed")

    def _hear(self, report: m.Report, now: float) -> Iterator[GestureEvent]:
        match report:
            case m.TrackingUpdate():
                self.seen, self._heard_at, self.started = report, now, True
                if self._lost:
                    self._lost = False
                    yield status(f"{self._what}-found", now)
            case m.Compiling(share):
                self.compiled = share
            case m.Opening():
                self._heard_at = now + OPENING_SECONDS
            case m.Reply(number, error) if reply := self._replies.pop(number, None):
                reply.set_result(None) if error is None else reply.set_exception(CaveError(error))
            case m.NoFrames(None):
                self.seen, self._heard_at, self.started, self.finished = NOBODY, math.inf, True, True
            case m.NoFrames(str(problem)):
                yield from self._lose(problem, now)
            case m.Stopped(reason) | m.Failed(reason):
                self.error = reason if isinstance(report, m.Failed) else None
                self._stops += 1
                self._fail_replies(reason)
                yield from self._lose(reason, now)

    def _lose(self, reason: str, now: float) -> Iterator[GestureEvent]:
        self.seen, self._heard_at, self.started = NOBODY, math.inf, True
        if not self._lost or self.error:
            log.warning("%s", reason)
        if not self._lost:
            self._lost = True
            yield status(f"{self._what}-lost", now)

    def _fail_replies(self, reason: str) -> None:
        replies, self._replies = self._replies, {}
        for reply in replies.values():
            reply.set_exception(CaveError(reason))
