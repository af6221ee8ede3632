"""What a library tells of itself. These are plain values, which the worker can send to the studio."""

import msgspec

from ..events import Hand
from ..frames import Crop
from ..geometry import Point
from ..gesture_types import GestureType
from ..poses import Arms
from ..tuning import Tuning

Joints = dict[str, Point]


class Entry(msgspec.Struct, frozen=True):
    """A gesture, or with no name, the background. `sketch` is each moving hand's path, in the body's frame."""

    name: str | None
    type: GestureType
    takes: tuple[int, ...]
    deleted_takes: tuple[int, ...]
    damaged_takes: tuple[int, ...] = ()
    sketch: tuple[tuple[Point, ...], ...] = ()
    portrait: Crop | None = None  # of the hand, where its shape matters
    tuning: Tuning = Tuning()
    mistakes: tuple[int, ...] = ()  # the numbers of its counter-examples
    arms: Arms = ()  # of a pose


class Catalogue(msgspec.Struct, frozen=True):
    """`gestures` includes those whose takes are all deleted. `problems` names each file that is left out."""

    path: str
    built_in: bool
    locked: bool
    recognisers: dict[GestureType, str]
    gestures: dict[str, Entry]
    background: Entry
    deleted: dict[str, Entry]
    problems: tuple[str, ...]
    performers: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [name for name, entry in self.gestures.items() if entry.takes]


class Playback(msgspec.Struct, frozen=True):
    """The part of a take that is the gesture, in the body's frame, timed from 0.

    `span` is when that begins and ends in the take, which lasts `length` seconds.
    """

    name: str
    take: int
    hand: Hand
    times: tuple[float, ...]
    joints: tuple[Joints, ...]
    crops: tuple[Crop | None, ...]
    span: tuple[float, float] = (0.0, 0.0)
    length: float = 0.0
    is_trimmed: bool = False


class Attempt(msgspec.Struct, frozen=True):
    """A movement that was `sent` as a gesture, or came near it. Its `log_odds` are those at a sensitivity of 0."""

    name: str
    sent: bool
    start: float
    end: float
    log_odds: float


class TakeReview(msgspec.Struct, frozen=True):
    """How a take fares against a model trained without it. `score` is None if it is the only one."""

    number: int
    recognised: bool
    score: float | None
    flags: tuple[str, ...]


class Review(msgspec.Struct, frozen=True):
    """`warnings` are about the gesture as a whole, and `advice` says what to do next."""

    name: str
    takes: tuple[TakeReview, ...]
    warnings: tuple[str, ...]
    enough: bool
    advice: str

    @property
    def quality(self) -> str:
        if len(self.takes) < 2:
            return "one take, so not yet tested"
        return f"{sum(take.recognised for take in self.takes)} of {len(self.takes)} left-out takes recognised"
