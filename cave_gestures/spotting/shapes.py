"""What is learnt of hand shapes: examples, each with the distance within which a hand counts as the same."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .demonstration import Demonstration
from .sequences import PLACE_WEIGHT, Keyframes

# Distances between shapes: what is allowed with one take, what the takes' spread is multiplied by, and the limits.
SIGN_RADIUS, SIGN_ALLOWANCE, SIGN_LIMITS = 0.24, 1.7, (0.18, 0.4)
COMPACT = 0.3  # metres
SHARPNESS = 10.0  # log-odds for each factor of e in distance


class Sign(NamedTuple):
    hands: list[Keyframes]  # one that serves either hand, or the right and the left
    on_the_spot: bool
    radius: float

    @property
    def extent(self) -> float:
        return max(float(np.ptp(hand.places, axis=0).max()) for hand in self.hands)

    def distance(self, other: "Sign") -> float:
        if (len(self.hands), self.on_the_spot) != (len(other.hands), other.on_the_spot):
            return math.inf
        return max(a.distance(b, PLACE_WEIGHT * self.on_the_spot) for a, b in zip(self.hands, other.hands, strict=True))


def odds(distance: float, radius: float) -> float:
    return SHARPNESS * math.log(radius / max(distance, 1e-3))


def _radius(nearest_siblings: Sequence[float], alone: float, allowance: float, limits: tuple[float, float]) -> float:
    """People whose takes vary more are allowed more. A take added twice is not its own sibling."""
    spreads = [distance for distance in nearest_siblings if 1e-3 < distance < math.inf]
    return float(np.clip(allowance * statistics.median(spreads), *limits)) if spreads else alone


def learn_signs(takes: Sequence[Demonstration]) -> list[Sign]:
    found = [(take, [hand for hand in take.keyframes if hand]) for take in takes]
    signs = [Sign(hands, take.movement is None, 0.0) for take, hands in found if len(hands) == len(take.observations)]
    # A path that goes nowhere much may be found by its shapes too.
    signs += [sign._replace(on_the_spot=True) for sign in signs if not sign.on_the_spot and sign.extent < COMPACT]
    nearest = [min((a.distance(b) for b in signs if b is not a), default=math.inf) for a in signs]
    radius = _radius(nearest, SIGN_RADIUS, SIGN_ALLOWANCE, SIGN_LIMITS)
    return [sign._replace(radius=radius) for sign in signs]
