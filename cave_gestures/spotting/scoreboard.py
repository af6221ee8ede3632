"""Each gesture's best recent score, held for long enough to be read."""

from collections.abc import Iterable, Sequence

from recognizers.spotting.scoring import confidence

HOLD_SECONDS, FAINTEST = 1.5, 0.02


class Scoreboard:
    def __init__(self, names: Sequence[str]) -> None:
        self.scores: dict[str, float] = {}  # replaced, never changed, so that it may be handed out
        self._names = names
        self._since: dict[str, float] = {}

    def expire(self, time: float) -> None:
        if self.scores and time - min(self._since.values()) > HOLD_SECONDS:
            self._since = {name: since for name, since in self._since.items() if time - since <= HOLD_SECONDS}
            self.scores = {name: self.scores[name] for name in self._since}

    def note(self, time: float, readings: Iterable[tuple[int, float]]) -> None:
        """Each reading is a gesture's number and its log-odds."""
        for gesture, odds in readings:
            name, score = self._names[gesture], confidence(odds)
            if score > self.scores.get(name, FAINTEST):
                self.scores, self._since[name] = self.scores | {name: score}, time
