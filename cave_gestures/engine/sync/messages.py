"""All that a scene learns from outside, in order. A cluster sends these messages, and a run log stores them."""

from typing import Any, Protocol

import msgspec

from ...events import Controls, NearMiss
from ...notices import Message
from ..input.events import InputEvent
from ..snapshot import Snapshot
from .clock import Tick


class ManagerState(msgspec.Struct, frozen=True):
    """What `cave.gestures` shows a scene."""

    names: tuple[str, ...]
    scores: dict[str, float]
    near_miss: NearMiss | None
    started: bool
    finished: bool
    error: str | None
    controls: Controls


class Start(Message, frozen=True):
    """`random_state` is that of Python's `random` module, and `time` is on the frames' clock."""

    seed: int
    random_state: tuple[int, tuple[int, ...], float | None]
    tick: Tick
    time: float
    state: ManagerState


class FrameState(Message, frozen=True, omit_defaults=True):
    """One frame. The people and the state are left out while they stay the same."""

    snapshot: Snapshot
    same_people: bool = False
    state: ManagerState | None = None
    input_events: tuple[InputEvent, ...] = ()


class Shared(Message, frozen=True):
    """A value that the first node gives to all."""

    packed: bytes


SyncMessage = Start | FrameState | Tick | Shared


class Receiver(Protocol):
    def take[Kind: Message](self, kind: type[Kind]) -> Kind | None:
        """Returns the next message if it is of that kind, and otherwise None."""


class Sender(Protocol):
    def put(self, message: SyncMessage) -> None: ...


def _listed(value: Any) -> object:
    """NumPy's arrays and numbers, and Panda3D's vectors."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def pack(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_listed)
