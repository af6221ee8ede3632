"""A run's log: a .cgr recording of the joints, whose records also carry the messages that replay the run exactly."""

import gzip
import logging
import math
import threading
import time
from collections.abc import Generator, Iterator
from datetime import datetime
from pathlib import Path
from queue import SimpleQueue
from typing import IO, cast

from msgspec.structs import replace

from ...errors import RecordingError
from ...events import Controls, status
from ...frames import Person, Wand
from ...notices import Message
from ...pipes import send
from ...recording import storage
from ..delivery.filters import EventGate
from ..input.wands import UP, unreleased
from ..snapshot import Snapshot
from .clock import Tick
from .log_format import VERSION, Entry, Header, read_entries
from .messages import FrameState, Shared, Start, SyncMessage

log = logging.getLogger("cave_gestures")

LONGEST_ENTRY = 0.1  # seconds; a crash costs no more than this


class LogWriter:
    """In a folder, the file is named after the time. A thread writes it, so that a slow disk costs no frame."""

    def __init__(self, path: Path) -> None:
        self.path = path / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}{storage.SUFFIX}" if path.is_dir() else path
        try:
            self._file = self.path.open("xb")
        except FileExistsError as error:
            raise RecordingError(f"the log {self.path} exists; choose another name, or a folder") from error
        except OSError as error:
            raise RecordingError(f"cannot write the log {self.path}: {error.strerror}") from error
        self._messages: list[SyncMessage] = []
        self._people: tuple[Person, ...] = ()
        self._button, self._wands = False, tuple[Wand, ...]()
        self._time = self._written_at = -math.inf
        self._entries = SimpleQueue[Entry | None]()
        self._thread = threading.Thread(target=self._write, name="cave-log", daemon=True)
        self._thread.start()

    def put(self, message: SyncMessage) -> None:
        self._messages.append(message)
        if isinstance(message, FrameState):
            self._time = message.snapshot.time
            self._people = self._people if message.same_people else message.snapshot.people
            clicked, self._button = message.snapshot.selecting != self._button, message.snapshot.selecting
            moved, self._wands = message.snapshot.wands != self._wands, message.snapshot.wands
            if not message.same_people or clicked or moved or self._time - self._written_at > LONGEST_ENTRY:
                self._flush()

    def close(self) -> None:
        """A run that never drew a frame leaves no file."""
        if self._time > self._written_at:
            self._flush()
        self._entries.put(None)
        self._thread.join()
        if self._time == -math.inf:
            self.path.unlink(missing_ok=True)

    def _flush(self) -> None:
        if self._thread.is_alive():
            self._entries.put(Entry(self._time, self._people, self._messages, self._button, self._wands))
        self._messages, self._written_at = [], self._time

    def _write(self) -> None:
        try:
            with self._file, gzip.GzipFile("", "wb", compresslevel=1, fileobj=self._file) as zipped:
                send(stream := cast(IO[bytes], zipped), Header(log_version=VERSION))
                for entry in iter(self._entries.get, None):
                    send(stream, entry)
        except OSError as error:
            log.warning("the log %s ends here, and the scene goes on: %s", self.path, error.strerror)


def _rounded_off(messages: Iterator[SyncMessage]) -> Generator[SyncMessage]:
    """Adds a last frame in which the people have gone, and whatever they were holding is let go."""
    gate, last, state, down = EventGate(), None, None, set[str]()
    for message in messages:
        if isinstance(message, Start | FrameState):
            state = message.state or state
        if isinstance(message, FrameState):
            last, down = message.snapshot, unreleased(message.snapshot.wand_events, down)
            for event in last.events:
                gate.let_through(event, Controls())
        yield message
    if last and state:
        endings = *gate.shut(), *gate.let_through(status("operator-left", last.time), Controls())
        releases = tuple(f"{name}{UP}" for name in sorted(down))
        yield FrameState(
            Snapshot(last.time, last.eye, events=endings, wand_events=releases), state=replace(state, finished=True)
        )


class LogReader:
    """Unless it is `paced`, frames come as fast as they are asked for."""

    def __init__(self, path: Path, paced: bool = True) -> None:
        self._path, self._paced = path, paced
        self._due = -math.inf
        self._messages = _rounded_off(self._read())
        self._next = next(self._messages, None)
        if not isinstance(self._next, Start):
            raise RecordingError(f"the log {path} holds no frame")

    def take[Kind: Message](self, kind: type[Kind]) -> Kind | None:
        """The scene may have been edited since, to share fewer values or more."""
        while isinstance(self._next, Shared) and kind is not Shared:
            self._next = next(self._messages, None)
        if not isinstance(message := self._next, kind):
            return None
        self._next = next(self._messages, None)
        if self._paced:
            self._wait_for(message)
        return message

    def _wait_for(self, message: Message) -> None:
        if isinstance(message, Tick):
            now = time.monotonic()
            self._due = max(self._due + message.dt, now - LONGEST_ENTRY)
            time.sleep(max(self._due - now, 0))

    def close(self) -> None:
        self._messages.close()

    def _read(self) -> Iterator[SyncMessage]:
        path, stored, entries = self._path, read_entries(self._path), 0
        try:
            for entry in stored:
                yield from entry.messages
                entries += 1
        except storage.UNREADABLE as error:
            log.warning("%s is cut short or damaged after %d records, so the replay ends: %s", path, entries, error)
