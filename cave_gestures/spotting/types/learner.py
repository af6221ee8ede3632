"""What each type of gesture must be able to do, and what it learns."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from recognizers.spotting.templates import Template

from ...frames import Frame
from ...geometry import Array
from ...gesture_types import GestureType
from ...poses import Pose
from ...tuning import Tuning
from ..demonstration import Demonstration, Span, observed_hands
from ..observations import HandObservation

if TYPE_CHECKING:
    from ..sign_search import Sign
    from .postures import Posture


class GestureModel(NamedTuple):
    """What is learnt of one gesture. It is kept while the others change.

    `set_aside` counts the stretches of the background that were taken for real performances of it, and
    `like_background` says whether any other would have fired it.
    """

    takes: Sequence[Demonstration]
    templates: list[Template]
    signs: Sequence[Sign] = ()
    posture: Posture | None = None
    set_aside: int = 0
    like_background: bool = False
    pose: Pose | None = None
    surely_meant: float | None = None  # the log-odds above which no counter-example holds it back
    tuning: Tuning = Tuning()

    @property
    def type(self) -> GestureType:
        return self.takes[0].type


class Background:
    """Recordings of ordinary movement."""

    def __init__(self, recordings: Sequence[Sequence[Frame]]) -> None:
        self.recordings = recordings

    @cached_property
    def observations(self) -> list[HandObservation]:
        """One hand's observations after another's, each in order of time."""
        return [each for frames in self.recordings for hand in observed_hands(frames) for each in hand]


class Learner(Protocol):
    def trim(self, frames: Sequence[Frame], span: Span | None = None) -> Demonstration:
        """Finds the gesture in a take, each of whose frames holds the performer or nobody, or raises `LibraryError`.

        `span` is when it begins and ends, if the user has said.
        """

    def learn(self, takes: Sequence[Demonstration], background: Background) -> GestureModel:
        """Learns one gesture. The counter-examples of its paths are added afterwards, for all gestures at once."""

    def corrected(self, gesture: GestureModel, mistakes: Sequence[Sequence[Frame]]) -> GestureModel:
        """Keeps a gesture from being sent for movements that were not meant as it."""

    def sample(self, take: Demonstration) -> Array:
        """The gesture as the array that a recogniser takes."""
