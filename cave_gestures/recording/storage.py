"""The .cgr file: a gzip stream of length-prefixed MessagePack records, a header and then one for each frame."""

import gzip
import logging
import math
import zlib
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
import numpy as np

from ..errors import RecordingError
from ..frames import Camera, Frame, Person, Wand
from .checks import MOST_PEOPLE, checked

log = logging.getLogger("cave_gestures")

SUFFIX = ".cgr"
KIND, VERSION = "cave-gestures recording", 1
LARGEST_RECORD = 32 * 2**20  # the largest depth image, and then some
LFS_POINTER = b"version https://git-lfs"
UNREADABLE = (OSError, EOFError, zlib.error, ValueError, RecursionError)  # what damaged records raise


class Mark(msgspec.Struct, frozen=True):
    """A gesture was performed between these seconds from a recording's first frame."""

    start: float
    end: float
    name: str


class Header(msgspec.Struct, frozen=True):
    """`placed` says that positions are in the coordinates of a room; `tracked_by`, what found the joints.

    `trim` is when a take's gesture begins and ends, in seconds from its first frame, if somebody has said so.
    """

    kind: str = KIND
    version: int = VERSION
    placed: bool = False
    tracked_by: str = ""
    performer: str = ""
    trim: tuple[float, float] | None = None
    marks: tuple[Mark, ...] = ()


class _Version(msgspec.Struct):
    kind: str
    version: int


class _Record(msgspec.Struct, omit_defaults=True):
    time: float
    people: Annotated[tuple[Person, ...], msgspec.Meta(max_length=MOST_PEOPLE)] | None = None
    camera: Camera | None = None
    width: int = 0
    depth: bytes | None = None  # little-endian uint16, row by row
    button: bool | None = None
    wands: tuple[Wand, ...] = ()


def write(file: BinaryIO, header: Header, frames: Iterable[Frame]) -> int:
    """Returns the number of frames. Each is flushed, so that a crash costs only the last."""
    count = 0
    with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as stream:

        def put(record: msgspec.Struct) -> None:
            packed = msgspec.msgpack.encode(record, enc_hook=lambda numpy_value: numpy_value.tolist())
            stream.write(len(packed).to_bytes(4, "little") + packed)
            stream.flush()

        put(header)
        for frame in checked(frames):
            record = _Record(frame.time, frame.people, frame.camera, button=frame.button, wands=frame.wands)
            if frame.depth is not None:
                record.width, record.depth = frame.depth.shape[1], frame.depth.astype("<u2").tobytes()
            put(record)
            count += 1
    return count


def records_of(path: Path, most_bytes: float = math.inf) -> Generator[bytes]:
    with gzip.open(path) as stream:
        while prefix := stream.read(4):
            if (size := int.from_bytes(prefix, "little")) > LARGEST_RECORD:
                raise ValueError(f"a record claims {size} bytes, and the limit is {LARGEST_RECORD}")
            if stream.tell() + size > most_bytes:
                raise RecordingError(f"it unpacks past the limit of {most_bytes / 2**30:g} GB")
            yield stream.read(size)


def read_header(path: Path) -> Header:
    try:
        packed = next(records_of(path), b"")
        found = msgspec.msgpack.decode(packed, type=_Version)
        if found.kind != KIND:
            raise ValueError(found.kind)
        header = msgspec.msgpack.decode(packed, type=Header) if found.version <= VERSION else None
    except EOFError as error:
        raise RecordingError(f"{path} was cut short before its first frame") from error
    except UNREADABLE as error:
        if isinstance(error, OSError) and error.strerror:
            raise RecordingError(f"cannot read {path}: {error.strerror}") from error
        raise RecordingError(f"{path} {_what_else(path)}") from error
    if header is None:
        raise RecordingError(f"{path} has format version {found.version}; upgrade cave-gestures to open it")
    return header


def _what_else(path: Path) -> str:
    with path.open("rb") as file:
        if (start := file.read(len(LFS_POINTER))) == LFS_POINTER:
            return "is a Git LFS pointer and not the recording itself; `git lfs pull` fetches that"
    return (
        "is not a recording; `cave-gestures import` converts other formats"
        if start
        else "is empty, and so not a recording"
    )


def _frame(record: _Record) -> Frame:
    depth = None
    if record.depth is not None:
        if not 0 < record.width <= len(record.depth) or len(record.depth) % (2 * record.width):
            raise ValueError(f"{len(record.depth)} bytes of depth are not whole rows of {record.width} pixels")
        depth = np.frombuffer(record.depth, "<u2").reshape(-1, record.width).copy()
    return Frame(record.time, depth, record.camera, record.people, record.button, record.wands)


def read_frames(path: Path, whole: bool, most_bytes: float = math.inf) -> Generator[Frame]:
    """A file that was cut short is read up to the cut, unless it must be `whole`."""
    decoder, count = msgspec.msgpack.Decoder(_Record), 0
    try:
        with closing(records_of(path, most_bytes)) as records:  # an error must not keep the file open
            for frame in checked(map(_frame, map(decoder.decode, islice(records, 1, None)))):
                yield frame
                count += 1
    except RecordingError as error:
        raise RecordingError(f"{path}: {error}") from error
    except UNREADABLE as error:
        if whole or not isinstance(error, EOFError):
            raise RecordingError(f"{path} is damaged after frame {count}: {error}") from error
        log.warning("%s was cut short; its first %d frames were read", path, count)
