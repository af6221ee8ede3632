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


class Glimpse(NamedTuple):
    time: float
    shape: Array  # a unit vector
    place: Point  # in the body's frame
    image: Array


def apart(shape: Array, others: Array) -> Array:
    """Squared distances between unit vectors."""
    return np.asarray(np.maximum(2 - 2 * (others @ shape), 1e-4))


class Glimpsing:
    def __init__(self) -> None:
        self._last: list[Glimpse | None] = [None, None]

    def see(self, time: float, person: Person | None, body: BodyFrame) -> list[Glimpse | None]:
        """The right hand and the left, where they can be made out."""
        seen: list[Glimpse | None] = [None, None]
        for number, hand in enumerate(HANDS):
            if person and hand in person.crops and hand in person.joints:
                shape = describe_hand(image := person.crops[hand].image)
                if last := self._last[number]:
                    shape += np.float32(math.exp(-(time - last.time) / SMOOTHING_SECONDS)) * (last.shape - shape)
                    shape /= np.linalg.norm(shape) + 1e-9
                seen[number] = self._last[number] = Glimpse(time, shape, body.local(person.joints[hand]), image)
        return seen


def glimpses_in(take: Sequence[Frame]) -> Iterator[list[Glimpse | None]]:
    body, glimpsing = BodyFrame(), Glimpsing()
    for frame in take:
        person = frame.people[0] if frame.people else None
        body.follow(frame.time, person.joints if person else {})
        yield glimpsing.see(frame.time, person, body)


def between(glimpses: Sequence[Glimpse], start: float, end: float) -> list[Glimpse]:
    return [glimpse for glimpse in glimpses if start <= glimpse.time <= end]


def filmed(hands: Sequence[Sequence[Glimpse]]) -> Array:
    """(frames, height, width): each hand's image where the hand was, as in a data set of signs."""
    times = sorted({glimpse.time for hand in hands for glimpse in hand})
    frames = {time: n for n, time in enumerate(times[:: math.ceil(len(times) / MOST_FRAMES)])}
    shown = [glimpse for hand in hands for glimpse in hand if glimpse.time in frames]
    places = np.array([(-glimpse.place[2], -glimpse.place[0]) for glimpse in shown])  # as the sensor sees them
    middles = (places - np.median(places, axis=0)).clip(-FARTHEST, FARTHEST) * PIXELS_PER_METRE
    sizes = np.array([glimpse.image.shape for glimpse in shown])
    corners = (middles - sizes / 2).round().astype(int)
    corners -= corners.min(axis=0)
    film = np.zeros((len(frames), *(corners + sizes).max(axis=0)), np.uint16)
    for glimpse, (top, left), (height, width) in zip(shown, corners, sizes, strict=True):
        window = film[frames[glimpse.time], top : top + height, left : left + width]
        np.copyto(window, glimpse.image, where=glimpse.image > 0)
    return film


class FingerWatch:
    """Notices a hand changing its shape."""

    def __init__(self) -> None:
        self._glimpsing, self._body = Glimpsing(), BodyFrame()
        self._shapes: dict[int, Array] = {}

    def moved(self, time: float, person: Person | None) -> bool:
        seen = {n: each.shape for n, each in enumerate(self._glimpsing.see(time, person, self._body)) if each}
        changed = {n: shape for n, shape in seen.items() if apart(shape, self._shapes.setdefault(n, shape)) > CHANGED}
        self._shapes |= changed
        return bool(changed)
