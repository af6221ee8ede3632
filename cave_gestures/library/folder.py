"""A library's folder on disk. Each change is one rename, so a crash leaves the old state or the new.

It knows nothing of recognition, so the render process may read it.
"""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from msgspec.structs import replace

from ..atomic import DRAFTS, patiently, replacing, write_json
from ..errors import LibraryError, nearest_name
from ..gesture_types import GestureType
from ..recording.storage import SUFFIX
from .fingerprints import Fingerprints, fingerprint
from .layout import (
    DELETED,
    DESCRIPTION,
    FIRST_VERSION,
    LOCK_SECONDS,
    SETTINGS,
    VERSION,
    Description,
    LibrarySettings,
    NewTake,
    Place,
    Shelf,
    Version,
    check_recognisers,
    check_version,
    file_name,
    read_json,
)
from .names import folder_hint, free_name, gesture_name


class LibraryFolder:
    def __init__(self, path: Path, create: bool) -> None:
        self.path = path.absolute()
        self.background = Shelf(None, "path", self.path / "background")
        self._described: dict[tuple[str, int, int, int], tuple[bool, Shelf]] = {}
        self._fingerprints = Fingerprints()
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
                    write_json(self.path / SETTINGS, LibrarySettings(FIRST_VERSION))
        except OSError as error:
            raise LibraryError(f"cannot make a library at {self.path}: {error.strerror}") from error

    def settings(self) -> LibrarySettings:
        check_version(read_json(self.path / SETTINGS, Version).version, self.path)
        settings = read_json(self.path / SETTINGS, LibrarySettings)
        try:
            check_recognisers(settings.recognisers)
        except LibraryError as error:
            raise LibraryError(f"{self.path / SETTINGS}: {error}") from error
        return settings

    def shelves(self, deleted: bool = False, problems: list[str] | None = None) -> dict[str, Shelf]:
        """Those with no takes are included. What cannot be used is added to `problems`."""
        found: dict[str, Shelf] = {}
        described = [
            shelf for gone, shelf in self._descriptions([] if problems is None else problems) if gone == deleted
        ]
        for shelf in described[:: -1 if deleted else 1]:  # of deleted namesakes, the later was made last
            name = shelf.name or ""
            name = free_name(name, found) if name in found else name  # folders copied in by hand may clash
            found[name] = shelf if name == shelf.name else shelf._replace(name=name)
        return dict(sorted(found.items()))

    def _descriptions(self, problems: list[str]) -> list[tuple[bool, Shelf]]:
        """Whether each gesture is deleted, and its shelf. A description is read again only when it has changed."""
        before, now, gestures = self._described, {}, self.path / "gestures"
        for name in sorted(os.listdir(gestures)) if gestures.is_dir() else ():  # noqa: PTH208
            try:
                status = os.stat(f"{gestures}/{name}/{DESCRIPTION}")  # noqa: PTH116
                key = name, status.st_ino, status.st_mtime_ns, status.st_size
                now[key] = before.get(key) or _described(gestures / name)
            except LibraryError as error:
                problems.append(f"left out {gestures / name}: {error}")
            except OSError:
                if any((gestures / name).glob(f"[!.]*{SUFFIX}")):
                    needed = f'{DESCRIPTION}, such as {{"name": "{name.partition("_")[0]}", "type": "path"}}'
                    problems.append(f"left out {gestures / name}: its takes need a {needed}")
        self._described = now
        return list(now.values())

    def gestures(self) -> dict[str, Shelf]:
        return {name: shelf for name, shelf in self.shelves().items() if shelf.takes()}

    def strays(self) -> Iterator[str]:
        """Says which recordings somebody put here under a name that is no take's."""
        for shelf in (*self.shelves().values(), self.background):
            takes = shelf.takes()
            for file in sorted(set(shelf.folder.glob("[!.]*.[cC][gG][rR]")) - set(takes.values())):
                twin = file.stem.isdecimal() and takes.get(int(file.stem))
                why = f"{twin.name} has its number" if twin else f"a take's name must be a number and {SUFFIX}"
                yield f"left out {file}: {why}; rename it to {file_name(shelf.next_number())}"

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
            write_json(self.path / SETTINGS, replace(self.settings(), **changes))

    def upgrade(self) -> None:
        """Marks the library as one that the first release would misread, and so must refuse."""
        if self.settings().version < VERSION:
            self.configure(version=VERSION)

    def tune(self, name: str, sensitivity: float | None, hand: str | None) -> None:
        with self.changing():
            shelf = self.shelf(name)
            if (tuning := shelf.tuning.changed(sensitivity, hand)) != shelf.tuning:
                self.upgrade()
                write_json(shelf.folder / DESCRIPTION, Description(gesture_name(name), shelf.type, tuning=tuning))

    def add_mistake(self, name: str, recording: bytes) -> Place:
        """Stores a counter-example, unless the gesture has it already."""
        with self.changing():
            shelf = self.shelf(name).mistakes
            if known := self._fingerprints.within(shelf.folder).get(fingerprint(recording)):
                return Place(shelf.name, known)
            self.upgrade()
            shelf.folder.mkdir(exist_ok=True)
            with replacing(shelf.folder / file_name(number := shelf.next_number())) as output:
                output.write(recording)
            return Place(shelf.name, number, is_new=True)

    def move_mistake(self, name: str, number: int, back: bool) -> None:
        """Deletes a counter-example, or brings it back."""
        with self.changing():
            shelf = self.shelf(name).mistakes
            _move(shelf.take(number, deleted=back), shelf.folder if back else shelf.folder / DELETED)

    def place_of(self, take: NewTake) -> Place | None:
        """Where the library has those frames already, in whichever gesture."""
        return self._finder()(take, fingerprint(take.recording))

    def _finder(self) -> Callable[[NewTake, bytes | None], Place | None]:
        shelves = [(shelf.name, self._fingerprints.within(shelf.folder)) for shelf in self.shelves().values()]
        background = [(None, self._fingerprints.within(self.background.folder))]
        return lambda take, mark: next(
            (Place(name, known[mark]) for name, known in (shelves if take.name else background) if mark in known), None
        )

    def add(self, takes: Sequence[NewTake], following: bool = False) -> list[Place]:
        """Stores those that are not there yet: all of them or, after an error, none.

        A take that another gesture has is refused or, if it is `following`, brings the rest of its own to that gesture.
        """
        marks = [fingerprint(take.recording) for take in takes]
        with self.changing():
            shelves, find = self.shelves(), self._finder()
            places = list(map(find, takes, marks, strict=True))
            homes = {take.name: take.name for take in takes}
            for take, place in zip(takes, places, strict=True):
                if place and place.name and take.name and place.name != take.name:
                    if not following:
                        raise LibraryError(
                            f"one of the takes is already take {place.number} of {place.name!r}, and cannot show two"
                        )
                    if shelves[place.name].type == take.type and not (
                        take.name in shelves and shelves[take.name].takes()
                    ):
                        homes[take.name] = place.name
            takes = [take._replace(name=homes[take.name]) for take in takes]
            types = {take.name: take.type for take in takes if take.name}
            for name, type, _ in takes:
                if name and types[name] != type:
                    raise LibraryError(f"{name!r} is given as both a {type} and a {types[name]}")
            for name, type in types.items():
                _check_takes_type(shelves.get(name), type)
            if "pose" in types.values():
                self.upgrade()
            return self._store(takes, marks, places, shelves)

    def _store(
        self, takes: Sequence[NewTake], marks: list[bytes | None], places: list[Place | None], shelves: dict[str, Shelf]
    ) -> list[Place]:
        stored, numbers = dict[tuple[bool, bytes | None], Place](), dict[str | None, int]()
        done = []
        with ExitStack() as undo:
            for (name, type, recording), mark, known in zip(takes, marks, places, strict=True):
                if not (place := known or stored.get((name is None, mark))):
                    shelf = self.background if name is None else self._shelf_for(name, type, shelves)
                    if name not in numbers:
                        shelf.folder.mkdir(exist_ok=True)
                        for left_by_a_crash in shelf.folder.glob(DRAFTS):
                            left_by_a_crash.unlink()
                    number = numbers[name] = numbers[name] + 1 if name in numbers else shelf.next_number()
                    with replacing(file := shelf.folder / file_name(number)) as output:
                        output.write(recording if isinstance(recording, bytes) else recording.read_bytes())
                    undo.callback(patiently, file.unlink)
                    stored[name is None, mark], place = Place(name, number), Place(name, number, is_new=True)
                done.append(place)
            undo.pop_all()
        return done

    def _shelf_for(self, name: str, type: GestureType, shelves: dict[str, Shelf]) -> Shelf:
        if (shelf := shelves.get(name)) and shelf.type == type:
            return shelf
        if shelf:
            self._clear_name(name)
        stem = f"{folder_hint(name)}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"
        taken = (
            {file.parent.name for file in self.path.glob(f"gestures/{stem}*/[!.]*")}
            if (self.path / "gestures" / stem).exists()
            else ()
        )
        (folder := self.path / "gestures" / free_name(stem, taken)).mkdir(parents=True, exist_ok=True)
        write_json(folder / DESCRIPTION, Description(name, type))
        shelves[name] = Shelf(name, type, folder)
        return shelves[name]

    def check_takes_type(self, name: str, type: GestureType) -> None:
        _check_takes_type(self.shelves().get(name), type)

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
            write_json(shelf.folder / DESCRIPTION, Description(new_name, shelf.type, tuning=shelf.tuning))

    def delete(self, name: str | None, take: int | None) -> None:
        with self.changing():
            shelf = self.shelf(name)
            if take is not None:
                _move(shelf.take(take), shelf.folder / DELETED)
            elif shelf.name is None:
                raise LibraryError("say which take of the background to delete")
            else:
                # An earlier one of its name steps aside, so that `restore` brings back the one just deleted.
                if earlier := (gone := self.shelves(deleted=True)).get(shelf.name):
                    write_json(
                        earlier.folder / DESCRIPTION,
                        Description(free_name(shelf.name, gone), earlier.type, True, earlier.tuning),
                    )
                write_json(shelf.folder / DESCRIPTION, Description(shelf.name, shelf.type, True, shelf.tuning))

    def restore(self, name: str | None, take: int | None) -> str | None:
        """Returns the name, which is a new one if its own has been taken since."""
        with self.changing():
            shelf = self.shelf(name, deleted=take is None)
            if take is not None:
                file = shelf.take(take, deleted=True)
                if place := self.place_of(NewTake(shelf.name, shelf.type, file)):
                    raise LibraryError(
                        f"that take is back already, as take {place.number} of {place.name or 'the background'}"
                    )
                _move(file, shelf.folder)
                return shelf.name
            if shelf.name is None:
                raise LibraryError("say which take of the background to restore")
            places = {file: self.place_of(NewTake(shelf.name, shelf.type, file)) for file in shelf.takes().values()}
            if (back := {file: place for file, place in places.items() if place}) and len(back) == len(places):
                raise LibraryError(f"its takes are back already, in {next(iter(back.values())).name!r}")
            for file in back:
                _move(file, shelf.folder / DELETED)
            self._clear_name(name := free_name(shelf.name, self.gestures()))
            write_json(shelf.folder / DESCRIPTION, Description(name, shelf.type, tuning=shelf.tuning))
            return name


def _described(folder: Path) -> tuple[bool, Shelf]:
    description = read_json(folder / DESCRIPTION, Description)
    return description.deleted, Shelf(gesture_name(description.name), description.type, folder, description.tuning)


def _check_takes_type(shelf: Shelf | None, type: GestureType) -> None:
    if shelf and shelf.type != type and shelf.takes():
        raise LibraryError(f"{shelf.name!r} is a {shelf.type} here, and cannot have a take of a {type}")


def _move(file: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    if (folder / file.name).exists():
        raise LibraryError(f"{folder / file.name} is in the way; give it another number")
    patiently(lambda: file.rename(folder / file.name))
