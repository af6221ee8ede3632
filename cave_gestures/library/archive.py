"""A library as one zip file. Nothing is ever extracted from one: its takes are read, checked and stored anew."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path
from typing import IO, Annotated, NamedTuple

import msgspec

from ..atomic import replacing
from ..errors import LibraryError
from ..events import GestureType
from .folder import VERSION, LibraryFolder, Version, check_recognisers, check_version
from .names import gesture_name

SUFFIX, CONTENTS = ".zip", "contents.json"
MOST_TAKES = 10_000
LARGEST_CONTENTS, LARGEST_TAKE, LARGEST_LIBRARY = 4 * 2**20, 128 * 2**20, 512 * 2**20  # bytes, unpacked


class _Listed(msgspec.Struct):
    name: str | None
    type: GestureType
    file: str


class _Contents(Version):
    recognisers: dict[GestureType, str]
    takes: Annotated[list[_Listed], msgspec.Meta(max_length=MOST_TAKES)]


class Packed(NamedTuple):
    name: str | None
    type: GestureType
    file: str
    recording: bytes


def pack(folder: LibraryFolder, path: Path, damaged: set[Path]) -> int:
    """Returns the number of takes."""
    listed: list[_Listed] = []
    try:
        with replacing(path) as output, zipfile.ZipFile(output, "w") as archive:
            for shelf in (*folder.gestures().values(), folder.background):
                for file in (file for file in shelf.takes().values() if file not in damaged):
                    listed.append(_Listed(shelf.name, shelf.type, file.relative_to(folder.path).as_posix()))
                    archive.writestr(listed[-1].file, file.read_bytes())
            if len(listed) > MOST_TAKES or output.tell() > LARGEST_LIBRARY:
                raise LibraryError(f"{folder.path} is too large to be merged again; copy its folder instead")
            contents = _Contents(VERSION, folder.settings().recognisers, listed)
            archive.writestr(CONTENTS, msgspec.json.format(msgspec.json.encode(contents)))
    except OSError as error:
        raise LibraryError(f"cannot write {path}: {error.strerror}") from error
    return len(listed)


def unpack(path: Path) -> tuple[list[Packed], dict[GestureType, str]]:
    """The takes and the choice of recognisers."""
    try:
        if path.stat().st_size > LARGEST_LIBRARY:
            raise ValueError(f"it is past the limit of {LARGEST_LIBRARY // 2**20} MB")
        with zipfile.ZipFile(path) as archive:
            text = _member(archive, CONTENTS, LARGEST_CONTENTS)
            check_version(msgspec.json.decode(text, type=Version).version, path)
            contents, room, takes = msgspec.json.decode(text, type=_Contents), LARGEST_LIBRARY, []
            for each in contents.takes:
                recording = _member(archive, each.file, min(room, LARGEST_TAKE))
                with gzip.open(io.BytesIO(recording)) as inner:  # a take is compressed in its own right
                    room -= max(len(_at_most(inner, min(room, LARGEST_TAKE), each.file)), len(recording))
                name = None if each.name is None else gesture_name(each.name)
                takes.append(Packed(name, each.type, each.file, recording))
            check_recognisers(contents.recognisers)
            return takes, contents.recognisers
    except LibraryError:
        raise
    except (KeyError, zipfile.BadZipFile) as error:
        raise LibraryError(f"{path} is not a whole exported library: {error.args[0]}") from error
    except (OSError, ValueError, EOFError, RuntimeError, OverflowError, zlib.error) as error:
        raise LibraryError(f"cannot merge {path}: {error}") from error


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is neither stored nor deflated")  # zipfile cannot bound the other methods
    with archive.open(name) as member:
        return _at_most(member, limit, name)


def _at_most(stream: IO[bytes] | gzip.GzipFile, limit: int, name: str) -> bytes:
    if len(data := stream.read(limit + 1)) > limit:
        take, library = LARGEST_TAKE // 2**20, LARGEST_LIBRARY // 2**20
        raise ValueError(f"{name} unpacks past the limit: {take} MB a take, and {library} MB in all")
    return data
