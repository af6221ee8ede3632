"""A library's folder on disk. It knows nothing of recognition, so the render process may read it."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock

from ..atomic import replacing
from ..errors import LibraryError
from ..frames import Frame
from ..recording import Header, storage
from .names import folder_hint

VERSION = 1
LONGEST_TAKE, LONGEST_BACKGROUND = 60.0, 3600.0  # seconds
MARKER, DESCRIPTION = "library.json", "gesture.json"
Stored = TypeVar("Stored")


class _Marker(msgspec.Struct):
    version: int


class _Gesture(msgspec.Struct):
    name: str
    type: str = "path"


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=kind)
    except (OSError, ValueError) as error:
        raise LibraryError(f"cannot read {path}: {error}") from error


def _write(path: Path, value: msgspec.Struct) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def _takes_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"[!.]*{storage.SUFFIX}"))


class LibraryFolder:
    def __init__(self, path: Path, create: bool) -> None:
        self.path = path.absolute()
        marker = self.path / MARKER
        if create and not marker.exists():
            self._create()
        if not marker.exists():
            raise LibraryError(f"there is no gesture library at {path}; `cave-gestures train` makes one")
        if (version := _read(marker, _Marker).version) > VERSION:
            raise LibraryError(f"{path} has format version {version}; upgrade cave-gestures to open it")

    def _create(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if any(self.path.glob("[!.]*")) and not (self.path / MARKER).exists():
                raise LibraryError(f"{self.path} holds other files and is not a gesture library; name an empty folder")
            _write(self.path / MARKER, _Marker(VERSION))
        except OSError as error:
            raise LibraryError(f"cannot make a library at {self.path}: {error.strerror}") from error

    def _gesture_folders(self) -> list[tuple[str, Path]]:
        return [
            (_read(file, _Gesture).name, file.parent) for file in sorted(self.path.glob(f"gestures/*/{DESCRIPTION}"))
        ]

    def takes(self) -> dict[str, list[Path]]:
        """The files of each gesture that has any, oldest first."""
        found: dict[str, list[Path]] = {}
        for name, folder in sorted(self._gesture_folders()):
            found.setdefault(name, []).extend(_takes_in(folder))
        return {name: files for name, files in found.items() if files}

    def background(self) -> list[Path]:
        return _takes_in(self.path / "background")

    def add(self, name: str | None, header: Header, frames: Iterable[Frame]) -> Path:
        """Stores a take of a gesture, or with no name, of the background."""
        try:
            with FileLock(self.path / ".lock"):
                folder = self.path / "background" if name is None else self._folder_of(name)
                folder.mkdir(exist_ok=True)
                last = max((int(file.stem) for file in _takes_in(folder) if file.stem.isdecimal()), default=0)
                path = folder / f"{last + 1:04}{storage.SUFFIX}"
                with replacing(path) as file:
                    storage.write(file, header, frames)
                return path
        except OSError as error:
            raise LibraryError(f"cannot save a take in {self.path}: {error.strerror}") from error

    def _folder_of(self, name: str) -> Path:
        folder = self.path / "gestures" / f"{folder_hint(name)}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"
        if not (folder / DESCRIPTION).exists():
            folder.mkdir(parents=True, exist_ok=True)
            _write(folder / DESCRIPTION, _Gesture(name))
        return folder
