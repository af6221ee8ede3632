"""A hand's shape in one frame, steadied against the frames just before."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from recognizers.hand_features import describe_hand

from ..body_frame import BodyFrame
from ..frames import HANDS, Frame, Person
from ..geometry import Array, Point

SMOOTHING_SECONDS = 0.04
CHANGED = 0.1  # a distance between shapes that the sensor's noise does not reach
PIXELS_PER_METRE, MOST_FRAMES = 180, 32  # of a sign as a recogniser gets it
FARTHEST = 0.8  # metres from the middle of a sign


class HandObservation(NamedTuple):
    time: float
    shape: Array  # a unit vector
    place: Point  # in the body's frame
    image: Array


def shape_distance(shape: Array, others: Array) -> Array:
    """Squared distances between unit vectors."""
    return np.asarray(np.maximum(2 - 2 * (others @ shape), 1e-4))


class HandObserver:
    def __init__(self) -> None:
        self._last: list[HandObservation | None] = [None, None]

    def see(self, time: float, person: Person | None, body: BodyFrame) -> list[HandObservation | None]:
        """The right hand and the left, where they can be made out."""
        seen: list[HandObservation | None] = [None, None]
        for number, hand in enumerate(HANDS):
            if person and hand in person.crops and hand in person.joints:
                shape = describe_hand(image := person.crops[hand].image)
                if last := self._last[number]:
                    shape += np.float32(math.exp(-(time - last.time) / SMOOTHING_SECONDS)) * (last.shape - shape)
                    shape /= np.linalg.norm(shape) + 1e-9
                seen[number] = self._last[number] = HandObservation(time, shape, body.local(person.joints[hand]), image)
        return seen


def observations_in(take: Sequence[Frame]) -> Iterator[list[HandObservation | None]]:
    body, glimpsing = BodyFrame(), HandObserver()
    for frame in take:
        person = frame.people[0] if frame.people else None
        body.follow(frame.time, person.joints if person else {})
        yield glimpsing.see(frame.time, person, body)


def between(observations: Sequence[HandObservation], start: float, end: float) -> list[HandObservation]:
    return [observation for observation in observations if start <= observation.time <= end]


def filmed(hands: Sequence[Sequence[HandObservation]]) -> Array:
    """(frames, height, width): each hand's image where the hand was, as in a data set of signs."""
    times = sorted({observation.time for hand in hands for observation in hand})
    frames = {time: n for n, time in enumerate(times[:: math.ceil(len(times) / MOST_FRAMES)])}
    shown = [observation for hand in hands for observation in hand if observation.time in frames]
    places = np.array(
        [(-observation.place[2], -observation.place[0]) for observation in shown]
    )  # as the sensor sees them
    middles = (places - np.median(places, axis=0)).clip(-FARTHEST, FARTHEST) * PIXELS_PER_METRE
    sizes = np.array([observation.image.shape for observation in shown])
    corners = (middles - sizes / 2).round().astype(int)
    corners -= corners.min(axis=0)
    film = np.zeros((len(frames), *(corners + sizes).max(axis=0)), np.uint16)
    for observation, (top, left), (height, width) in zip(shown, corners, sizes, strict=True):
        window = film[frames[observation.time], top : top + height, left : left + width]
        np.copyto(window, observation.image, where=observation.image > 0)
    return film


class FingerWatch:
    """Notices a hand changing its shape."""

    def __init__(self) -> None:
        self._observer, self._body = HandObserver(), BodyFrame()
        self._shapes: dict[int, Array] = {}

    def moved(self, time: float, person: Person | None) -> bool:
        seen = {n: each.shape for n, each in enumerate(self._observer.see(time, person, self._body)) if each}
        changed = {
            n: shape for n, shape in seen.items() if shape_distance(shape, self._shapes.setdefault(n, shape)) > CHANGED
        }
        self._shapes |= changed
        return bool(changed)
