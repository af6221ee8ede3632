"""Postures: what is learnt of one from its takes, and how a hand comes to hold one and to let it go."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

import numpy as np

from recognizers.hand_net import embed_hand

from ...errors import LibraryError
from ...frames import Frame
from ...geometry import Array
from ..demonstration import Demonstration, Span, duration, longest_run, observed_hands, visible_hands, within
from ..observations import CHANGED, SMOOTHING_SECONDS, HandObservation, shape_distance
from .learner import Background, GestureModel

HISTOGRAM_SHARE = 0.65  # of a descriptor's squared length; the rest is the net's embedding
# Squared distances between descriptors: within which a hand makes the posture, the same if it has only one take, and
# within which two takes are alike enough to be averaged.
RADIUS, ONE_TAKE_RADIUS, ALIKE = 0.21, 0.245, 0.54
FRAMES_A_TAKE = 12  # that are described
EMBEDDING_STEP = 0.05  # seconds; live, the net is the dearest part of a frame, and a held shape changes little
SHARPNESS = 10.0  # log-odds for each factor of e in distance
# A background is looked at every so many seconds. A hold within a share of the radius is a real performance, and a
# posture that fills a share of the time for which hands are raised is the resting hand.
BACKGROUND_STEP, PERFORMED, RESTING = 0.1, 0.7, 0.3
MARGIN = 0.9  # the radius shrinks to this share of the distance of a look-alike
# A posture: seconds and metres for which it must be kept still, and the log-odds and seconds that end it.
SETTLING, STILL, LETS_GO_BELOW, LETTING_GO = 0.25, 0.06, -5.0, 0.15
SHORTEST_HOLD = 0.3  # seconds, in a take
UNSEEN = 0.6  # seconds for which a hold outlasts a hand that cannot be made out


class PostureTake(Protocol):
    @property
    def observations(self) -> Sequence[Sequence[HandObservation]]:
        """The observations of each hand that makes the gesture, while it does so."""


class Posture(NamedTuple):
    descriptors: Array  # (examples, features)
    radius: float
    like_background: bool = False
    set_aside: int = 0  # the holds in the background that were taken for real performances
    counter_examples: tuple[Array, ...] = ()

    def distance(self, descriptor: Array) -> float:
        return float(shape_distance(descriptor, self.descriptors).min())

    def odds(self, descriptor: Array) -> float:
        distance = self.distance(descriptor)
        if any(shape_distance(descriptor, each[None])[0] < distance for each in self.counter_examples):
            return -math.inf
        return SHARPNESS * math.log(self.radius / max(distance, 1e-3))


def describe_posture(histograms: Array, embedding: Array) -> Array:
    """Join a hand's `describe_hand` histograms and its embedding into one unit vector."""
    return np.concatenate([math.sqrt(HISTOGRAM_SHARE) * histograms, math.sqrt(1 - HISTOGRAM_SHARE) * embedding])


def _unit(vector: Array) -> Array:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9))


def _described(observations: Sequence[HandObservation]) -> Array:
    """The descriptor of a hand that keeps one shape."""
    some = observations[:: math.ceil(len(observations) / FRAMES_A_TAKE)]
    histograms, embedding = sum(each.shape for each in some), sum(embed_hand(each.image) for each in some)
    return describe_posture(_unit(np.asarray(histograms)), _unit(np.asarray(embedding)))


def learn_posture(takes: Sequence[PostureTake], background: Sequence[HandObservation]) -> Posture:
    """`background` holds one hand's observations after another's, each in order of time."""
    examples = np.array([_described(take.observations[0]) for take in takes])
    nearest = (shape_distance(examples.T, examples) + np.diag(np.full(len(examples), np.inf))).min(axis=1)
    radius = (
        RADIUS if shape_distance(examples[0], examples).max() > 1e-3 else ONE_TAKE_RADIUS
    )  # takes may be all but identical
    alike = examples[nearest < ALIKE]
    posture = Posture(np.vstack([examples, _unit(alike.sum(axis=0))]) if len(alike) else examples, radius)
    return _against(posture, background) if background else posture


def _against(posture: Posture, background: Sequence[HandObservation]) -> Posture:
    """Make a posture stricter if the background holds look-alikes, but never so strict as to refuse a performance."""
    sampled = [next(group) for _, group in groupby(background, lambda observation: observation.time // BACKGROUND_STEP)]
    holds = list(_holds(posture, sampled))
    distances, floor = sorted(statistics.median(hold) for hold in holds), PERFORMED * posture.radius
    resting = sum(map(len, holds)) > RESTING * len(sampled)
    performed = sum(distance < floor for distance in distances)
    if not resting and 2 * performed >= len(holds):  # the looser holds are then the same person's looser performances
        return posture._replace(set_aside=len(holds))
    radius = max(MARGIN * distances[performed], floor) if performed < len(holds) else posture.radius
    return Posture(posture.descriptors, radius, True, performed)


def _holds(posture: Posture, observations: Sequence[HandObservation]) -> Iterator[list[float]]:
    """The distances during each stretch in which one hand stays still and within the posture's radius."""
    runs: list[list[tuple[HandObservation, float]]] = [[]]
    for observation in observations:
        # The histograms alone rule out most hands, which spares running the net on a day's log.
        part = math.sqrt(HISTOGRAM_SHARE) * observation.shape
        if ((posture.descriptors[:, : len(part)] - part) ** 2).sum(axis=1).min() >= posture.radius:
            continue
        if (distance := posture.distance(_described([observation]))) < posture.radius:
            last = runs[-1][-1][0] if runs[-1] else observation
            if not 0 <= observation.time - last.time <= UNSEEN:
                runs.append([])
            runs[-1].append((observation, distance))
    steps = math.ceil(SETTLING / BACKGROUND_STEP)
    for run in runs:
        if any(math.dist(a.place, b.place) < STILL for (a, _), (b, _) in zip(run, run[steps:], strict=False)):
            yield [distance for _, distance in run]


class PostureLearner:
    def trim(self, frames: Sequence[Frame], span: Span | None = None) -> Demonstration:
        hands = visible_hands(within(frames, span))
        runs = [longest_run(hand, STILL, CHANGED) for hand in hands]
        held = {number: run for number, run in enumerate(runs) if duration(run) >= SHORTEST_HOLD}
        if not held:
            raise LibraryError(f"no hand keeps one shape, held still, for {SHORTEST_HOLD} seconds in this take")
        channel = max(held, key=lambda number: held[number][0].place[2])  # the other may only be half lowered
        return Demonstration("posture", channel, (held[channel][0].time, held[channel][-1].time), None, hands)

    def learn(self, takes: Sequence[Demonstration], background: Background) -> GestureModel:
        posture = learn_posture(takes, background.observations)
        return GestureModel(takes, [], (), posture, posture.set_aside, posture.like_background)

    def corrected(self, gesture: GestureModel, mistakes: Sequence[Sequence[Frame]]) -> GestureModel:
        assert gesture.posture
        runs = (longest_run(hand, STILL, CHANGED) for frames in mistakes for hand in observed_hands(frames) if hand)
        return gesture._replace(posture=gesture.posture._replace(counter_examples=tuple(map(_described, runs))))

    def sample(self, take: Demonstration) -> Array:
        held = take.observations[0]
        return held[len(held) // 2].image


class PostureHold:
    """`held` is a gesture's number. `confirm` has the last word on a hand that one of `postures` accepts."""

    def __init__(self, postures: Mapping[int, Posture], confirm: Callable[[Array, Mapping[int, float]], int | None]):
        self.held: int | None = None
        self.odds: dict[int, float] = {}  # of a hand that is being held still
        self._postures, self._confirm = postures, confirm
        self._recent = deque[tuple[HandObservation, int | None]]()
        self._seen_at = self._fitted_at = self._embedded_at = -math.inf
        self._embedding: Array = np.zeros(1, np.float32)

    def see(self, time: float, observation: HandObservation | None, allowed: Array) -> None:
        self.odds = {}
        if observation is None:
            if time - self._seen_at > UNSEEN:
                self.held = None
            return
        if (waited := time - self._embedded_at) >= EMBEDDING_STEP:
            embedding, self._embedded_at = embed_hand(observation.image), time
            self._embedding = _unit(embedding + math.exp(-waited / SMOOTHING_SECONDS) * (self._embedding - embedding))
        descriptor = describe_posture(observation.shape, self._embedding)
        chances = {gesture: posture.odds(descriptor) for gesture, posture in self._postures.items() if allowed[gesture]}
        best = max((gesture for gesture in chances if chances[gesture] > 0), key=chances.__getitem__, default=None)
        if time - self._seen_at > SETTLING:
            self._recent.clear()
        self._recent.append((observation, best))
        while len(self._recent) > 1 and time - self._recent[1][0].time >= SETTLING:
            self._recent.popleft()
        self._seen_at = time
        still = time - self._recent[0][0].time >= SETTLING
        still = still and all(math.dist(each.place, observation.place) < STILL for each, _ in self._recent)
        self.odds = chances if still else {}
        settled = still and best is not None and all(fit is not None for _, fit in self._recent)

        if self.held is not None:
            outdone = settled and all(fit != self.held for _, fit in self._recent) and chances.get(self.held, 0) < 0
            if chances.get(self.held, -math.inf) > LETS_GO_BELOW:
                self._fitted_at = time
            if outdone or time - self._fitted_at > LETTING_GO:
                self.held = None
        elif settled:
            self.held, self._fitted_at = self._confirm(observation.image, chances), time
            if self.held is None:
                self._recent.clear()
