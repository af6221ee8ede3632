"""What one take shows: which hands make the gesture, when, along what path and in what shapes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recognizers.spotting.segmentation import Movement

from ..errors import LibraryError
from ..frames import Frame
from ..geometry import Array
from ..gesture_types import GestureType
from ..poses import Arms
from .observations import HandObservation, between, observations_in, shape_distance
from .trajectory import hands_of

LONGEST_GAP = 0.25  # seconds
NO_PATH = np.empty((0, 0, 3))
TOO_FAR = (
    "no hand's shape can be made out in this take; stand nearer to a depth sensor, with the hand clear of the body"
)

Span = tuple[float, float]
Hands = tuple[list[HandObservation], list[HandObservation]]


class Demonstration(NamedTuple):
    """A posture, and a sign that is made on the spot, have no `movement`. A path has no observations in `hands`.

    `path` is (frames, hands, 3) in the body's frame, during the gesture's `seconds`. Only a pose has `arms`.
    """

    type: GestureType
    channel: int
    seconds: tuple[float, float]
    movement: Movement | None
    hands: Hands
    path: Array = NO_PATH
    arms: Arms = ()

    @property
    def observations(self) -> list[list[HandObservation]]:
        """The observations during the gesture, for each hand that makes it."""
        return [between(hand, *self.seconds) for hand in hands_of(self.channel, self.hands)]


def within(frames: Sequence[Frame], span: Span | None) -> Sequence[Frame]:
    return frames if span is None else [frame for frame in frames if span[0] <= frame.time <= span[1]]


def observed_hands(frames: Sequence[Frame]) -> Hands:
    seen = list(observations_in(frames))
    return [right for right, _ in seen if right], [left for _, left in seen if left]


def visible_hands(frames: Sequence[Frame]) -> Hands:
    """As `observed_hands`, for a take that is of no use without them."""
    if not any(hands := observed_hands(frames)):
        raise LibraryError(TOO_FAR)
    return hands


def longest_run(hand: Sequence[HandObservation], wander: float, change: float) -> Sequence[HandObservation]:
    """The longest stretch in which a hand keeps within `wander` of one place and `change` of one shape."""
    if not hand:
        return hand
    times, shapes, places = (np.array(column) for column in list(zip(*hand, strict=True))[:3])
    unbroken, best = np.diff(times, prepend=times[0]) < LONGEST_GAP, hand[:1]
    for anchor in range(0, len(hand), max(len(hand) // 40, 1)):
        near = (np.linalg.norm(places - places[anchor], axis=1) < wander) & (
            shape_distance(shapes[anchor], shapes) < change
        )
        runs = np.cumsum(~near | ~unbroken)
        first, last = np.flatnonzero(near & (runs == runs[anchor]))[[0, -1]] if near[anchor] else (anchor, anchor)
        best = max(best, hand[first : last + 1], key=duration)
    return best


def duration(run: Sequence[HandObservation]) -> float:
    return run[-1].time - run[0].time if run else 0.0
