"""Makes up the events of a gesture, a posture, a grab or a click, as the recogniser would have sent them."""

from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

import msgspec
from msgspec.structs import replace

from ...errors import CaveError, LibraryError
from ...events import GRAB, GestureEvent, Hand
from ...geometry import Point
from ...library.names import fold
from ..manager import GestureManager
from ..snapshot import Snapshot
from ..sync.messages import pack

SELECT = "select"
DETAILS = ("score", "position", "direction", "size", "speed", "path")


def _place(snapshot: Snapshot, hand: Hand) -> Point:
    joints = snapshot.operator.joints if snapshot.operator else {}
    sides = ("left", "right") if hand == "both" else (hand,)
    places = [joints[f"{side}_hand"] for side in sides if f"{side}_hand" in joints] or [(0.0, 0.0, 0.0)]
    x, y, z = (sum(axis) / len(places) for axis in zip(*places, strict=True))
    return x, y, z


def _detailed(event: GestureEvent, details: Mapping[str, Any]) -> GestureEvent:
    for unknown in details.keys() - DETAILS:
        raise CaveError(f"an injected event has no {unknown!r}; it takes {', '.join(DETAILS)}")
    try:
        return msgspec.msgpack.decode(pack(replace(event, **details)), type=GestureEvent)
    except (TypeError, ValueError) as error:
        raise CaveError(f"cannot inject {event.name!r}: {error}") from error


class _Held(NamedTuple):
    hold: GestureEvent | None  # the button alone has none
    until: float


class Injection:
    def __init__(self, manager: GestureManager) -> None:
        self._manager = manager
        self._held: dict[tuple[str, Hand], _Held] = {}

    def inject(self, snapshot: Snapshot, name: str, hand: Hand, seconds: float, details: Mapping[str, Any]) -> None:
        manager, name, now = self._manager, fold(name), self._manager.clock()
        if hand not in get_args(Hand):
            raise CaveError(f"hand must be left, right or both, not {hand!r}")
        if not seconds >= 0:
            raise CaveError(f"cannot hold {name!r} for {seconds} seconds")
        built_in = name not in manager.names
        if built_in and name not in (GRAB, SELECT):
            raise LibraryError(f"cannot inject {manager.describe_unknown(name)}")
        place = _place(snapshot, hand)
        event = GestureEvent("gesture", name, 1.0, snapshot.operator_id, hand, now, now, place, path=(place,))
        if not built_in and not manager.is_held(name):
            manager.inject(_detailed(replace(event, direction=(0.0, 0.0, 0.0)), details))
        elif hand == "both" and name != SELECT:  # each hand holds a shape of its own
            for each in ("left", "right"):
                self.inject(snapshot, name, each, seconds, details)
        else:
            hold = None if built_in and name == SELECT else _detailed(replace(event, kind="hold"), details)
            self.release(snapshot, name, hand)
            self._held[name, hand] = _Held(hold, now + seconds)
            if hold:
                manager.inject(hold)
            if hold is None or (name == GRAB and manager.in_force.grab_selects and not manager.in_force.muted):
                manager.press(f"injected {name} {hand}", True)

    def release(self, snapshot: Snapshot, name: str, hand: Hand | None) -> None:
        for key in [key for key in self._held if key[0] == fold(name) and hand in (None, "both", key[1])]:
            if hold := self._held.pop(key).hold:
                place, now = _place(snapshot, key[1]), self._manager.clock()
                self._manager.inject(replace(hold, kind="release", end=now, position=place, path=(*hold.path, place)))
            self._manager.press(f"injected {key[0]} {key[1]}", False)

    def update(self, snapshot: Snapshot) -> None:
        """Between the making of a snapshot and its handlers, so that a scene sees every hold for a frame at least."""
        for (name, hand), held in tuple(self._held.items()):
            if snapshot.time >= held.until:
                self.release(snapshot, name, hand)
