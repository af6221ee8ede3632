"""Brings hand shape into the search: it judges the candidates of signs' paths, and finds the signs that have none."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from recognizers.compiled import compiled
from recognizers.spotting.features import BOTH, LEFT, RIGHT
from recognizers.spotting.selection import Candidate

from ..geometry import Array
from .observations import HandObservation, shape_distance
from .sequences import PLACE_WEIGHT, STEPS, Keyframes, aligned, choose

MEMORY = 256  # frames
TEMPOS = np.array([0.5, 0.63, 0.8, 1.0, 1.25, 1.6, 2.0])
OF_CONTRAST = 0.5  # of the change in a sign on the spot, that a performance must show
NEAR_ODDS = -3.0
UNSEEN_ODDS = -4.0  # of a sign whose path fits and whose hand cannot be made out
FAVOUR = 6.0  # over a plain path gesture that goes the same way
SETTLING = 0.1  # seconds for which a sign on the spot may still get better
SHARPNESS = 10.0  # log-odds for each factor of e in distance
WRONG_SHAPE = "wrong hand shape"


class Sign(NamedTuple):
    """One take of a sign, and the distance within which a hand counts as making it."""

    hands: list[Keyframes]  # one that serves either hand, or the right and the left
    on_the_spot: bool
    radius: float

    @property
    def extent(self) -> float:
        return max(float(np.ptp(hand.places, axis=0).max()) for hand in self.hands)

    def distance(self, other: Sign) -> float:
        if (len(self.hands), self.on_the_spot) != (len(other.hands), other.on_the_spot):
            return math.inf
        return max(a.distance(b, PLACE_WEIGHT * self.on_the_spot) for a, b in zip(self.hands, other.hands, strict=True))


def odds(distance: float, radius: float) -> float:
    return SHARPNESS * math.log(radius / max(distance, 1e-3))


class _Hand:
    """Recent observations, with each one's distance from every keyframe."""

    def __init__(self, keyframes: Array) -> None:
        self.observations = deque[HandObservation](maxlen=MEMORY)
        self._keyframes, self._count = keyframes, 0
        self._table = np.empty((2 * MEMORY, 4 + len(keyframes)))  # time, place, distances

    def add(self, observation: HandObservation) -> None:
        if self._count == len(self._table):
            self._table[:MEMORY], self._count = self._table[MEMORY:], MEMORY
        self._table[self._count] = np.r_[
            observation.time, observation.place, shape_distance(observation.shape, self._keyframes)
        ]
        self._count += 1
        self.observations.append(observation)

    def clear(self) -> None:
        self._count = 0
        self.observations.clear()

    def nearest(
        self, rows: Array, places: Array, changes: Array, starts: Array, end: float, share: float
    ) -> tuple[Array, Array]:
        table = self._table[: self._count]
        return _nearest(table, np.ascontiguousarray(table[:, 0]), rows, places, changes, starts, end, share)


class SignMatcher:
    """`signs` has a list for each gesture, which is empty unless it is a sign."""

    def __init__(self, signs: Sequence[Sequence[Sign]], allowed: Array) -> None:
        self._allowed = allowed
        self._signs = [(gesture, sign) for gesture, own in enumerate(signs) for sign in own]
        self._gestures = {gesture for gesture, _ in self._signs}
        rows = [hand for _, sign in self._signs for hand in sign.hands]
        self._first_rows = np.cumsum([0, *(len(sign.hands) for _, sign in self._signs)])
        self._places, self._changes = (
            np.array([row.places for row in rows]),
            np.array([OF_CONTRAST * row.contrast for row in rows]),
        )
        on_the_spot = [sign.on_the_spot for _, sign in self._signs for _ in sign.hands]
        self._spot_rows, self._seconds = np.flatnonzero(on_the_spot), np.array([row.seconds for row in rows])
        keyframes = np.vstack([row.shapes for row in rows])
        self._hands = _Hand(keyframes), _Hand(keyframes)

    @property
    def observations(self) -> list[Sequence[HandObservation]]:
        return [hand.observations for hand in self._hands]

    def restart(self) -> None:
        for hand in self._hands:
            hand.clear()

    def search(self, time: float, seen: Sequence[HandObservation | None], paths: list[Candidate]) -> list[Candidate]:
        """Returns the candidates with the signs among them judged by shape too, and any signs on the spot."""
        for hand, observation in zip(self._hands, seen, strict=True):
            if observation:
                hand.add(observation)
        best: dict[tuple[int, int], Candidate] = {}
        for found in self._without_a_path(time, seen) if len(self._spot_rows) and any(seen) else ():
            key = found.gesture, found.channel
            best[key] = max(best.get(key, found), found, key=lambda each: each.log_odds)
        return [*(self._with_shape(each) if each.gesture in self._gestures else each for each in paths), *best.values()]

    def _with_shape(self, match: Candidate) -> Candidate:
        """No path, however well it fits or leniently it is judged, makes up for the wrong shape."""
        start, end = match.span
        hands, best = (RIGHT, LEFT) if match.channel == BOTH else (match.channel,), -math.inf
        for (gesture, sign), first in zip(self._signs, self._first_rows, strict=False):
            if gesture == match.gesture and not sign.on_the_spot and len(sign.hands) == len(hands):
                distance = max(
                    self._hands[hand].nearest(
                        np.array([first + n]), self._places, self._changes, np.array([[start]]), end, match.share
                    )[0][0]
                    for n, hand in enumerate(hands)
                )
                best = max(best, odds(distance, sign.radius) if distance < math.inf else -math.inf)
        if best > 0:
            return match._replace(favour=FAVOUR + best / 2)
        fault = WRONG_SHAPE if best < match.log_odds else match.fault
        if best == -math.inf:
            fault, best = "hand shape unclear", UNSEEN_ODDS
        return match._replace(log_odds=min(match.log_odds, best), solo_odds=min(match.solo_odds, best), fault=fault)

    def _without_a_path(self, time: float, seen: Sequence[HandObservation | None]) -> Iterator[Candidate]:
        distances, starts = np.full((2, 2, len(self._seconds)), np.inf)
        tried = time - np.outer(self._seconds[self._spot_rows], TEMPOS)
        for number, hand in enumerate(self._hands):
            if seen[number]:
                found = hand.nearest(self._spot_rows, self._places, self._changes, tried, time, 0.0)
                distances[number, self._spot_rows], starts[number, self._spot_rows] = found
        for (gesture, sign), row in zip(self._signs, self._first_rows.tolist(), strict=False):
            readings = (
                {BOTH: max(distances[RIGHT, row], distances[LEFT, row + 1])}
                if len(sign.hands) == 2
                else {RIGHT: distances[RIGHT, row], LEFT: distances[LEFT, row]}
            )
            for channel, distance in readings.items():
                if (
                    self._allowed[gesture]
                    and distance < math.inf
                    and (chance := odds(distance, sign.radius)) > NEAR_ODDS
                ):
                    yield _on_the_spot(gesture, channel, chance, float(starts[channel % 2, row]), time)


def _on_the_spot(gesture: int, channel: int, log_odds: float, start: float, end: float) -> Candidate:
    return Candidate(
        gesture, channel, start, end, (start, end), 1.0, log_odds, log_odds, end + SETTLING, fault=WRONG_SHAPE
    )


@compiled
def _nearest(
    table: Array, times: Array, rows: Array, places: Array, changes: Array, starts: Array, end: float, share: float
) -> tuple[Array, Array]:
    """For each row of keyframes, the least distance over its `starts`, and which gave it.

    A `share` above 0 says how much of a path has been made, whose places are no concern here.
    """
    least, best = np.full(len(rows), np.inf), np.zeros(len(rows))
    chosen, shapes_apart, seen_places = np.empty(STEPS, np.int64), np.empty((STEPS, STEPS)), np.empty((STEPS, 3))
    for n in range(len(rows) if len(times) else 0):
        for start in starts[n]:
            if not choose(times, start, end, chosen):
                continue
            for step in range(STEPS):
                for axis in range(3):
                    seen_places[step, axis] = table[chosen[step], 1 + axis]
                for key in range(STEPS):
                    reached = int(key * share + 0.5) if share else key
                    shapes_apart[step, key] = table[chosen[step], 4 + rows[n] * STEPS + reached]
            for axis in range(3):
                seen_places[:, axis] -= seen_places[:, axis].mean()
            distance, change = aligned(shapes_apart, seen_places, places[rows[n]], 0.0 if share else PLACE_WEIGHT)
            if distance < least[n] and (share or change > changes[rows[n]]):
                least[n], best[n] = distance, start
    return least, best
