"""The gestures that people have taught."""

import tempfile
from collections.abc import Callable
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..builtin import built_in
from ..errors import LibraryError, RecordingError
from ..events import RECOGNISERS, GestureType, Hand
from ..frames import Frame
from ..geometry import Array
from ..recording import Recording, storage
from ..spotting import Demonstration, Model
from ..spotting.trajectory import HAND_NAMES
from . import archive, coaching, takes
from .catalogue import Catalogue, Entry, Playback, Review
from .folder import LibraryFolder, Shelf, check_recognisers, check_type
from .location import find_library, is_built_in, own_copy
from .names import gesture_name, mirror_name
from .study import Study
from .takes import Take

Progress = Callable[[float], None]  # from 0 to 1


class Example(NamedTuple):
    name: str
    take: int
    sample: Array


class GestureLibrary:
    """A folder of untrimmed takes. It is created if it is missing or empty.

    Takes are numbered from 1 within their gesture. Where a name may be None, that means the background.
    """

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._folder = LibraryFolder(Path(folder), create=True)
        self._study = Study()
        self._trained: object = {}, self._folder.settings().recognisers

    @classmethod
    def open(cls, name: str | Path) -> "GestureLibrary":
        """One that already exists, or a built-in one by name: the user's own copy, if they have changed it."""
        return cls(LibraryFolder(find_library(name), create=False).path)

    @classmethod
    def starter(cls) -> "GestureLibrary":
        """As it was shipped."""
        return cls(built_in("libraries")["starter"])

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._folder.gestures())

    @property
    def locked(self) -> bool:
        return self._folder.settings().locked

    @locked.setter
    def locked(self, locked: bool) -> None:
        if bool(locked) != self.locked:
            self._own_folder().configure(locked=bool(locked))

    @property
    def teaches(self) -> bool:
        """Whether it has a take that can be trained on."""
        return bool(self._read().gestures)

    @property
    def needs_training(self) -> bool:
        """Whether its folder has changed since `train`."""
        return self._read().version != self._trained

    def check_unlocked(self) -> None:
        self._folder.check_unlocked()

    def takes(self, name: str) -> list[Recording]:
        return [Recording.load(file) for file in self.files(name)]

    def files(self, name: str, take: int | None = None) -> list[Path]:
        shelf = self._folder.shelf(name)
        return list(shelf.takes().values()) if take is None else [shelf.take(take)]

    def add_take(self, name: str, take: Recording, type: str | None = None) -> Hand:
        """Stores the operator's joints and hands, and returns the hand that was found to make the gesture.

        `type` is "path", "sign" or "posture". It defaults to the gesture's own, and for a new gesture to "path".
        """
        return self.store(name, take, type)[1]

    def add_background(self, recording: Recording) -> None:
        """Stores ordinary movement, so that what merely resembles a gesture in it is no longer taken for one."""
        self.store(None, recording)

    def store(self, name: str | None, recording: Recording, type: str | None = None) -> tuple[int, Hand]:
        """`add_take` or `add_background`, giving the new take's number too."""
        name = None if name is None else gesture_name(name)
        checked = self.type_of(name, type)
        header, frames = takes.tracked(recording, background=name is None)
        shown = Take.of(frames, checked if name else None).shown
        number = self._own_folder().add(name, checked, takes.encoded(header, frames))
        return number, HAND_NAMES[shown.channel] if shown else "both"

    def type_of(self, name: str | None, wanted: str | None = None) -> GestureType:
        """The type that a new take would have."""
        if wanted is None:
            return shelf.type if name and (shelf := self._folder.gestures().get(gesture_name(name))) else "path"
        if name:
            self._folder.check_takes_type(gesture_name(name), check_type(wanted))
        return check_type(wanted)

    def choose_recogniser(self, type: str, name: str) -> None:
        """The spotter finds and rejects gestures of every type, and sends one only if this recogniser agrees."""
        known = {each.lower(): each for names in RECOGNISERS.values() for each in names}
        check_recognisers(choice := {check_type(type): known.get(name.lower(), name)})
        with (folder := self._own_folder()).changing():
            folder.configure(recognisers=folder.settings().recognisers | choice)

    def rename(self, name: str, new_name: str) -> None:
        new_name = gesture_name(new_name)
        self._folder.shelf(name)  # a slip must not make the user a copy of a built-in library
        self._own_folder().rename(name, new_name)

    def delete(self, name: str | None, take: int | None = None) -> None:
        """A gesture, or one take. It stays in the folder, for `restore`."""
        self._folder.shelf(name)
        self._own_folder().delete(name, take)

    def restore(self, name: str | None, take: int | None = None) -> str | None:
        """Returns the name, which is a new one if its own has been taken since."""
        self._folder.shelf(name, deleted=take is None)
        return self._own_folder().restore(name, take)

    def mirror(self, name: str, new_name: str | None = None, take: int | None = None) -> str:
        """Adds the mirror image of a gesture's takes, or of one, to `new_name`, which it returns."""
        shelf = self._folder.shelf(name)
        new_name = mirror_name(gesture_name(name), self.names) if new_name is None else gesture_name(new_name)
        chosen = self._takes_of(name) if take is None else {take: self._take(name, take)}
        images = [
            takes.encoded(storage.read_header(shelf.take(number)), map(takes.mirrored, each.frames))
            for number, each in chosen.items()
        ]
        self._add_missing([(new_name, shelf.type, image) for image in images])
        return new_name

    def export(self, file: str | PathLike[str]) -> int:
        """Writes one zip file, without what is deleted or damaged, and returns the number of takes in it."""
        return archive.pack(self._folder, Path(file), self._read().damaged)

    def merge(self, file: str | PathLike[str]) -> int:
        """Adds the takes of an exported library that this one lacks, and returns how many. One bad take stops all."""
        packed, recognisers = archive.unpack(Path(file))
        with tempfile.TemporaryDirectory() as scratch:
            trial = Path(scratch) / "take"
            for each in packed:
                trial.write_bytes(each.recording)
                try:
                    Take.read(trial, each.type if each.name else None)
                except LibraryError as error:
                    raise LibraryError(f"cannot merge {file}: {each.file}: {error}") from error
                except RecordingError as error:
                    raise LibraryError(f"cannot merge {file}: {str(error).replace(str(trial), each.file)}") from error
        added = self._add_missing([(each.name, each.type, each.recording) for each in packed])
        self._folder.configure(recognisers=recognisers | self._folder.settings().recognisers)
        return added

    def train(self, progress: Progress = lambda _: None) -> Model:
        """A damaged take is named in the log and left out."""
        study = self._study.read(self._folder, lambda share: progress(share / 2))
        if not study.gestures:
            raise LibraryError(f"{self.path} holds no gestures yet; add a take first")
        self._trained = study.version
        return Model.of(study.lessons(lambda share: progress((1 + share) / 2)), study.recognisers)

    def review(self, name: str, progress: Progress = lambda _: None) -> Review:
        """How well a gesture is taught, and what to do next."""
        self._takes_of(name)
        return coaching.review(self._study, gesture_name(name), _ordinary_movement(), progress)

    def catalogue(self) -> Catalogue:
        study, settings = self._read(), self._folder.settings()

        def entry(shelf: Shelf, usable: dict[int, Take] | None) -> Entry:
            numbers = tuple(shelf.takes())
            damaged = () if usable is None else tuple(number for number in numbers if number not in usable)
            plain = Entry(shelf.name, shelf.type, numbers, tuple(shelf.takes(deleted=True)), damaged)
            shown = next(iter(usable.values())).shown if usable else None
            return replace(plain, sketch=takes.sketch(shown), portrait=takes.portrait(shown)) if shown else plain

        return Catalogue(
            path=str(self.path),
            built_in=is_built_in(self.path),
            locked=settings.locked,
            recognisers={type: names[0] for type, names in RECOGNISERS.items()} | settings.recognisers,
            gestures={name: entry(shelf, study.gestures.get(name, {})) for name, shelf in study.shelves.items()},
            background=entry(self._folder.background, study.background),
            deleted={name: entry(shelf, None) for name, shelf in self._folder.shelves(deleted=True).items()},
            problems=tuple(study.problems),
        )

    def playback(self, name: str, take: int | None = None) -> Playback:
        take = min(self._takes_of(name)) if take is None else take
        frames, name = self._take(name, take).frames, gesture_name(name)
        shown = self._shown(name)[take]
        seen = takes.in_body_frame(frames, *shown.seconds)
        times, crops = tuple(time - min(seen) for time in seen), tuple(takes.portrait(shown, time) for time in seen)
        return Playback(name, take, HAND_NAMES[shown.channel], times, tuple(seen.values()), crops)

    def examples(self, type: GestureType = "path") -> list[Example]:
        """Each take of that type, trimmed, as a recogniser takes it."""
        study = self._read()
        return [
            Example(name, number, shown.sample)
            for name in study.gestures
            if study.shelves[name].type == type
            for number, shown in self._shown(name).items()
        ]

    def _shown(self, name: str) -> dict[int, Demonstration]:
        return {number: take.shown for number, take in self._study.gestures[name].items() if take.shown}

    def _read(self) -> Study:
        return self._study.read(self._folder)

    def _takes_of(self, name: str) -> dict[int, Take]:
        self._folder.shelf(name)
        if not (usable := self._read().gestures.get(gesture_name(name))):
            raise LibraryError(f"{name!r} has no take that can be read")
        return usable

    def _take(self, name: str, number: int) -> Take:
        file = self._folder.shelf(name).take(number)
        if number not in (usable := self._takes_of(name)):
            raise LibraryError(f"{file} is damaged")
        return usable[number]

    def _own_folder(self) -> LibraryFolder:
        if is_built_in(self.path):
            self._folder = LibraryFolder(own_copy(self.path), create=False)
        return self._folder

    def _add_missing(self, recordings: list[tuple[str | None, GestureType, bytes]]) -> int:
        """Doing it twice adds nothing, so that after a crash it can simply be done again."""
        folder = self._own_folder()
        with folder.changing():
            types = {name: type for name, type, _ in recordings if name}
            for name, type, _ in recordings:
                if name and types[name] != type:
                    raise LibraryError(f"{name!r} is given as both a {type} and a {types[name]}")
            for name, type in types.items():
                folder.check_takes_type(name, type)
            shelves = (*folder.gestures().values(), folder.background)
            present = {(shelf.name, file.read_bytes()) for shelf in shelves for file in shelf.takes().values()}
            missing = [each for each in dict.fromkeys(recordings) if (each[0], each[2]) not in present]
            for each in missing:
                folder.add(*each)
        return len(missing)


@cache
def _ordinary_movement() -> list[list[Frame]]:
    """The starter library's background: reaching for things."""
    files = LibraryFolder(built_in("libraries")["starter"], create=False).background.takes().values()
    return [Take.read(file, None).frames for file in files]
