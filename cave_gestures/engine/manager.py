"""The render process's side of the worker: reports become one snapshot a frame, and wishes become commands."""

import logging
import math
import time
from collections.abc import Iterable
from concurrent.futures import Future
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from ..builtin import locate
from ..errors import CaveError, LibraryError, nearest_name
from ..events import Controls, GestureEvent, NearMiss, status
from ..library.folder import LONGEST_BACKGROUND, LONGEST_TAKE, LibraryFolder
from ..library.names import fold, gesture_name
from ..room import Room
from ..sources import check_source
from ..worker import messages as m
from ..worker.supervisor import Supervisor
from .gate import EventGate
from .snapshot import Snapshot
from .viewpoint import Viewpoint

log = logging.getLogger("cave_gestures")

QUIET_SECONDS = 1.0  # without frames, before the sensor counts as lost
NOBODY = m.Seen(0.0, (), None)


class GestureManager:
    """Nothing here waits for the worker. A command's `Future` is completed on the main thread, during a frame."""

    def __init__(self, room: Room, source: str, library: str | Path) -> None:
        check_source(source)
        folder = LibraryFolder(locate("libraries", library), create=False)
        self.names: tuple[str, ...] = tuple(folder.takes())
        self.near_miss: NearMiss | None = None
        self.started = False  # the worker has finished loading
        self.finished = False  # a replay has reached its end
        self.error: str | None = None  # why the worker has stopped for good
        self._library = str(folder.path)
        self._controls = Controls()
        self._selecting = self._lost = False
        self._seen, self._heard_at = NOBODY, math.inf
        self._viewpoint = Viewpoint(room.eye)
        self._events: list[GestureEvent] = []
        self._gate = EventGate()
        self._replies: dict[int, Future[None]] = {}
        self._ids = count()
        self._supervisor = Supervisor(m.Settings(room, source, self._library))

    @property
    def active(self) -> frozenset[str]:
        """The gestures that may fire. Assign names, or None for all."""
        return frozenset(self.names) if self._controls.active is None else self._controls.active

    @active.setter
    def active(self, names: Iterable[str] | None) -> None:
        chosen = None if names is None else frozenset(map(fold, [names] if isinstance(names, str) else names))
        for name in sorted((chosen or set()) - set(self.names)):
            log.warning("cannot activate %s", self.describe_unknown(name))
        self._control(active=chosen)

    @property
    def muted(self) -> bool:
        return self._controls.muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._control(muted=bool(muted))

    @property
    def cooldown(self) -> float:
        """Seconds after a gesture in which no other is sent."""
        return self._controls.cooldown

    @cooldown.setter
    def cooldown(self, seconds: float) -> None:
        if not 0 <= seconds < math.inf:
            raise ValueError(f"cooldown must be 0 or more seconds, not {seconds}")
        self._control(cooldown=float(seconds))

    @property
    def push_to_gesture(self) -> bool:
        """Whether gestures count only between a select and its deselect."""
        return self._controls.push_to_gesture

    @push_to_gesture.setter
    def push_to_gesture(self, wanted: bool) -> None:
        self._control(push_to_gesture=bool(wanted))

    @property
    def worker_pid(self) -> int | None:
        return self._supervisor.pid

    def select(self, pressed: bool) -> None:
        """Presses or lets go of the one button."""
        if bool(pressed) != self._selecting:
            self._selecting, now = bool(pressed), time.monotonic()
            event = GestureEvent("select", "select", person=self._gate.operator, start=now, end=now)
            self._events.append(event if pressed else replace(event, kind="deselect", name="deselect"))
            self.ask(m.Select(self._selecting))

    def record(self, name: str | None, seconds: float = 3.0) -> Future[None]:
        """Adds the operator's next `seconds` to the library as a take, or with no name, as background."""
        if not 0 < seconds < (longest := LONGEST_BACKGROUND if name is None else LONGEST_TAKE):
            raise LibraryError(f"cannot record {seconds} seconds; the limit is {longest:.0f}")
        return self.ask(m.RecordTake(name if name is None else gesture_name(name), float(seconds)))

    def train(self, library: str | Path | None = None) -> Future[None]:
        """Trains the library again, or another, and swaps the model in. `cave-library-changed` follows."""
        return self.ask(m.Train(self._library if library is None else str(locate("libraries", library).absolute())))

    def inject(self, event: GestureEvent) -> None:
        self._events.append(event)

    def describe_unknown(self, name: str) -> str:
        nearest = nearest_name(name, self.names)
        return f"{name!r}, which the library lacks" + (f"; the nearest is {nearest!r}" if nearest else "")

    def ask(self, command: m.Command) -> Future[None]:
        reply, request = Future[None](), m.Request(next(self._ids), command)
        reply.set_running_or_notify_cancel()
        if self.error is None:
            self._replies[request.id] = reply
            self._supervisor.ask(request)
        else:
            reply.set_exception(CaveError(self.error))
        return reply

    def poll(self) -> Snapshot:
        now, reports = time.monotonic(), self._supervisor.reports
        for _ in range(len(reports)):
            self._hear(reports.popleft(), now)
        if now - self._heard_at > QUIET_SECONDS:
            self._lose("the sensor has gone quiet", now)
        events, self._events = self._events, []
        delivered = tuple(event for each in events for event in self._gate.let_through(each, self._controls))
        return Snapshot(
            now, self._viewpoint.at(now), self._seen.people, self._seen.operator, self._selecting, delivered
        )

    def close(self) -> None:
        self._supervisor.close()
        self._fail_replies("the cave was destroyed")
        self.error = self.error or "the cave was destroyed"

    def _control(self, **changes: object) -> None:
        self._controls = replace(self._controls, **changes)
        self.ask(m.SetControls(self._controls))

    def _hear(self, report: m.Report, now: float) -> None:
        match report:
            case m.Seen(seen_at, people, operator):
                self._seen, self._heard_at, self.started = report, now, True
                if self._lost:
                    self._lost = False
                    self._events.append(status("sensor-found", now))
                for head in (p.joints["head"] for p in people if p.id == operator and "head" in p.joints):
                    self._viewpoint.see(seen_at, head)
            case m.Recognised(events, near_miss):
                self._events += events
                self.near_miss = near_miss
            case m.Reply(number, error) if reply := self._replies.pop(number, None):
                reply.set_result(None) if error is None else reply.set_exception(CaveError(error))
            case m.Trained(library, names, on_request):
                if on_request or names != self.names:
                    self._events.append(status("library-changed", now))
                self._library, self.names = library, names
            case m.NoFrames(None):
                self._seen, self._heard_at, self.started, self.finished = NOBODY, math.inf, True, True
            case m.NoFrames(str(problem)):
                self.started = True
                self._lose(problem, now)
            case m.Stopped(reason):
                self._lose_worker(reason, now)
                self.ask(m.SetControls(self._controls))
                self.ask(m.Select(self._selecting))
            case m.Failed(error):
                self.error = error
                self._lose_worker(error, now)

    def _lose(self, reason: str, now: float) -> None:
        self._seen, self._heard_at = NOBODY, math.inf
        if not self._lost or self.error:
            log.warning("%s", reason)
        if not self._lost:
            self._lost = True
            self._events.append(status("sensor-lost", now))

    def _lose_worker(self, reason: str, now: float) -> None:
        self._lose(reason, now)
        self._fail_replies(reason)
        self._events.append(status("operator-left", now))

    def _fail_replies(self, reason: str) -> None:
        replies, self._replies = self._replies, {}
        for reply in replies.values():
            reply.set_exception(CaveError(reason))
