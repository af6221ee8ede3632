"""`cave.gestures`: a scene's wishes become commands, and what is sensed becomes one snapshot a frame."""

import logging
from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path

from msgspec.structs import replace
from panda3d.core import ConfigVariableString

from ..errors import CaveError, LibraryError
from ..events import Controls, GestureEvent, NearMiss, button, status
from ..frames import MOST_WANDS, Wand
from ..geometry import ray_toward
from ..gesture_types import TYPES, GestureType
from ..library.folder import LibraryFolder
from ..library.layout import BACKGROUND_SECONDS, LONGEST_BACKGROUND, LONGEST_TAKE, check_type
from ..library.location import describe_library, find_library
from ..library.names import gesture_name, performer_name
from ..notices import Notice, PlaybackReply, Recognised, StatusText, StudioMessage
from ..osc_out import OscSender
from ..tuning import Tuning
from ..worker import messages as m
from .backend.backend import Backend
from .backend.fake import ReplayBackend
from .backend.live import LiveBackend
from .controls import GestureControls
from .delivery.filters import STALE_SECONDS, EventGate, StaleFilter
from .input.wands import Wands
from .snapshot import Console, Snapshot
from .sync.futures import SceneFutures
from .sync.messages import ManagerState

log = logging.getLogger("cave_gestures")

ARMS_LENGTH = 0.5  # metres

KNOWN_TO_WORKER = frozenset({"grab", "wand"})  # presses that it finds in its own frames, and so times exactly


class GestureManager(GestureControls):
    """Nothing here waits for the worker. A command's `Future` is completed on the main thread, during a frame.

    `library` is None where the backend is a `ReplayBackend`, whose frames the manager is told to `follow`.
    """

    def __init__(self, backend: Backend, library: Path | None) -> None:
        self.backend, self.clock, self._library = backend, backend.now, library
        super().__init__(self._types())
        self.futures = SceneFutures()
        self.near_miss: NearMiss | None = None
        self.scores: dict[str, float] = {}
        self._studio_open = False
        self._pressed_by = frozenset[str]()
        self._events: list[GestureEvent] = []
        self._owed: list[GestureEvent] = []
        self._notices: list[Notice] = []
        self._gate, self._stale, self._wands = EventGate(), StaleFilter(), Wands()
        self._osc: OscSender | None = None
        self.send_osc(ConfigVariableString("cave-osc-out", "").value or None)

    @property
    def started(self) -> bool:
        """The worker has finished loading."""
        return self.backend.status.started

    @property
    def finished(self) -> bool:
        """A replay has reached its end."""
        return self.backend.status.finished

    @property
    def error(self) -> str | None:
        """Why the worker has stopped for good."""
        return self.backend.status.error

    @property
    def worker_pid(self) -> int | None:
        return self.backend.status.pid

    @property
    def library_in_use(self) -> str:
        """The library's name or folder, for people to read."""
        return describe_library(self._library) if self._library else "none"

    @property
    def state(self) -> ManagerState:
        return ManagerState(
            self.names, self.scores, self.near_miss, self.started, self.finished, self.error, self._controls
        )

    def follow(self, time: float, state: ManagerState | None) -> None:
        """In place of `poll`, where the snapshot comes from elsewhere. What was asked for here is dropped."""
        assert isinstance(self.backend, ReplayBackend)
        self.backend.follow(time, state)
        self._events, self._owed, self._notices = [], [], []
        self.futures.take_outcomes()
        if state:
            self.names, self.scores, self.near_miss = state.names, state.scores, state.near_miss
            self._controls = state.controls

    def select(self, pressed: bool) -> None:
        """Presses or lets go of the one button."""
        self.press("scene", bool(pressed))

    def record(
        self, name: str | None, seconds: float | None = None, type: str | None = None, performer: str = ""
    ) -> Future[None]:
        """Adds the operator's next movement as a take, or with no name, as background, and trains.

        A take starts and stops with the hands, unless `seconds` is given. The rest is as in `add_take`.
        """
        longest, seconds = (
            (LONGEST_TAKE, seconds) if name is not None else (LONGEST_BACKGROUND, seconds or BACKGROUND_SECONDS)
        )
        if seconds is not None and not 0 < seconds < longest:
            raise LibraryError(f"cannot record {seconds} seconds; the limit is {longest:.0f}")
        name = None if name is None else gesture_name(name)
        return self._scene_future(
            m.RecordTake(
                name,
                seconds and float(seconds),
                type=check_type(type) if type else None,
                performer=performer_name(performer),
            )
        )

    def train(self, library: str | Path | None = None) -> Future[None]:
        """Trains the library again, or another, and swaps the model in. `cave-library-changed` follows."""
        return self._scene_future(m.Train(None if library is None else str(find_library(library).absolute())))

    def not_meant(self) -> Future[None]:
        """Keeps the movement that was last sent as a counter-example of its gesture, and trains."""
        return self._scene_future(m.NotMeant())

    def meant(self, name: str | None = None) -> Future[None]:
        """Keeps the last movement as a take of that gesture, or with no name, the last near miss as one of its own."""
        return self._scene_future(m.Meant(None if name is None else gesture_name(name)))

    def undo_correction(self) -> Future[None]:
        return self._scene_future(m.UndoCorrection())

    def tune(self, name: str, sensitivity: float | None = None, hand: str | None = None) -> Future[None]:
        """Sets in the library how readily a gesture fires, from -1 to 1, or its hand: "right", "left" or "either"."""
        Tuning().changed(sensitivity, hand)
        return self._scene_future(m.Tune(gesture_name(name), None if sensitivity is None else float(sensitivity), hand))

    def give_to_studio(self, to_studio: bool) -> None:
        """The studio hears every gesture and the select button, and the scene none of them."""
        self._studio_open, now = to_studio, self.clock()
        if to_studio:
            self._owed += self._gate.shut()
        else:
            self._gate.reopen(now)
        self._events.append(status("studio-opened" if to_studio else "studio-closed", now))
        self._tell_controls()

    def inject(self, event: GestureEvent) -> None:
        self._events.append(event)
        if self._studio_open:
            self._notices.append(Recognised([event], self.near_miss, self.scores))

    def is_held(self, name: str) -> bool:
        return TYPES[self._types().get(name, "path")].held

    def send_osc(self, target: str | None) -> None:
        """Also sends the scene's events to "HOST:PORT", or with None, no longer."""
        before, self._osc = (
            self._osc,
            None if target is None or not isinstance(self.backend, LiveBackend) else OscSender(target),
        )
        if before:
            before.close()

    def send(self, command: m.Command) -> Future[None]:
        """Sends a command to the backend. While the studio is open, it is told of a failure in a snapshot."""

        def tell_studio(reply: Future[None]) -> None:
            if (error := reply.exception()) and str(error) != m.CANCELLED:
                self._notices.append(StatusText(str(error), problem=True))

        reply = self.backend.send(command)
        if self._studio_open and not isinstance(command, m.SetControls | m.Select | m.Steer | m.Perform):
            reply.add_done_callback(tell_studio)
        return reply

    def poll(self, console: Console, dragging: bool = False) -> Snapshot:
        """While `dragging`, the pointer runs along the line of sight, so that it lands under the mouse at any depth."""
        now = self.clock()
        for news in self.backend.poll(now):
            self._hear(news, now)
        seen = self.backend.seen
        if self.backend.status.started and (change := self._empty_room.see(now, bool(seen.people))):
            self._events.append(change)
        pointer, wands = seen.pointer, self._wands
        if wands.current:
            pointer = wands.pointer(
                pointer, next((each for each in seen.people if each.id == seen.operator), None), now
            )
        eye = self.backend.eye(now)
        if dragging and console.mouse and seen.operator is not None:
            pointer = ray_toward(eye, console.mouse, ARMS_LENGTH)
        if self._dwell.seconds or self._pressed_by:
            self.press("dwell", self._dwell.see(now, None if self._studio_open or self._silenced else pointer))
        events = self._deliver() if self._events or self._owed else ()
        notices, self._notices = tuple(self._notices), []
        return Snapshot(
            now,
            eye,
            seen.people,
            seen.operator,
            bool(self._pressed_by),
            events,
            pointer,
            console,
            notices,
            self.futures.take_outcomes(),
            wands.current,
            wands.take_events() if wands.events else (),
        )

    def close(self) -> None:
        self.futures.close()
        self.send_osc(None)

    def press(self, by: str, pressed: bool) -> None:
        """The button is down while anything presses it."""
        if (by in (before := self._pressed_by)) == pressed:
            return
        self._pressed_by = before | {by} if pressed else before - {by}
        if bool(self._pressed_by) != bool(before):
            self.inject(button(pressed, self.clock(), self._gate.operator))
        if by not in KNOWN_TO_WORKER:
            self._tell_button()

    def _deliver(self) -> tuple[GestureEvent, ...]:
        passed = (event for each in self._events for event in self._gate.let_through(each, self.in_force))
        events = (*self._owed, *passed)
        self._events, self._owed = [], []
        if self._osc:
            for event in events:
                self._osc.send(event)
        return events

    def _types(self) -> dict[str, GestureType]:
        shelves = LibraryFolder(self._library, create=False).gestures() if self._library else {}
        return {name: shelf.type for name, shelf in shelves.items()} | dict(self.backend.pretended)

    def _scene_future(self, command: m.Command) -> Future[None]:
        if self.error is None:
            return self.futures.make(self.backend.send(command))
        (refusal := Future[None]()).set_exception(CaveError(self.error))
        return refusal

    def _tell_button(self) -> None:
        self.send(m.Select(bool(self._pressed_by - KNOWN_TO_WORKER)))

    def _tell_controls(self) -> None:
        self.send(m.SetControls(Controls() if self._studio_open else self.in_force))

    def _pass_on(self, events: Iterable[GestureEvent]) -> None:
        for event in events:
            if event.kind in ("select", "deselect"):
                self.press("grab", event.kind == "select")
            else:
                self._events.append(event)

    def _hear(self, news: m.Report | GestureEvent, now: float) -> None:
        updates, wands, is_fresh = self.backend.updates, tuple[Wand, ...](), True
        for name, seen in zip(("wand", "second wand"), updates, strict=False):
            fresh = now - seen.time <= STALE_SECONDS
            if fresh or not seen.button:
                self.press(name, seen.button)
            if seen.wands:
                wands, is_fresh = wands + seen.wands, is_fresh and fresh
        if wands or self._wands.current:
            self._wands.see(wands[:MOST_WANDS], now, is_fresh, not self._studio_open)
        match news:
            case m.TrackingUpdate():
                if self._stale.holds and news is updates[0]:  # and not the head tracker's
                    self._pass_on(self._stale.sift((), now - news.time))
            case GestureEvent(name=name):
                if name == "sensor-lost":
                    self._stale.clear()
                    self.press("grab", False)
                self._events.append(news)
            case Recognised():
                self._pass_on(events := list(self._stale.sift(news.events, now - news.time)))
                self.near_miss, self.scores = news.near_miss, news.scores
                if self._studio_open:  # without the grab's own select, which `press` has passed on
                    self._notices.append(replace(news, events=[each for each in events if each.kind != "select"]))
            case StudioMessage() if self._studio_open or isinstance(news, PlaybackReply):
                self._notices.append(news)
            case StatusText(text):
                log.warning("%s", text)
            case m.Trained(library, names, on_request):
                if on_request or names != self.names:
                    self._events.append(status("library-changed", now))
                self.names, self._library = names, Path(library)
            case m.Moved(warning):
                log.warning("%s", warning)
                self._events.append(status("sensor-moved", now))
            case m.Stopped() | m.Failed():
                self._events.append(status("operator-left", now))
                self._tell_controls()
                self._tell_button()
