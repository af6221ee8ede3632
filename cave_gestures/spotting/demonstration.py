"""What one take shows: which hands make the gesture, when, along what path and in what shapes."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from recognizers.spotting.features import BOTH, steps_of
from recognizers.spotting.segmentation import CORE, SECOND_HAND, Movement, NoGestureError, find_movement, travel

from ..errors import LibraryError
from ..events import GestureType
from ..frames import Frame
from ..geometry import Array
from .observations import CHANGED, HandObservation, between, filmed, observations_in, shape_distance
from .sequences import LEAST_CONTRAST, PLACE_WEIGHT, Keyframes, keyframes
from .trajectory import Trajectory, as_sample, hands_of

SHORTEST_PATH = 0.3  # metres; a sign that travels less is made on the spot
ON_THE_SPOT, HELD_STILL = 0.12, 0.06  # metres from where the hand mostly is
CHANGE_BEGINS = 0.25  # of the whole change
LOW, RISING = -0.15, 0.2  # metres above the shoulders, and metres a second
SHORTEST_HOLD, LONGEST_GAP, MARGIN = 0.3, 0.25, 0.1  # seconds
NO_PATH = np.empty((0, 0, 3))
TOO_FAR = "no hand's shape can be made out in this take; stand nearer to the sensor, with the hand clear of the body"

Hands = tuple[list[HandObservation], list[HandObservation]]


class Demonstration(NamedTuple):
    """A posture, and a sign that is made on the spot, have no `movement`. A path has no observations in `hands`.

    `path` is (frames, hands, 3) in the body's frame, during the gesture's `seconds`.
    """

    type: GestureType
    channel: int
    seconds: tuple[float, float]
    movement: Movement | None
    hands: Hands
    path: Array = NO_PATH

    @property
    def observations(self) -> list[list[HandObservation]]:
        """The observations during the gesture, for each hand that makes it."""
        return [between(hand, *self.seconds) for hand in hands_of(self.channel, self.hands)]

    @property
    def keyframes(self) -> list[Keyframes | None]:
        return [keyframes(hand, *self.seconds) for hand in hands_of(self.channel, self.hands)]

    @property
    def sample(self) -> Array:
        """The gesture as the array that a recogniser takes."""
        if self.type == "path":
            return as_sample(self.path)
        held = self.observations[0]
        return held[len(held) // 2].image if self.type == "posture" else filmed(self.observations)


def observed_hands(frames: Sequence[Frame]) -> Hands:
    seen = list(observations_in(frames))
    return [right for right, _ in seen if right], [left for _, left in seen if left]


def demonstrated(frames: Sequence[Frame], type: GestureType) -> Demonstration:
    """Each frame holds the performer or nobody, at a time of its own."""
    if type == "path":
        return _path(frames)
    if not any(hands := observed_hands(frames)):
        raise LibraryError(TOO_FAR)
    if type == "posture":
        return _posture(hands)
    sign = None
    with suppress(LibraryError):
        sign = _path(frames)._replace(type=type, hands=hands)
    if not (sign and sign.movement and CORE in sign.movement.cuts and travel(sign.path) >= SHORTEST_PATH):
        return _sign_on_the_spot(hands)
    if None in sign.keyframes:
        raise LibraryError(TOO_FAR)
    return sign


def _path(frames: Sequence[Frame]) -> Demonstration:
    trajectory = Trajectory.of(frames)
    times, steps = steps_of(*trajectory.arrays())
    try:
        movement = find_movement(steps)
    except NoGestureError as error:
        raise LibraryError(str(error)) from error
    start, end = times[list(movement.span)].tolist()
    path = trajectory.in_body_frame(movement.channel, start, end)
    return Demonstration("path", movement.channel, (start, end), movement, ([], []), path)


def _longest_run(hand: Sequence[HandObservation], wander: float, change: float) -> Sequence[HandObservation]:
    """In which it keeps within `wander` of one place, and `change` of one shape."""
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
        best = max(best, hand[first : last + 1], key=_duration)
    return best


def _duration(run: Sequence[HandObservation]) -> float:
    return run[-1].time - run[0].time if run else 0.0


def _posture(hands: Hands) -> Demonstration:
    runs = [_longest_run(hand, HELD_STILL, CHANGED) for hand in hands]
    held = {number: run for number, run in enumerate(runs) if _duration(run) >= SHORTEST_HOLD}
    if not held:
        raise LibraryError(f"no hand keeps one shape, held still, for {SHORTEST_HOLD} seconds in this take")
    channel = max(held, key=lambda number: held[number][0].place[2])  # the other may only be half lowered
    return Demonstration("posture", channel, (held[channel][0].time, held[channel][-1].time), None, hands)


def _risen(hand: Sequence[HandObservation]) -> Sequence[HandObservation]:
    """Leaves out the rise of an arm that starts low."""
    if not hand or hand[0].place[2] > LOW:
        return hand
    return hand[sum(1 for _ in takewhile(_rises, zip(hand, hand[2:], strict=False))) :]


def _rises(step: tuple[HandObservation, HandObservation]) -> bool:
    before, after = step
    return after.place[2] - before.place[2] > RISING * abs(after.time - before.time)


def _changing(hand: Sequence[HandObservation]) -> tuple[float, float]:
    """From just before its shape or place first changes to just after the last."""

    def unchanged(run: Sequence[HandObservation]) -> HandObservation:
        shapes, places = np.array([each.shape for each in run]), np.array([each.place for each in run])
        change = shape_distance(shapes[0], shapes) + PLACE_WEIGHT * ((places - places[0]) ** 2).sum(axis=1)
        return run[int((change > min(CHANGE_BEGINS * change.max(), CHANGED)).argmax())]

    return max(unchanged(hand).time - MARGIN, hand[0].time), min(unchanged(hand[::-1]).time + MARGIN, hand[-1].time)


def _sign_on_the_spot(hands: Hands) -> Demonstration:
    raised = (_risen(_risen(hand)[::-1])[::-1] for hand in hands)
    spans = {n: _changing(run) for n, hand in enumerate(raised) if (run := _longest_run(hand, ON_THE_SPOT, np.inf))}
    found = {n: frames for n, span in spans.items() if span[0] < span[1] and (frames := keyframes(hands[n], *span))}
    contrasts = {n: frames.contrast for n, frames in found.items() if frames.contrast > LEAST_CONTRAST}
    if not contrasts:
        raise LibraryError("the hand and its shape change too little in this take; teach a still shape as a posture")
    channel = max(contrasts, key=lambda n: contrasts[n])
    both = Demonstration("sign", BOTH, spans[channel], None, hands)
    two_handed = len(contrasts) == 2 and contrasts[1 - channel] > SECOND_HAND * contrasts[channel]
    return both if two_handed and None not in both.keyframes else both._replace(channel=channel)
