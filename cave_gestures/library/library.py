"""The gestures that people have taught."""

import logging
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from recognizers.spotting.features import BOTH

from ..atomic import replacing
from ..builtin import built_in
from ..errors import LibraryError, PluginError
from ..events import Hand
from ..frames import Frame
from ..geometry import Array
from ..gesture_types import SPOTTER, TYPES, GestureType
from ..plugins import classifiers
from ..recording import Recording, storage
from ..spotting import LEARNERS, Demonstration, Model
from ..spotting.classifiers import Classifiers
from ..spotting.trajectory import HAND_NAMES
from ..tuning import Tuning
from . import archive, coaching, takes
from .catalogue import Catalogue, Entry, Playback, Review
from .folder import LibraryFolder
from .layout import FIRST_VERSION, NewTake, Place, Shelf, check_type
from .location import find_library, is_built_in, own_copy
from .lookalikes import look_alikes, shown_by
from .names import free_name, gesture_name, mirror_name, performer_name
from .takes import Take
from .training import TrainingCache

log = logging.getLogger("cave_gestures")

Progress = Callable[[float], None]  # from 0 to 1


class Example(NamedTuple):
    name: str
    take: int
    sample: Array
    performer: str = ""


class GestureLibrary:
    """A folder of untrimmed takes. It is created if it is missing or empty.

    Takes are numbered from 1 within their gesture, and each is stored once. Where a name may be None, that means the
    background. `warnings` name the gestures that cannot be told apart, of those that changed before the last `train`.
    """

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._folder = LibraryFolder(Path(folder), create=True)
        self.warnings: list[str] = []
        self._training, self._changed = TrainingCache(), set[str]()
        self._trained: object = {}, self._folder.settings().recognisers, []

    @classmethod
    def open(cls, name: str | Path) -> GestureLibrary:
        """One that already exists, or a built-in one by name: the user's own copy, if they have changed it."""
        return cls(LibraryFolder(find_library(name), create=False).path)

    @classmethod
    def starter(cls) -> GestureLibrary:
        """Opens the starter library as it was shipped, and not the user's copy."""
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
        """Returns the files of a gesture's usable takes, or that of one take."""
        shelf = self._folder.shelf(name)
        if take is not None:
            return [shelf.take(take)]
        usable = self._read().gestures.get(gesture_name(name), {})
        return [file for number, file in shelf.takes().items() if number in usable]

    def add_take(self, name: str, take: Recording, type: str | None = None, performer: str = "") -> Hand:
        """Stores the operator's joints and hands, and returns the hand that was found to make the gesture.

        `type` is "path", "sign", "posture" or "pose". It defaults to the gesture's own, and for a new one to "path".
        `performer` says who made it, so that the library can be scored on people who are left out.
        """
        new, hand = self.prepare(name, take, type, performer)
        self.store([new])
        return hand

    def add_background(self, recording: Recording) -> None:
        """Stores ordinary movement, so that what merely resembles a gesture in it is no longer taken for one."""
        self.store([self.prepare(None, recording)[0]])

    def prepare(
        self, name: str | None, recording: Recording, type: str | None = None, performer: str = ""
    ) -> tuple[NewTake, Hand]:
        """The first half of `add_take` or `add_background`, which changes nothing."""
        name = None if name is None else gesture_name(name)
        checked = self.type_of(name, type)
        header, frames = takes.tracked(recording, background=name is None)
        header = replace(header, performer=performer_name(performer) or header.performer, trim=None)
        shown = Take.of(frames, checked if name else None).shown
        return NewTake(name, checked, takes.encoded(header, frames)), HAND_NAMES[shown.channel] if shown else "both"

    def store(self, new: Sequence[NewTake], following: bool = False) -> list[Place]:
        """Adds all of them or none, as `LibraryFolder.add` does."""
        places = self._own_folder().add(new, following)
        self._changed |= {place.name for place in places if place.name and place.is_new}
        return places

    def type_of(self, name: str | None, wanted: str | None = None) -> GestureType:
        """The type that a new take would have."""
        if wanted is None:
            shelf = self._folder.shelves().get(gesture_name(name)) if name else None
            return shelf.type if shelf and shelf.type != "path" and shelf.takes() else "path"
        if name:
            self._folder.check_takes_type(gesture_name(name), check_type(wanted))
        return check_type(wanted)

    def choose_recogniser(self, type: str, name: str) -> None:
        """The spotter finds and rejects gestures of every type, and sends one only if this recogniser agrees.

        `name` may be a plug-in's or a module:Class, and may end in parameters, as in "TrajectorySVM:C=10,kernel=rbf".
        """
        self.check_unlocked()
        type = check_type(type)
        try:
            choice = classifiers.parse(name, type)
            classifiers.check_known(choice.name, type)
            if choice.name != SPOTTER:
                folder = classifiers.find_folder(choice.name)
                choice.estimator(type, folder)
                training = self._read()
                shown = [
                    list(self._shown(each).values())
                    for each in training.gestures
                    if training.shelves[each].type == type
                ]
                Classifiers(shown, {type: str(choice)}, folder)  # what cannot learn these takes is not chosen
                if ":" in choice.name:
                    classifiers.allow(choice.name, folder)
        except PluginError as error:
            raise LibraryError(str(error)) from error
        with (own := self._own_folder()).changing():
            own.configure(recognisers=own.settings().recognisers | {type: str(choice)})

    def tuning(self, name: str) -> Tuning:
        return self._folder.shelf(name).tuning

    def tune(self, name: str, sensitivity: float | None = None, hand: str | None = None) -> None:
        """Sets how readily a gesture fires, from -1 to 1, or ties it to the "right" or "left" hand, or to "either"."""
        if self.tuning(name).changed(sensitivity, hand).hand != "either" and hand:
            self._takes_of(name)
            if all(shown.channel == BOTH for shown in self._shown(gesture_name(name)).values()):
                raise LibraryError(f"{name!r} is made with both hands, so it cannot be tied to one")
        self._own_folder().tune(name, sensitivity, hand)

    def trim(self, name: str, take: int, span: tuple[float, float] | None) -> None:
        """Says when a take's gesture begins and ends, in seconds from its start, or with None lets that be found.

        Every frame is kept.
        """
        old = self._take(name, take)
        header = replace(old.header, trim=span and (float(span[0]), float(span[1])))
        Take.of(old.frames, self.type_of(name), header)
        with (own := self._own_folder()).changing():
            own.upgrade()
            with replacing(own.shelf(name).take(take)) as output:
                storage.write(output, header, old.frames)

    def add_mistake(self, name: str, recording: Recording) -> int:
        """Stores a movement that was taken for a gesture and not meant as it, and returns its number."""
        self._folder.shelf(name)
        return self._own_folder().add_mistake(name, takes.encoded(*takes.tracked(recording, background=False))).number

    def delete_mistake(self, name: str, number: int, back: bool = False) -> None:
        """Deletes a counter-example or, with `back`, restores it."""
        self._folder.shelf(name)
        self._own_folder().move_mistake(name, number, back)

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
        if restored := self._own_folder().restore(name, take):
            self._changed.add(restored)
        return restored

    def mirror(self, name: str, new_name: str | None = None, take: int | None = None) -> str:
        """Adds the mirror image of a gesture's takes, or of one, to `new_name`, which it returns.

        By default that is the gesture which they already show, if there is one, or else the opposite name.
        """
        shelf, files = self._folder.shelf(name), self._folder.shelf(name).takes()
        chosen = self._takes_of(name) if take is None else {take: self._take(name, take)}
        images = {number: list(map(takes.mirrored, each.frames)) for number, each in chosen.items()}
        target = mirror_name(gesture_name(name)) if new_name is None else gesture_name(new_name)
        if new_name is None and not (target in self.names and self.type_of(target) == shelf.type):
            shown = shown_by(self._training, [Take.of(frames, shelf.type) for frames in images.values()])
            target = shown or free_name(target, self.names)
        new = [
            NewTake(target, shelf.type, takes.encoded(storage.read_header(files[n]), frames))
            for n, frames in images.items()
        ]
        return self.store(new, following=new_name is None)[0].name or target

    def export(self, file: str | PathLike[str]) -> int:
        """Writes one zip file, without what is deleted or damaged, and returns the number of takes in it."""
        return archive.pack(self._folder, Path(file), self._read().damaged)

    def merge(self, file: str | PathLike[str]) -> int:
        """Adds the takes of an exported library that this one lacks, and returns how many. One bad take stops all.

        A gesture that has since been renamed here is known by its takes.
        """
        with tempfile.TemporaryDirectory() as scratch:
            found = archive.unpack(Path(file), Path(scratch))
            with (own := self._own_folder()).changing():
                if found.version > FIRST_VERSION:
                    own.upgrade()
                places = self.store(found.takes, following=True)
                homes = {take.name: place.name or "" for take, place in zip(found.takes, places, strict=True)}
                for name, _, recording in found.mistakes:
                    assert isinstance(recording, Path)
                    places.append(own.add_mistake(homes[name], recording.read_bytes()))
                for name, tuning in found.tunings.items():
                    if self.tuning(homes[name]) == Tuning():
                        own.tune(homes[name], tuning.sensitivity, tuning.hand)
                own.configure(recognisers=found.recognisers | own.settings().recognisers)
        return sum(place.is_new for place in places)

    def train(self, progress: Progress = lambda _: None) -> Model:
        """A damaged take is named in the log and left out."""
        training = self._training.read(self._folder, lambda share: progress(share / 2))
        if not training.gestures:
            raise LibraryError(f"{self.path} holds no gestures yet; add a take first")
        self._trained = training.version
        model = Model.of(training.gesture_models(lambda share: progress((1 + share) / 2)), training.recognisers)
        changed, self._changed = sorted(self._changed), set()
        self.warnings = [
            f"{name!r} and {rival!r} cannot be told apart, so neither will work well; delete one, or make them differ"
            for name, rival in (look_alikes(training, changed) if changed else ())
        ]
        for warning in self.warnings:
            log.warning("%s", warning)
        return model

    def review(self, name: str, progress: Progress = lambda _: None) -> Review:
        """How well a gesture is taught, and what to do next."""
        self._takes_of(name)
        return coaching.review(self._training, gesture_name(name), _ordinary_movement(), progress)

    def catalogue(self) -> Catalogue:
        training, settings = self._read(), self._folder.settings()

        def entry(shelf: Shelf, usable: dict[int, Take] | None) -> Entry:
            numbers = tuple(shelf.takes())
            damaged = () if usable is None else tuple(number for number in numbers if number not in usable)
            plain = Entry(
                shelf.name,
                shelf.type,
                numbers,
                tuple(shelf.takes(deleted=True)),
                damaged,
                tuning=shelf.tuning,
                mistakes=tuple(shelf.mistakes.takes()),
            )
            shown = next(iter(usable.values())).shown if usable else None
            return (
                replace(plain, sketch=takes.sketch(shown), portrait=takes.portrait(shown), arms=shown.arms)
                if shown
                else plain
            )

        return Catalogue(
            path=str(self.path),
            built_in=is_built_in(self.path),
            locked=settings.locked,
            recognisers={type: traits.recognisers[0] for type, traits in TYPES.items() if traits.has_choice}
            | training.recognisers,
            gestures={name: entry(shelf, training.gestures.get(name, {})) for name, shelf in training.shelves.items()},
            background=entry(self._folder.background, training.background),
            deleted={name: entry(shelf, None) for name, shelf in self._folder.shelves(deleted=True).items()},
            problems=tuple(training.problems),
            performers=tuple(
                sorted({take.header.performer for own in training.gestures.values() for take in own.values()} - {""})
            ),
        )

    def playback(self, name: str, take: int | None = None) -> Playback:
        take = min(self._takes_of(name)) if take is None else take
        frames, name = self._take(name, take).frames, gesture_name(name)
        shown = self._shown(name)[take]
        seen = takes.in_body_frame(frames, *shown.seconds)
        times, crops = tuple(time - min(seen) for time in seen), tuple(takes.portrait(shown, time) for time in seen)
        first, trim = frames[0].time, self._training.gestures[name][take].header.trim
        span, hand = trim or (shown.seconds[0] - first, shown.seconds[1] - first), HAND_NAMES[shown.channel]
        return Playback(name, take, hand, times, tuple(seen.values()), crops, span, frames[-1].time - first, bool(trim))

    def examples(self, type: GestureType = "path") -> list[Example]:
        """Each take of that type, trimmed, as a recogniser takes it."""
        training = self._read()
        return [
            Example(name, number, LEARNERS[type].sample(shown), training.gestures[name][number].header.performer)
            for name in training.gestures
            if training.shelves[name].type == type
            for number, shown in self._shown(name).items()
        ]

    def _shown(self, name: str) -> dict[int, Demonstration]:
        return {number: take.shown for number, take in self._training.gestures[name].items() if take.shown}

    def _read(self) -> TrainingCache:
        return self._training.read(self._folder)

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


@cache
def _ordinary_movement() -> list[list[Frame]]:
    """The starter library's background: reaching for things."""
    files = LibraryFolder(built_in("libraries")["starter"], create=False).background.takes().values()
    return [Take.read(file, None).frames for file in files]
