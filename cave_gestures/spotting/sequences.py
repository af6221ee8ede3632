"""A hand's shapes and places at a few even steps of time, and how far apart two such sequences are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recognizers.compiled import compiled

from ..geometry import Array
from .observations import HandObservation, shape_distance

STEPS, BAND = 10, 3
LONGEST_GAP, LEAST_SEEN = 0.15, 6  # seconds from a step to an observation, and the steps that must have one
PLACE_WEIGHT = 12.0  # a shape distance for each square metre
LEAST_CONTRAST = 0.025
WRONG_END = 0.5  # warping hides a performance that lacks its first or last shape, so the ends are checked apart


class Keyframes(NamedTuple):
    shapes: Array  # (STEPS, features)
    places: Array  # (STEPS, 3), from their mean
    seconds: float

    def distance(self, other: Keyframes, place_weight: float) -> float:
        return aligned(shape_distance(other.shapes.T, self.shapes), self.places, other.places, place_weight)[0]

    @property
    def contrast(self) -> float:
        """How much it changes: the variance of its steps."""
        return float(self.shapes.var(axis=0).sum() + PLACE_WEIGHT * self.places.var(axis=0).sum())


def keyframes(observations: Sequence[HandObservation], start: float, end: float) -> Keyframes | None:
    """None if the hand could not be made out for enough of the time."""
    chosen = np.empty(STEPS, np.int64)
    if not observations or not choose(np.array([observation.time for observation in observations]), start, end, chosen):
        return None
    places = np.array([observations[n].place for n in chosen.tolist()])
    return Keyframes(
        np.array([observations[n].shape for n in chosen.tolist()]), places - places.mean(axis=0), end - start
    )


@compiled
def choose(times: Array, start: float, end: float, chosen: Array) -> bool:
    """Fills in the nearest of `times` to each step, and says whether enough were near."""
    seen, index = 0, max(int(np.searchsorted(times, start)) - 1, 0)
    for step in range(STEPS):
        wanted = start + (end - start) * step / (STEPS - 1)
        while index + 1 < len(times) and times[index + 1] - wanted < wanted - times[index]:
            index += 1
        chosen[step] = index
        seen += abs(times[index] - wanted) < LONGEST_GAP
    return seen >= LEAST_SEEN


@compiled
def aligned(shapes_apart: Array, places: Array, other_places: Array, place_weight: float) -> tuple[float, float]:
    """Along the best alignment: the distance, and the covariance of the two sequences' changes.

    The distance is a root mean square, so that one wrong shape tells. A hand that is merely held may be near a sign
    at every step, and only the covariance shows that it does not change as the sign does.
    """
    costs, rows, columns = np.empty((STEPS, STEPS)), np.zeros(STEPS), np.zeros(STEPS)
    for i in range(STEPS):
        for j in range(STEPS):
            cost = float(shapes_apart[i, j])
            for axis in range(3):
                cost += place_weight * (places[i, axis] - other_places[j, axis]) ** 2
            costs[i, j] = cost
            rows[i] += cost / STEPS
            columns[j] += cost / STEPS
    products = (rows.reshape(STEPS, 1) + columns - rows.sum() / STEPS - costs) / 2  # of the steps, less their means
    total, together = np.full((STEPS + 1, STEPS + 1), np.inf), np.zeros((STEPS + 1, STEPS + 1))
    total[0, 0] = 0
    for i in range(STEPS):
        for j in range(max(i - BAND, 0), min(i + BAND + 1, STEPS)):
            for row, column, weight in ((i, j, 2), (i, j + 1, 1), (i + 1, j, 1)):
                if total[row, column] + weight * costs[i, j] ** 2 < total[i + 1, j + 1]:
                    total[i + 1, j + 1] = total[row, column] + weight * costs[i, j] ** 2
                    together[i + 1, j + 1] = together[row, column] + weight * products[i, j]
    covariance = together[STEPS, STEPS] / (2 * STEPS)
    whole = min(products[0, 0], products[-1, -1]) > -WRONG_END * covariance
    return math.sqrt(total[STEPS, STEPS] / (2 * STEPS)), covariance * whole
