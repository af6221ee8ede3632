"""Keeps the scene's events consistent, though the worker hears of a mute a moment late and may die at any time."""

from msgspec.structs import replace

from ..events import Controls, GestureEvent


class EventGate:
    """Every progress ends in a gesture or a cancel, and every operator who entered leaves, once."""

    def __init__(self) -> None:
        self.operator: int | None = None
        self._under_way: dict[tuple[str, str | None], GestureEvent] = {}

    def let_through(self, event: GestureEvent, controls: Controls) -> list[GestureEvent]:
        if event.kind == "status":
            return self._status(event)
        if event.kind in ("gesture", "progress") and not controls.allows(event.name):
            event = replace(event, kind="cancel")
        if event.kind == "cancel":
            return [event] if self._under_way.pop((event.name, event.hand), None) else []
        if event.kind == "progress":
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
        cancelled, self._under_way = [replace(each, kind="cancel") for each in self._under_way.values()], {}
        if event.name == "sensor-lost":
            return [*cancelled, event]
        left, self.operator = self.operator, None
        return cancelled if left is None else [*cancelled, replace(event, person=left)]
