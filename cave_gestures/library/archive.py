"""A library as one zip file. Its names never become paths: each take is read, checked and stored anew."""

import shutil
import zipfile
import zlib
from pathlib import Path
from typing import IO, Annotated, NamedTuple

import msgspec

from ..atomic import replacing
from ..errors import LibraryError, RecordingError
from ..gesture_types import GestureType
from ..recording import storage
from ..tuning import Tuning
from .folder import LibraryFolder
from .layout import NewTake, Version, check_recognisers, check_version
from .names import gesture_name
from .takes import Take

SUFFIX, CONTENTS = ".zip", "contents.json"
MOST_TAKES = 10_000
LARGEST_CONTENTS = 8 * 2**20  # bytes, which is room for that many takes with the longest names
LARGEST_TAKE = LARGEST_LIBRARY = 4 * 2**30  # a take unpacked, and the takes' files together


class _Listed(msgspec.Struct, omit_defaults=True):
    name: str | None
    type: GestureType
    file: str
    not_meant: bool = False


class _Contents(Version, omit_defaults=True):
    recognisers: dict[GestureType, str]
    takes: Annotated[list[_Listed], msgspec.Meta(max_length=MOST_TAKES)]
    tunings: dict[str, Tuning] = msgspec.field(default_factory=dict)


class Unpacked(NamedTuple):
    """Each take and counter-example has been checked, and is in a file of a scratch folder."""

    takes: list[NewTake]
    mistakes: list[NewTake]
    recognisers: dict[GestureType, str]
    tunings: dict[str, Tuning]
    version: int


def pack(folder: LibraryFolder, path: Path, damaged: set[Path]) -> int:
    """Returns the number of takes. It writes nothing that `unpack` would refuse."""
    gestures, settings = folder.gestures(), folder.settings()
    mistakes = [shelf.mistakes for shelf in gestures.values()]
    shelves = (*gestures.values(), folder.background, *mistakes)
    tunings = {name: shelf.tuning for name, shelf in gestures.items() if shelf.tuning != Tuning()}
    files = {file: shelf for shelf in shelves for file in shelf.takes().values() if file not in damaged}
    listed = [
        _Listed(shelf.name, shelf.type, file.relative_to(folder.path).as_posix(), shelf in mistakes)
        for file, shelf in files.items()
    ]
    contents = msgspec.json.format(
        msgspec.json.encode(_Contents(settings.version, settings.recognisers, listed, tunings))
    )
    try:
        _check_size(len(listed), len(contents), sum(file.stat().st_size for file in files))
        with replacing(path) as output, zipfile.ZipFile(output, "w", strict_timestamps=False) as archive:
            for file, each in zip(files, listed, strict=True):
                for _ in storage.records_of(file, LARGEST_TAKE):
                    pass
                archive.write(file, each.file)
            archive.writestr(CONTENTS, contents)
    except ValueError as error:
        raise LibraryError(f"{folder.path} is too large to be merged again ({error}); copy its folder") from error
    except OSError as error:
        raise LibraryError(f"cannot write {path}: {error.strerror}") from error
    return len(listed)


def _check_size(takes: int, contents: int, stored: int) -> None:
    if takes > MOST_TAKES or contents > LARGEST_CONTENTS or stored > LARGEST_LIBRARY:
        raise ValueError(f"it is past the limit of {MOST_TAKES} takes and {LARGEST_LIBRARY / 2**30:g} GB")


def unpack(path: Path, scratch: Path) -> Unpacked:
    try:
        _check_size(0, 0, path.stat().st_size - 2 * LARGEST_CONTENTS)
        with zipfile.ZipFile(path) as archive:
            _check_size(0, archive.getinfo(CONTENTS).file_size, 0)
            with _member(archive, CONTENTS) as member:
                text = member.read(LARGEST_CONTENTS)
            check_version(msgspec.json.decode(text, type=Version).version, path)
            contents = msgspec.json.decode(text, type=_Contents)
            _check_size(0, 0, sum(archive.getinfo(each.file).file_size for each in contents.takes))
            check_recognisers(contents.recognisers)
            checked = [(each, _checked(archive, each, scratch / str(n))) for n, each in enumerate(contents.takes)]
            takes, mistakes = ([new for each, new in checked if each.not_meant == kind] for kind in (False, True))
            tunings = {gesture_name(name): tuning for name, tuning in contents.tunings.items()}
            if strays := ({each.name for each in mistakes} | set(tunings)) - {each.name for each in takes if each.name}:
                raise ValueError(f"it has a counter-example or a tuning, and no take, for {strays.pop()!r}")
            return Unpacked(takes, mistakes, contents.recognisers, tunings, contents.version)
    except (KeyError, zipfile.BadZipFile) as error:
        raise LibraryError(f"{path} is not a whole exported library: {error.args[0]}") from error
    except (OSError, ValueError, EOFError, RuntimeError, OverflowError, zlib.error) as error:
        raise LibraryError(f"cannot merge {path}: {error}") from error


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is neither stored nor deflated")  # zipfile cannot bound the other methods
    return archive.open(name)


def _checked(archive: zipfile.ZipFile, listed: _Listed, file: Path) -> NewTake:
    name = None if listed.name is None else gesture_name(listed.name)
    with _member(archive, listed.file) as member, file.open("wb") as copy:
        shutil.copyfileobj(member, copy)
    try:
        Take.read(file, listed.type if name and not listed.not_meant else None, LARGEST_TAKE)
    except LibraryError as error:
        raise LibraryError(f"{listed.file}: {error}") from error
    except RecordingError as error:
        raise LibraryError(str(error).replace(str(file), listed.file)) from error
    return NewTake(name, listed.type, file)
