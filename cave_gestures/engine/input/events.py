"""The events that keys and buttons throw in a frame, as data that can be thrown again elsewhere."""

from collections.abc import Iterable, Iterator
from typing import Any

from panda3d.core import AsyncTask, Event, EventParameter, EventQueue

BEFORE_INPUT = -52  # a task's sort
Value = int | float | str
InputEvent = tuple[str, tuple[Value, ...]]

QUEUE = EventQueue.get_global_event_queue()


def _drain() -> Iterator[Event]:
    while not QUEUE.is_queue_empty():
        yield QUEUE.dequeue_event()


def _plain(parameter: EventParameter) -> Value | None:
    for kind in ("int", "double", "string", "wstring"):
        if getattr(parameter, f"is_{kind}")():
            value: Value = getattr(parameter, f"get_{kind}_value")()
            return value
    return None


def throw(name: str, values: tuple[Value, ...]) -> None:
    event = Event(name)
    for value in values:
        event.add_parameter(EventParameter(value))
    QUEUE.queue_event(event)


class InputTap:
    """Panda3D has one queue for every event, so what is in it before the input is read is put aside."""

    def __init__(self, base: Any) -> None:
        self._aside: list[Event] = []
        self._task = base.taskMgr.add(self._put_aside, "cave-input-tap", sort=BEFORE_INPUT)

    def take(self) -> tuple[InputEvent, ...]:
        """An event that carries an object, as DirectGUI's do, means nothing elsewhere and stays here."""
        taken = []
        for event in _drain():
            values = tuple(value for value in map(_plain, event.parameters) if value is not None)
            if len(values) == len(event.parameters):
                taken.append((event.name, values))
            else:
                self._aside.append(event)
        return tuple(taken)

    def give(self, input_events: Iterable[InputEvent]) -> None:
        for event in self._aside:
            QUEUE.queue_event(event)
        self._aside.clear()
        for name, values in input_events:
            throw(name, values)

    def close(self) -> None:
        self._task.remove()
        self.give(())

    def _put_aside(self, _: object) -> int:
        self._aside += _drain()
        return AsyncTask.DS_cont
