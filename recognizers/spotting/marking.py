"""Push-to-gesture: a button marks one movement, which is judged as a whole."""

import math

from .segmentation import travel
from .selection import Candidate
from .spotter import Spotter

MEANT_ODDS = 8.0  # gained, because the person is known to mean something
COVERS = 0.72  # of the marked travel, less any raising and lowering of the arm
RAISING, DETOUR = 0.25, 1.5  # metres of height that show an arm's rise, and its travel for each
COVERING = 10.0  # what a candidate gains in rank by covering all of the movement
MOST_KEPT = 64


def as_meant(candidates: list[Candidate]) -> list[Candidate]:
    """Judges paths more leniently, and whatever the other hand does."""
    return [
        each._replace(log_odds=each.solo_odds + MEANT_ODDS, solo_odds=each.solo_odds + MEANT_ODDS)
        for each in candidates
    ]


def _likelihood(candidate: Candidate, coverage: float) -> tuple[bool, float]:
    return candidate.log_odds > 0, candidate.log_odds + candidate.favour + COVERING * coverage


class Marking:
    """Gathers the candidates from the time at which the button went down."""

    def __init__(self, spotter: Spotter, pressed: float) -> None:
        self._spotter, self._pressed = spotter, pressed
        self._candidates: list[Candidate] = []

    @property
    def passing(self) -> list[Candidate]:
        return [each for each in self._candidates if each.log_odds > 0]

    def add(self, candidates: list[Candidate]) -> None:
        self._candidates += [each for each in candidates if each.share == 1]
        if len(self._candidates) > 2 * MOST_KEPT:
            self._candidates = sorted(self._candidates, key=lambda each: -each.rank)[:MOST_KEPT]

    def readings(self) -> list[Candidate]:
        """The candidates that cover the whole movement, likeliest first. Even that one may be too poor to send."""
        covering = [(each, share) for each in self._candidates if (share := self._coverage(each)) > COVERS]
        covering.sort(key=lambda pair: _likelihood(*pair), reverse=True)
        return [each for each, _ in covering]

    def _coverage(self, candidate: Candidate) -> float:
        if not candidate.evidence:  # a sign on the spot has no path
            return 1.0
        marked = self._spotter.path(candidate.channel, self._pressed, math.inf)
        own = self._spotter.path(candidate.channel, candidate.start, candidate.end)
        if not len(own):
            return 0.0
        rises = (own[[0, -1], :, 2] - marked[[0, -1], :, 2]).mean(axis=1)
        return travel(own) / max(travel(marked) - DETOUR * float(rises[rises > RAISING].sum()), travel(own), 1e-6)
