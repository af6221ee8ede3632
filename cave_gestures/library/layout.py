"""The files and folders of a library, and the limits on what it stores."""

import os
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..atomic import patiently
from ..errors import LibraryError, PluginError
from ..gesture_types import TYPES, GestureType
from ..plugins import classifiers
from ..recording.storage import SUFFIX
from ..tuning import Tuning

FIRST_VERSION, VERSION = 1, 2  # a library keeps the first until it has a pose, a tuning, a trim or a counter-example
LONGEST_TAKE, LONGEST_BACKGROUND = 60.0, 3600.0  # seconds
BACKGROUND_SECONDS = 20.0  # that are recorded, unless the user says
SETTINGS, DESCRIPTION, DELETED, MISTAKES = "library.json", "gesture.json", "deleted", "not-meant"
LOCK_SECONDS = 30


class Version(msgspec.Struct):
    version: int


class LibrarySettings(Version, omit_defaults=True, forbid_unknown_fields=True):
    locked: bool = False
    recognisers: dict[GestureType, str] = {}


class Description(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    type: GestureType
    deleted: bool = False
    tuning: Tuning = Tuning()


class Shelf(NamedTuple):
    """The takes of one gesture, or with no name, of the background."""

    name: str | None
    type: GestureType
    folder: Path
    tuning: Tuning = Tuning()

    @property
    def mistakes(self) -> Shelf:
        """Its counter-examples."""
        return self._replace(folder=self.folder / MISTAKES)

    @property
    def teaches(self) -> GestureType | None:
        return self.type if self.name else None

    def takes(self, deleted: bool = False) -> dict[int, Path]:
        """Returns each take's file by its number. Of two files with one number, the one with the usual name counts."""
        files = (self.folder / DELETED if deleted else self.folder).glob(f"*{SUFFIX}")
        numbered = [(int(file.stem), file) for file in files if file.stem.isdecimal()]
        return dict(sorted(numbered, key=lambda each: (each[0], each[1].name == file_name(each[0]), each[1])))

    def next_number(self) -> int:
        """Numbers are never used twice."""
        names = chain.from_iterable(map(os.listdir, filter(Path.is_dir, (self.folder, self.folder / DELETED))))
        return 1 + max((int(stem) for name in names if (stem := name.removesuffix(SUFFIX)).isdecimal()), default=0)

    def take(self, number: int, deleted: bool = False) -> Path:
        if number not in (takes := self.takes(deleted)):
            owner, kind = repr(self.name) if self.name else "the background", "deleted take" if deleted else "take"
            raise LibraryError(f"{owner} has no {kind} {number}; it has {', '.join(map(str, takes)) or 'none'}")
        return takes[number]


class NewTake(NamedTuple):
    """`recording` is a whole .cgr file, or where one is."""

    name: str | None
    type: GestureType
    recording: bytes | Path


class Place(NamedTuple):
    """Where a take is stored, and whether it has only just been."""

    name: str | None
    number: int
    is_new: bool = False


def file_name(number: int) -> str:
    return f"{number:04}{SUFFIX}"


def read_json[Stored](path: Path, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(patiently(lambda: path.read_text(encoding="utf-8-sig")), type=kind)
    except (OSError, ValueError, RecursionError, LibraryError) as error:
        raise LibraryError(f"cannot read {path}: {error}") from error


def check_version(found: int, path: Path) -> None:
    if found > VERSION:
        raise LibraryError(f"{path} has format version {found}; upgrade cave-gestures to open it")


def check_type(type: str) -> GestureType:
    for known in TYPES:
        if known == type.lower():
            return known
    raise LibraryError(f"a gesture's type is one of {', '.join(TYPES)}, not {type!r}")


def check_recognisers(chosen: Mapping[GestureType, str]) -> None:
    for type, name in chosen.items():
        try:
            classifiers.parse(name, type)
        except PluginError as error:
            raise LibraryError(str(error)) from error
