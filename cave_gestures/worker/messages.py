"""What the render process and the worker say to each other: length-prefixed MessagePack over pipes."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec

from ..events import Controls, GestureEvent, Hand, NearMiss
from ..frames import Person
from ..room import Room
from ..sources.simulator.actor import Steering


class Message(msgspec.Struct, frozen=True, tag=True):
    pass


class Settings(Message, frozen=True):
    """The first thing that a worker reads."""

    room: Room
    source: str
    library: str


class SetControls(Message, frozen=True):
    controls: Controls


class Select(Message, frozen=True):
    pressed: bool


class Steer(Message, frozen=True):
    steering: Steering


class Perform(Message, frozen=True):
    name: str
    hand: Hand


class RecordTake(Message, frozen=True):
    """Stores the next `seconds` of the operator as a take, or with no name, as background."""

    name: str | None
    seconds: float


class Train(Message, frozen=True):
    """Trains this library and swaps its model in."""

    library: str


Command = SetControls | Select | Steer | Perform | RecordTake | Train


class Request(Message, frozen=True):
    id: int
    command: Command


class Reply(Message, frozen=True):
    id: int
    error: str | None = None


class Seen(Message, frozen=True):
    time: float
    people: tuple[Person, ...]
    operator: int | None


class Recognised(Message, frozen=True):
    events: list[GestureEvent]
    near_miss: NearMiss | None


class Trained(Message, frozen=True):
    library: str
    names: tuple[str, ...]
    on_request: bool  # and not because a worker has started


class NoFrames(Message, frozen=True):
    """Sent in place of frames, to show that the worker is alive. With no `problem`, a replay has ended."""

    problem: str | None


class Failed(Message, frozen=True):
    """Starting again would not help."""

    error: str


class Stopped(Message, frozen=True):
    """From the supervisor: the worker is gone, with whatever it had under way."""

    reason: str


Report = Reply | Seen | Recognised | Trained | NoFrames | Failed | Stopped


def send(pipe: IO[bytes], message: Message) -> None:
    packed = msgspec.msgpack.encode(message)
    pipe.write(len(packed).to_bytes(4, "little") + packed)
    pipe.flush()


def receive(pipe: IO[bytes], kind: Any) -> Iterator[Any]:
    """Until the other end closes or dies."""
    decoder = msgspec.msgpack.Decoder(kind)
    while len(prefix := pipe.read(4)) == 4:
        size = int.from_bytes(prefix, "little")
        if len(packed := pipe.read(size)) < size:
            return
        yield decoder.decode(packed)
