"""Postures: what is learnt of one from its takes, and how a hand comes to hold one and to let it go."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..geometry import Array
from .glimpses import Glimpse, apart

# Distances between shapes: what is allowed with one take, what the takes' spread is multiplied by, and the limits.
POSTURE_RADIUS, POSTURE_ALLOWANCE, POSTURE_LIMITS = 0.13, 1.3, (0.11, 0.18)
OF_BACKGROUND, SMALLEST_SHARE = 0.85, 0.5  # the radius keeps this much, whatever the background shows
SHARPNESS = 10.0  # log-odds for each factor of e in distance
# A posture: seconds and metres for which it must be kept still, and the log-odds and seconds that end it.
SETTLING, STILL, LETS_GO_BELOW, LETTING_GO = 0.25, 0.06, -5.0, 0.15
UNSEEN = 0.6  # seconds for which a hold outlasts a hand that cannot be made out


class Take(Protocol):
    @property
    def glimpses(self) -> Sequence[Sequence[Glimpse]]:
        """The observations of each hand that makes the gesture, while it does so."""


class Posture(NamedTuple):
    shapes: Array  # (examples, features)
    radius: float
    like_background: bool


def odds(distance: float, radius: float) -> float:
    return SHARPNESS * math.log(radius / max(distance, 1e-3))


def _radius(nearest_siblings: Sequence[float], alone: float, allowance: float, limits: tuple[float, float]) -> float:
    """People whose takes vary more are allowed more. A take added twice is not its own sibling."""
    spreads = [distance for distance in nearest_siblings if 1e-3 < distance < math.inf]
    return float(np.clip(allowance * statistics.median(spreads), *limits)) if spreads else alone


def _mean(shapes: Sequence[Array]) -> Array:
    mean = np.mean(shapes, axis=0)
    return np.asarray(mean / (np.linalg.norm(mean) + 1e-9))


def learn_posture(takes: Sequence[Take], background: Sequence[Glimpse]) -> Posture:
    shapes = np.array([_mean([glimpse.shape for glimpse in take.glimpses[0]]) for take in takes])
    nearest = (apart(shapes.T, shapes) + np.diag(np.full(len(shapes), np.inf))).min(axis=1)
    radius = _radius(nearest.tolist(), POSTURE_RADIUS, POSTURE_ALLOWANCE, POSTURE_LIMITS)
    alike = shapes[nearest < POSTURE_LIMITS[1]]
    shapes = np.vstack([shapes, _mean(list(alike))]) if len(alike) else shapes
    if not background:
        return Posture(shapes, radius, False)
    # A few frames of it are a hand on its way from one shape to another.
    ordinary = OF_BACKGROUND * np.percentile([apart(glimpse.shape, shapes).min() for glimpse in background], 3)
    return Posture(shapes, float(np.clip(ordinary, SMALLEST_SHARE * radius, radius)), bool(ordinary < radius))


class PostureHold:
    """`held` is a gesture's number. `confirm` has the last word on a hand that one of `postures` accepts."""

    def __init__(self, postures: Mapping[int, Posture], confirm: Callable[[Array, Mapping[int, float]], int | None]):
        self.held: int | None = None
        self.odds: dict[int, float] = {}  # of a hand that is being held still
        self._postures, self._confirm = postures, confirm
        self._recent = deque[tuple[Glimpse, int | None]]()
        self._seen_at = self._fitted_at = -math.inf

    def see(self, time: float, glimpse: Glimpse | None, allowed: Array) -> None:
        self.odds = {}
        if glimpse is None:
            if time - self._seen_at > UNSEEN:
                self.held = None
            return
        chances = {
            gesture: odds(float(apart(glimpse.shape, posture.shapes).min()), posture.radius)
            for gesture, posture in self._postures.items()
            if allowed[gesture]
        }
        best = max((gesture for gesture in chances if chances[gesture] > 0), key=chances.__getitem__, default=None)
        if time - self._seen_at > SETTLING:
            self._recent.clear()
        self._recent.append((glimpse, best))
        while len(self._recent) > 1 and time - self._recent[1][0].time >= SETTLING:
            self._recent.popleft()
        self._seen_at = time
        still = time - self._recent[0][0].time >= SETTLING
        still = still and all(math.dist(each.place, glimpse.place) < STILL for each, _ in self._recent)
        self.odds = chances if still else {}
        settled = still and best is not None and all(fit is not None for _, fit in self._recent)

        if self.held is not None:
            outdone = settled and all(fit != self.held for _, fit in self._recent) and chances.get(self.held, 0) < 0
            if chances.get(self.held, -math.inf) > LETS_GO_BELOW:
                self._fitted_at = time
            if outdone or time - self._fitted_at > LETTING_GO:
                self.held = None
        elif settled:
            self.held, self._fitted_at = self._confirm(glimpse.image, chances), time
            if self.held is None:
                self._recent.clear()
