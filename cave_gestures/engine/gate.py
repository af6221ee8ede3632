"""Keeps the scene's events consistent, though the worker hears of a mute a moment late and may die at any time."""

import math

from msgspec.structs import replace

from ..events import Controls, GestureEvent


class EventGate:
    """A progress ends in a gesture or a cancel, a select in a deselect, and an operator's entry in their leaving."""

    def __init__(self) -> None:
        self.operator: int | None = None
        self._under_way: dict[tuple[str, str | None], GestureEvent] = {}
        self._select: GestureEvent | None = None
        self._open_since = -math.inf

    def shut(self) -> list[GestureEvent]:
        """From now on only statuses pass. It returns the endings that the scene is owed."""
        self._open_since = math.inf
        return self._cancel_all() + self._deselect()

    def reopen(self, time: float) -> None:
        """What began before `time` was not meant for the scene."""
        self._open_since = time

    def let_through(self, event: GestureEvent, controls: Controls) -> list[GestureEvent]:
        if event.kind == "status":
            return self._status(event)
        if event.kind == "deselect":
            return [event] if self._deselect() else []
        if event.kind in ("gesture", "progress") and (
            event.start < self._open_since or not controls.allows(event.name)
        ):
            event = replace(event, kind="cancel")
        if event.kind == "cancel":
            return [event] if self._under_way.pop((event.name, event.hand), None) else []
        if event.kind == "select":
            if self._open_since == math.inf:
                return []
            self._select = event
        elif event.kind == "progress":
            self._under_way[event.name, event.hand] = event
        elif event.kind == "gesture":
            for hand in ("left", "right", "both") if event.hand == "both" else (event.hand, "both"):
                self._under_way.pop((event.name, hand), None)
        return [event]

    def _status(self, event: GestureEvent) -> list[GestureEvent]:
        if event.name == "operator-entered":
            self.operator = event.person
        if event.name not in ("operator-left", "sensor-lost"):
            return [event]
        cancelled = self._cancel_all()
        if event.name == "sensor-lost":
            return [*cancelled, event]
        left, self.operator = self.operator, None
        return cancelled if left is None else [*cancelled, replace(event, person=left)]

    def _cancel_all(self) -> list[GestureEvent]:
        under_way, self._under_way = self._under_way, {}
        return [replace(each, kind="cancel") for each in under_way.values()]

    def _deselect(self) -> list[GestureEvent]:
        select, self._select = self._select, None
        return [replace(select, kind="deselect", name="deselect")] if select else []
