"""Each gesture's best recent score, held for long enough to be read."""

from collections.abc import Iterable, Sequence

from .matching import Match
from .scoring import confidence

HOLD_SECONDS = 1.5


class Scoreboard:
    def __init__(self, names: Sequence[str]) -> None:
        self.scores: dict[str, float] = {}  # replaced, never changed, so that it may be handed out
        self._names = names
        self._since: dict[str, float] = {}

    def note(self, time: float, matches: Iterable[Match]) -> None:
        if any(time - self._since[name] > HOLD_SECONDS for name in self.scores):
            self.scores = {
                name: score for name, score in self.scores.items() if time - self._since[name] <= HOLD_SECONDS
            }
        for match in matches:
            name, score = self._names[match.gesture], confidence(match.odds)
            if score > self.scores.get(name, 0):
                self.scores, self._since[name] = self.scores | {name: score}, time
