"""What a snapshot carries to the studio. Run logs store these, so `engine.sync.log_format` must follow any change."""

import math

import msgspec

from .events import GestureEvent, NearMiss
from .gesture_types import GestureType
from .library.catalogue import Attempt, Catalogue, Playback, Review
from .recording.capture import Phase


class Message(msgspec.Struct, frozen=True, tag=True, tag_field="message"):
    pass


class Recognised(Message, frozen=True):
    events: list[GestureEvent]
    near_miss: NearMiss | None
    scores: dict[str, float]
    time: float = math.inf  # of the frame that brought the events


class StudioMessage(Message, frozen=True):
    """Something for the studio to show."""


class Capturing(StudioMessage, frozen=True):
    phase: Phase
    left: float  # seconds


class Stored(StudioMessage, frozen=True):
    name: str | None
    take: int


class Unsaved(StudioMessage, frozen=True):
    """The disk refused a take. `SaveAgain` offers it once more."""


class Working(StudioMessage, frozen=True):
    task: str | None
    share: float


class Listed(StudioMessage, frozen=True):
    catalogue: Catalogue
    exchange_folder: str
    exchange_files: tuple[str, ...]
    plugins: dict[GestureType, tuple[str, ...]] = {}  # the recognisers that may be chosen, besides those built in


class PlaybackReply(StudioMessage, frozen=True):
    playback: Playback


class Reviewed(StudioMessage, frozen=True):
    review: Review


class Solved(StudioMessage, frozen=True):
    error_cm: float
    worst: str
    moved_cm: float
    turned_degrees: float
    on_floor: bool


class Recalled(StudioMessage, frozen=True):
    """The operator's recent attempts. `movement` is their last, and is given when the studio opens."""

    attempts: tuple[Attempt, ...] = ()
    movement: tuple[float, float] | None = None


class Prompted(StudioMessage, frozen=True):
    """What a newcomer is to make, or None for free movement; whether it `is_now` the time; and the seconds `left`."""

    name: str | None
    is_now: bool
    number: int
    total: int
    left: float


class TestSaved(StudioMessage, frozen=True):
    file: str


class StatusText(StudioMessage, frozen=True):
    text: str
    problem: bool = False


Notice = (
    Recognised
    | Capturing
    | Stored
    | Unsaved
    | Working
    | Listed
    | PlaybackReply
    | Reviewed
    | Solved
    | StatusText
    | Recalled
    | Prompted
    | TestSaved
)
