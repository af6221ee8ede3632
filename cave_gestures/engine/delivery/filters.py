"""Keeps a scene's events consistent, though the worker may be late or die and the scene may stall."""

import math
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ...events import Controls, GestureEvent, Kind

Key = tuple[int | None, str, str | None]  # a person, a name and a hand
ENDINGS: dict[Kind, Kind] = {"progress": "cancel", "hold": "release", "select": "deselect"}


def key_of(event: GestureEvent) -> Key:
    """What a beginning and its ending have in common."""
    return (None, "", None) if event.kind in ("select", "deselect") else (event.person, event.name, event.hand)


class EventGate:
    """Every progress, hold, select and operator that the scene has heard of comes to an end, once."""

    def __init__(self) -> None:
        self.operator: int | None = None
        self._open: dict[Kind, dict[Key, GestureEvent]] = {ending: {} for ending in ENDINGS.values()}
        self._shut = False
        self._stale_before = -math.inf

    def shut(self) -> list[GestureEvent]:
        """From now on only statuses pass. It returns the endings that the scene is owed."""
        self._shut = True
        return self._end(ENDINGS.values())

    def reopen(self, time: float) -> None:
        """What began before `time` was not meant for the scene."""
        self._shut, self._stale_before = False, time

    def let_through(self, event: GestureEvent, controls: Controls) -> list[GestureEvent]:
        if event.kind == "status":
            return self._status(event)
        is_button = event.kind in ("select", "deselect")
        key = key_of(event)
        if event.kind in self._open:
            return [event] if self._open[event.kind].pop(key, None) else []
        if self._shut or not (is_button or (event.start >= self._stale_before and controls.allows(event.name))):
            ending = self._open["cancel"].pop(key, None) if event.kind != "hold" else None
            return [replace(event, kind="cancel")] if ending else []
        if event.kind == "gesture":
            for hand in ("left", "right", "both") if event.hand == "both" else (event.hand, "both"):
                self._open["cancel"].pop((event.person, event.name, hand), None)
        else:
            self._open[ENDINGS[event.kind]][key] = event
        return [event]

    def _status(self, event: GestureEvent) -> list[GestureEvent]:
        if event.name == "operator-entered":
            self.operator = event.person
        elif event.name == "sensor-lost":
            self._stale_before = event.start
            return [*self._end(("cancel", "release")), event]
        elif event.name == "operator-left":
            left, self.operator = self.operator, None
            return [] if left is None else [*self._end(("cancel", "release"), left), replace(event, person=left)]
        return [event]

    def _end(self, kinds: Iterable[Kind], person: int | None = None) -> list[GestureEvent]:
        ended = [(kind, key) for kind in kinds for key in self._open[kind] if person in (None, key[0])]
        return [replace(self._open[kind].pop(key), kind=kind, name=key[1] or kind) for kind, key in ended]


STALE_SECONDS = 1.0  # a reaction that comes later no longer seems to answer the gesture


class StaleFilter:
    """Stale gestures are dropped, and so are presses and holds that have ended since. Endings and statuses pass."""

    def __init__(self) -> None:
        self.holds: dict[object, GestureEvent] = {}

    def sift(self, events: Iterable[GestureEvent], age: float) -> Iterator[GestureEvent]:
        """Takes the events of one of the sensor's frames, which is that many seconds old."""
        if age <= STALE_SECONDS:
            held, self.holds = self.holds, {}
            yield from (*held.values(), *events)
            return
        for event in events:
            if event.kind in ("hold", "select"):
                self.holds[ENDINGS[event.kind], key_of(event)] = event
            elif event.kind == "gesture":  # the scene may have heard its progress, under any of these hands
                hands = ("left", "right", "both") if event.hand == "both" else (event.hand, "both")
                yield from (replace(event, kind="cancel", hand=hand) for hand in hands)
            elif event.kind != "progress" and not self.holds.pop((event.kind, key_of(event)), None):
                yield event

    def clear(self) -> None:
        """Forgets what is still held, because its ending will never be reported."""
        self.holds = {}
