"""Lets a Panda3D coroutine wait for a gesture."""

import math
from collections.abc import Generator, Iterable
from types import coroutine

from direct.showbase.DirectObject import DirectObject
from direct.task.TaskManagerGlobal import taskMgr

from ...errors import CaveError
from ...events import GestureEvent
from ...library.names import fold
from ..snapshot import Snapshot
from .dispatch import NAMED_KINDS


def engine_names(wanted: Iterable[str], gestures: tuple[str, ...]) -> set[str]:
    """A gesture's bare name stands for its completion, or for a posture, its hold."""
    names = set()
    for name in map(fold, wanted):
        if name not in gestures and name in ("select", "deselect"):
            names.add(f"cave-{name}")
        elif name not in gestures and name.partition("-")[0] in (*NAMED_KINDS, "cave"):
            names.add(name)
        else:
            names |= {f"gesture-{name}", f"hold-{name}"}
    return names or {"gesture"}


@coroutine
def _next_frame() -> Generator[None]:
    """Not an AsyncFuture: Panda3D cannot remove a task that is waiting for one."""
    yield


class Awaiting:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._closed = snapshot, False
        self._unheard: dict[int, tuple[GestureEvent, ...]] = {}

    async def wait_for(self, names: set[str], timeout: float | None) -> GestureEvent | None:
        """A task that waits again at once also hears what came later in the same frame, such as a quick release."""
        task, deadline = taskMgr.getCurrentTask(), self._snapshot.time + (math.inf if timeout is None else timeout)
        if task is None:
            raise CaveError("wait_for() must be awaited in a Panda3D task; start the coroutine with taskMgr.add()")
        events = self._unheard.get(task.id, ())
        heard = [event for event in events if names.intersection(event.engine_names)]
        listener = DirectObject()  # so that the studio, and the check for misspelt names, know what is awaited
        for name in names:
            listener.accept(name, heard.append)
        try:
            while not heard and self._snapshot.time < deadline:
                if self._closed:
                    listener.ignore_all()
                    task.remove()
                await _next_frame()
                events = self._snapshot.events
        finally:
            listener.ignore_all()
        event = heard[0] if heard else None
        self._unheard[task.id] = next((events[n + 1 :] for n, each in enumerate(events) if each is event), ())
        return event

    def begin_frame(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._unheard.clear()

    def close(self) -> None:
        """Ends each task that is still waiting."""
        self._closed = True
