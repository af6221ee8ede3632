"""Sorts out what has piled up while the scene was not drawing frames."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ..events import GestureEvent
from .gate import ENDINGS, key_of

STALE_SECONDS = 1.0  # a reaction that comes later no longer seems to answer the gesture


class Backlog:
    """Stale gestures are dropped, and so are presses and holds that have ended since. Endings and statuses pass."""

    def __init__(self) -> None:
        self._held: dict[object, GestureEvent] = {}

    def sift(self, events: Iterable[GestureEvent], age: float) -> Iterator[GestureEvent]:
        """Takes the events of one of the sensor's frames, which is that many seconds old."""
        if age <= STALE_SECONDS:
            held, self._held = self._held, {}
            yield from (*held.values(), *events)
            return
        for event in events:
            if event.kind in ("hold", "select"):
                self._held[ENDINGS[event.kind], key_of(event)] = event
            elif event.kind == "gesture":  # the scene may have heard its progress, under any of these hands
                hands = ("left", "right", "both") if event.hand == "both" else (event.hand, "both")
                yield from (replace(event, kind="cancel", hand=hand) for hand in hands)
            elif event.kind != "progress" and not self._held.pop((event.kind, key_of(event)), None):
                yield event

    def clear(self) -> None:
        """Forgets what is still held, because its ending will never be reported."""
        self._held = {}
