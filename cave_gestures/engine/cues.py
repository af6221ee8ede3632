"""All that a scene learns from outside, in order. A cluster sends these to its nodes, and a log stores them."""

from typing import Any, Protocol, TypeVar

import msgspec

from ..events import Controls, NearMiss
from ..worker.messages import Message
from .clock import Tick
from .snapshot import Snapshot
from .thrown import Thrown


class Standing(msgspec.Struct, frozen=True):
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
    standing: Standing


class Turn(Message, frozen=True, omit_defaults=True):
    """One frame. The people and the standing are left out while they stay the same."""

    snapshot: Snapshot
    same_people: bool = False
    standing: Standing | None = None
    thrown: tuple[Thrown, ...] = ()


class Shared(Message, frozen=True):
    packed: bytes


Cue = Start | Turn | Tick | Shared
Kind = TypeVar("Kind", bound=Message)


class Inlet(Protocol):
    def take(self, kind: type[Kind]) -> Kind | None:
        """None if it has no such cue to give."""


class Outlet(Protocol):
    def put(self, cue: Cue) -> None: ...


def _listed(value: Any) -> object:
    """NumPy's arrays and numbers, and Panda3D's vectors."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def pack(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_listed)
