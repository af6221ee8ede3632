"""The gestures that people have taught."""

import logging
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from .. import spotting
from ..builtin import ASSETS, locate
from ..errors import LibraryError, RecordingError
from ..events import Hand
from ..frames import TRACKER_NAME, Frame
from ..pipeline import Pipeline
from ..recording import Header, Recording, storage
from ..spotting import Model, Moment, Movement, Trail
from ..spotting.trail import HAND_NAMES
from .folder import LONGEST_BACKGROUND, LONGEST_TAKE, LibraryFolder
from .names import gesture_name

log = logging.getLogger("cave_gestures")

FASTEST_RATE = 1000  # frames a second
Read = TypeVar("Read")


class GestureLibrary:
    """A folder of untrimmed takes. It is created if it is missing or empty."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._folder = LibraryFolder(Path(folder), create=True)

    @classmethod
    def open(cls, name: str | Path) -> "GestureLibrary":
        """A built-in library by name, or one that already exists."""
        return cls(LibraryFolder(locate("libraries", name), create=False).path)

    @classmethod
    def starter(cls) -> "GestureLibrary":
        return cls.open("starter")

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._folder.takes())

    def takes(self, name: str) -> list[Recording]:
        return [Recording.load(file) for file in self._folder.takes().get(gesture_name(name), [])]

    def add_take(self, name: str, take: Recording) -> Hand:
        """Stores the operator's joints, and returns the hand that was found to make the gesture."""
        name = gesture_name(name)
        header, frames = self._tracked(take, LONGEST_TAKE)
        movement = _movement(frames)
        self._folder.add(name, header, frames)
        return HAND_NAMES[movement.channel]

    def add_background(self, recording: Recording) -> None:
        """Stores ordinary movement. Any gesture that it resembles will need a closer performance."""
        self._folder.add(None, *self._tracked(recording, LONGEST_BACKGROUND))

    def train(self) -> Model:
        """A damaged take is named in the log and left out."""
        gestures = {name: _read_each(files, _movement) for name, files in self._folder.takes().items()}
        if not any(gestures.values()):
            raise LibraryError(f"{self.path} holds no gestures yet; add a take first")
        usable = {name: movements for name, movements in gestures.items() if movements}
        return spotting.train(usable, _read_each(self._folder.background(), _moments))

    def _tracked(self, recording: Recording, longest: float) -> tuple[Header, list[Frame]]:
        if self.path.is_relative_to(ASSETS):
            raise LibraryError(
                f"the built-in library {self.path.name!r} cannot be changed; teach into a folder of your own"
            )
        pipeline, header = Pipeline(), recording.header
        frames: list[Frame] = []
        for frame in recording:
            if frames and (frame.time - frames[0].time > longest or len(frames) > longest * FASTEST_RATE):
                raise LibraryError(
                    f"this recording runs past the limit of {longest:.0f} seconds; are its times in seconds?"
                )
            if frame.people is None:
                header = replace(header, tracked_by=TRACKER_NAME)
            operator = pipeline.track(frame).operator
            frames.append(Frame(frame.time, people=(operator,) if operator else ()))
        if not any(frame.people for frame in frames):
            raise LibraryError("nobody is seen in this recording")
        return header, frames


def _moments(frames: Iterable[Frame]) -> list[Moment]:
    """One for each distinct time."""
    return list({frame.time: frame.people[0].joints if frame.people else {} for frame in frames}.items())


def _movement(frames: Iterable[Frame]) -> Movement:
    return spotting.find_movement(Trail.of(_moments(frames)))


def _read_each(files: list[Path], read: Callable[[Iterable[Frame]], Read]) -> list[Read]:
    found = []
    for file in files:
        try:
            storage.read_header(file)
            found.append(read(storage.read_frames(file, whole=True)))
        except (RecordingError, LibraryError) as error:
            log.warning("left out %s: %s", file, error)
    return found
