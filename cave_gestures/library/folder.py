"""A library's folder on disk. Each change is one rename, so a crash leaves the old state or the new.

It knows nothing of recognition, so the render process may read it.
"""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from ..atomic import DRAFTS, replacing
from ..errors import LibraryError, nearest_name
from ..events import RECOGNISERS, GestureType
from ..recording.storage import SUFFIX
from .names import folder_hint, free_name, gesture_name

VERSION = 1
LONGEST_TAKE, LONGEST_BACKGROUND = 60.0, 3600.0  # seconds
BACKGROUND_SECONDS, POSTURE_SECONDS = 20.0, 2.0  # that are recorded, unless the user says
SETTINGS, DESCRIPTION, DELETED = "library.json", "gesture.json", "deleted"
LOCK_SECONDS = 30
Stored = TypeVar("Stored")


class Version(msgspec.Struct):
    version: int


class Settings(Version, omit_defaults=True, forbid_unknown_fields=True):
    locked: bool = False
    recognisers: dict[GestureType, str] = {}


class Description(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    type: GestureType
    deleted: bool = False


class Shelf(NamedTuple):
    """The takes of one gesture, or with no name, of the background."""

    name: str | None
    type: GestureType
    folder: Path

    @property
    def teaches(self) -> GestureType | None:
        return self.type if self.name else None

    def takes(self, deleted: bool = False) -> dict[int, Path]:
        files = (self.folder / DELETED if deleted else self.folder).glob(f"*{SUFFIX}")
        return dict(sorted((int(file.stem), file) for file in files if file.stem.isdecimal()))

    def take(self, number: int, deleted: bool = False) -> Path:
        if number not in (takes := self.takes(deleted)):
            owner, kind = repr(self.name) if self.name else "the background", "deleted take" if deleted else "take"
            raise LibraryError(f"{owner} has no {kind} {number}; it has {', '.join(map(str, takes)) or 'none'}")
        return takes[number]


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=kind)
    except (OSError, ValueError, RecursionError) as error:
        raise LibraryError(f"cannot read {path}: {error}") from error


def _write(path: Path, value: msgspec.Struct) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def check_version(found: int, path: Path) -> None:
    if found > VERSION:
        raise LibraryError(f"{path} has format version {found}; upgrade cave-gestures to open it")


def check_type(type: str) -> GestureType:
    for known in RECOGNISERS:
        if known == type.lower():
            return known
    raise LibraryError(f"a gesture's type is one of {', '.join(RECOGNISERS)}, not {type!r}")


def check_recognisers(chosen: Mapping[GestureType, str]) -> None:
    for type, name in chosen.items():
        if name not in RECOGNISERS[type]:
            raise LibraryError(f"{name!r} does not recognise a {type}; choose from {', '.join(RECOGNISERS[type])}")


class LibraryFolder:
    def __init__(self, path: Path, create: bool) -> None:
        self.path = path.absolute()
        self.background = Shelf(None, "path", self.path / "background")
        if create and not (self.path / SETTINGS).exists():
            self._create()
        if not (self.path / SETTINGS).exists():
            raise LibraryError(f"there is no gesture library at {path}; `cave-gestures studio` makes one")
        self.settings()

    @property
    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # slow to import, and the render process only reads

        return FileLock(self.path / ".lock", timeout=LOCK_SECONDS, is_singleton=True)

    def _create(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if any(self.path.glob("[!.]*")) and not (self.path / SETTINGS).exists():
                raise LibraryError(f"{self.path} holds other files and is not a gesture library; name an empty folder")
            with self._lock:
                if not (self.path / SETTINGS).exists():
                    _write(self.path / SETTINGS, Settings(VERSION))
        except OSError as error:
            raise LibraryError(f"cannot make a library at {self.path}: {error.strerror}") from error

    def settings(self) -> Settings:
        check_version(_read(self.path / SETTINGS, Version).version, self.path)
        settings = _read(self.path / SETTINGS, Settings)
        try:
            check_recognisers(settings.recognisers)
        except LibraryError as error:
            raise LibraryError(f"{self.path / SETTINGS}: {error}") from error
        return settings

    def shelves(self, deleted: bool = False, problems: list[str] | None = None) -> dict[str, Shelf]:
        """Those with no takes are included. What cannot be used is added to `problems`."""
        found: dict[str, Shelf] = {}
        problems = [] if problems is None else problems
        for file in sorted(self.path.glob(f"gestures/*/{DESCRIPTION}")):
            try:
                description = _read(file, Description)
                name = free_name(gesture_name(description.name), found)  # folders copied in by hand may clash
            except LibraryError as error:
                problems.append(f"left out {file.parent}: {error}")
            else:
                if description.deleted == deleted:
                    found[name] = Shelf(name, description.type, file.parent)
        return dict(sorted(found.items()))

    def gestures(self) -> dict[str, Shelf]:
        return {name: shelf for name, shelf in self.shelves().items() if shelf.takes()}

    def strays(self) -> list[Path]:
        """Recordings that somebody put here under a name that is no take's number."""
        files = (*self.path.glob(f"gestures/*/[!.]*{SUFFIX}"), *self.background.folder.glob(f"[!.]*{SUFFIX}"))
        return sorted(file for file in files if not file.stem.isdecimal())

    def shelf(self, name: str | None, deleted: bool = False) -> Shelf:
        if name is None:
            return self.background
        if (name := gesture_name(name)) not in (shelves := self.shelves(deleted)):
            hint = f"; the nearest is {nearest!r}" if (nearest := nearest_name(name, shelves)) else ""
            raise LibraryError(f"{self.path} has no {'deleted ' * deleted}gesture {name!r}{hint}")
        return shelves[name]

    def check_unlocked(self) -> None:
        if self.settings().locked:
            raise LibraryError(f"{self.path} is locked; `cave-gestures library unlock` allows changes")

    @contextmanager
    def changing(self, even_if_locked: bool = False) -> Iterator[None]:
        """Keeps other writers out. It may be nested."""
        try:
            with self._lock:
                if not even_if_locked:
                    self.check_unlocked()
                yield
        except OSError as error:
            raise LibraryError(f"cannot save in {self.path}: {error.strerror or error}") from error

    def configure(self, **changes: object) -> None:
        with self.changing(even_if_locked=changes.keys() == {"locked"}):
            _write(self.path / SETTINGS, replace(self.settings(), **changes))

    def add(self, name: str | None, type: GestureType, recording: bytes) -> int:
        """Stores a take, and returns its number. Numbers are never used twice."""
        with self.changing():
            shelf = self.background if name is None else self._shelf_for(name, type)
            shelf.folder.mkdir(exist_ok=True)
            for left_by_a_crash in shelf.folder.glob(DRAFTS):
                left_by_a_crash.unlink()
            number = max((*shelf.takes(), *shelf.takes(deleted=True)), default=0) + 1
            with replacing(shelf.folder / f"{number:04}{SUFFIX}") as file:
                file.write(recording)
            return number

    def check_takes_type(self, name: str, type: GestureType) -> None:
        if (known := self.gestures().get(name)) and known.type != type:
            raise LibraryError(f"{name!r} is a {known.type} here, and cannot have a take of a {type}")

    def _shelf_for(self, name: str, type: GestureType) -> Shelf:
        if (shelf := self.shelves().get(name)) and shelf.type == type:
            return shelf
        self.check_takes_type(name, type)
        self._clear_name(name)
        gestures = self.path / "gestures"
        taken = {file.parent.name for file in gestures.glob("*/[!.]*")}
        folder = gestures / free_name(f"{folder_hint(name)}_{hashlib.sha256(name.encode()).hexdigest()[:8]}", taken)
        folder.mkdir(parents=True, exist_ok=True)
        _write(folder / DESCRIPTION, Description(name, type))
        return Shelf(name, type, folder)

    def _clear_name(self, name: str) -> None:
        """A gesture whose takes have all been deleted gives up its name."""
        if name in self.gestures():
            raise LibraryError(f"there is already a gesture called {name!r}")
        if name in self.shelves():
            self.delete(name, None)

    def rename(self, name: str, new_name: str) -> None:
        with self.changing():
            shelf = self.shelf(name)
            self._clear_name(new_name)
            _write(shelf.folder / DESCRIPTION, Description(new_name, shelf.type))

    def delete(self, name: str | None, take: int | None) -> None:
        with self.changing():
            shelf = self.shelf(name)
            if take is not None:
                file = shelf.take(take)
                (shelf.folder / DELETED).mkdir(exist_ok=True)
                _move(file, shelf.folder / DELETED)
            elif shelf.name is None:
                raise LibraryError("say which take of the background to delete")
            else:
                _write(shelf.folder / DESCRIPTION, Description(shelf.name, shelf.type, deleted=True))

    def restore(self, name: str | None, take: int | None) -> str | None:
        """Returns the name, which is a new one if its own has been taken since."""
        with self.changing():
            shelf = self.shelf(name, deleted=take is None)
            if take is not None:
                _move(shelf.take(take, deleted=True), shelf.folder)
                return shelf.name
            if shelf.name is None:
                raise LibraryError("say which take of the background to restore")
            self._clear_name(name := free_name(shelf.name, self.gestures()))
            _write(shelf.folder / DESCRIPTION, Description(name, shelf.type))
            return name


def _move(file: Path, folder: Path) -> None:
    if (folder / file.name).exists():
        raise LibraryError(f"{folder / file.name} is in the way; give it another number")
    file.rename(folder / file.name)
