"""The records of a run log, and the upgrade of those that earlier releases wrote."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from ...errors import RecordingError
from ...frames import Person, Wand
from ...recording import storage
from .messages import SyncMessage

VERSION = 2
# What version 1 called things.
_KEYS = {"cues": "messages", "standing": "state", "thrown": "input_events"}
_TAGS = {"Turn": "FrameState", "Shown": "PlaybackReply", "Told": "StatusText"}


class Header(storage.Header, frozen=True):
    placed: bool = True
    log_version: object = None


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """To a reader of recordings it is a frame. One is written whenever the people, button or wands change."""

    time: float
    people: tuple[Person, ...]
    messages: list[SyncMessage]
    button: bool
    wands: tuple[Wand, ...] = ()


def read_entries(path: Path) -> Iterator[Entry]:
    """Checks the header at once. A damaged entry raises one of `storage.UNREADABLE` when it is reached."""
    storage.read_header(path)
    records = storage.records_of(path)
    version = msgspec.msgpack.decode(next(records), type=Header).log_version  # the header has just been read whole
    if version is None:
        raise RecordingError(f"{path} is a recording and not the log of a run; give it as the source")
    if version not in (1, VERSION):
        raise RecordingError(f"{path} has log version {version!r}; upgrade cave-gestures to replay it")
    return map(msgspec.msgpack.Decoder(Entry).decode, records if version == VERSION else map(_upgraded, records))


def _upgraded(record: bytes) -> bytes:
    try:
        entry = renamed(msgspec.msgpack.decode(record))
        entry.setdefault("button", False)
        entry["messages"] = list(map(renamed, entry["messages"]))
        for snapshot in (message["snapshot"] for message in entry["messages"] if "snapshot" in message):
            snapshot["notices"] = list(map(renamed, snapshot.get("notices", ())))
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"a record is malformed: {error}") from error
    return msgspec.msgpack.encode(entry)


def renamed(fields: dict[str, Any]) -> dict[str, Any]:
    """A map from version 1, with today's keys and tag."""
    return {
        _KEYS.get(key, key): _TAGS.get(value, value) if key == "message" else value for key, value in fields.items()
    }
