"""What a scene hears before a gesture is decided: its progress, and the scores of the last moments."""

from collections.abc import Iterable, Sequence

from recognizers.spotting.selection import Candidate

from ..tuning import score_of

BEGINS_ABOVE, GOES_ON_ABOVE = 1.0, -2.0  # log-odds
STALE_SECONDS = 0.7
LEAST_STEP, ALMOST = 0.02, 0.97


class Progress:
    """It holds the latest candidate of each gesture and channel, whose `share` is the furthest yet reported."""

    def __init__(self) -> None:
        self._under_way: dict[tuple[int, int], Candidate] = {}

    def __bool__(self) -> bool:
        return bool(self._under_way)

    def observe(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Returns those that got further. Only a hand's likeliest gesture is begun, and it needs less to go on."""
        advanced = {}
        for each in candidates:
            known = self._under_way.get(key := (each.gesture, each.channel))
            if each.log_odds <= (GOES_ON_ABOVE if known else BEGINS_ABOVE):
                continue
            rivals = (other for other in (*self._under_way.values(), *candidates) if other.gesture != each.gesture)
            if known or (each.share < 1 and not any(o.rank > each.rank and o.overlaps(each) for o in rivals)):
                share, before = min(each.share, ALMOST), known.share if known else 0.0
                self._under_way[key] = each._replace(share=share if share >= before + LEAST_STEP else before)
                if share >= before + LEAST_STEP:
                    advanced[key] = self._under_way[key]
        return list(advanced.values())

    def finish(self, sent: Candidate) -> list[Candidate]:
        """Ends what was just sent, and returns the others that its hands were thought to be making."""
        ended = [key for key, each in self._under_way.items() if each.shares_a_hand(sent)]
        return [each for each in map(self._under_way.pop, ended) if each.gesture != sent.gesture]

    def expire(self, time: float, waiting: Sequence[Candidate]) -> list[Candidate]:
        """Ends and returns those that have not been seen for a while, unless they wait to be sent."""
        possible = {(each.gesture, each.channel) for each in waiting}
        stale = [k for k, each in self._under_way.items() if time - each.end > STALE_SECONDS and k not in possible]
        return [self._under_way.pop(key) for key in stale]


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
        """Notes readings, each of which is a gesture's number and its log-odds."""
        for gesture, odds in readings:
            name, score = self._names[gesture], score_of(odds)
            if score > self.scores.get(name, FAINTEST):
                self.scores, self._since[name] = self.scores | {name: score}, time
