"""Chooses among scored candidates, so that one performance is one event."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .features import BOTH

# Times are in seconds, and scores in log-odds. A candidate comes about 0.2 s after its end, and again after 0.4 s.
SAME_PERFORMANCE = 0.15  # of the shorter one's time, that two candidates must share
LONGER = 1.5  # what a candidate gains in rank for each second that it lasts
SECOND_LOOK = 0.45  # by when a candidate that was not sure has been judged again
LONGEST_WAIT, STILL_GOING = 1.7, 0.42  # for a longer gesture: in all, and since its beginning was last seen
WORTH_WAITING_FOR, ALWAYS_WORTH_IT, WAIT_MARGIN = -1.5, 3.5, 5.0  # that beginning's score, and how far it may trail
RETURN = 0.35  # after a gesture, the hand is only coming back for this long
REPEAT_ODDS = -2.0  # a repetition needs less to prolong a performance
CORRECTS, BEYOND = 1.0, 0.3  # by how much a gesture must outscore and outlast one already sent, to be sent too
DUET_ODDS, DUET_SECONDS = (
    4.0,
    1.2,
)  # what each hand's gesture needs when both move, and how long one waits for the other
TIE, MOST_WAITING = 0.01, 16


class Candidate(NamedTuple):
    """A stretch of the stream that may be a gesture or, with a `share` below 1, the beginning of one.

    `span` is the gesture itself, without any raising or lowering of the arm. `solo_odds` is the score if the other hand
    is disregarded. It may be sent from the time `due`, which is infinite if it awaits a second look. It is `unbroken`
    if the hand neither rested nor dropped in it, and `repeats` if its gesture can go on and on. `favour` adds to its
    rank, and `fault` says what is wrong with it if its `evidence` does not.
    """

    gesture: int
    channel: int
    start: float
    end: float
    span: tuple[float, float]
    share: float
    log_odds: float
    solo_odds: float
    due: float
    unbroken: bool = True
    repeats: bool = False
    evidence: Sequence[float] = ()
    favour: float = 0.0
    fault: str | None = None
    like_counter_example: bool = False

    @property
    def rank(self) -> float:
        return self.log_odds + self.favour + LONGER * (self.end - self.start)

    def shares_a_hand(self, other: Candidate) -> bool:
        return self.channel == other.channel or BOTH in (self.channel, other.channel)

    def coincides(self, other: Candidate) -> bool:
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared > SAME_PERFORMANCE * min(self.end - self.start, other.end - other.start)

    def overlaps(self, other: Candidate) -> bool:
        """Whether the two are readings of one movement."""
        return self.shares_a_hand(other) and self.coincides(other)


class Choice(NamedTuple):
    """A candidate to send, unless it has a `rival` from which it cannot be told."""

    candidate: Candidate
    rival: Candidate | None = None


class Selector:
    """Suppresses overlaps, and holds a gesture back while the hand seems to be going on into a longer one."""

    def __init__(self) -> None:
        self.waiting: list[Candidate] = []
        self._beginnings: list[Candidate] = []
        self._solos: list[Candidate] = []
        self._sent: list[tuple[Candidate, float]] = []  # each with the time until which its performance went on

    def clear(self) -> None:
        self.waiting, self._beginnings, self._solos = [], [], []

    def admit(self, now: float, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Takes in the candidates that are no part of a performance already sent, and returns them."""
        admitted = []
        for candidate in self._with_duets(now, list(candidates)):
            self._prolong(candidate)
            if self._is_new(candidate):
                admitted.append(candidate)
                if candidate.log_odds > (0 if candidate.share == 1 else WORTH_WAITING_FOR):
                    (self.waiting if candidate.share == 1 else self._beginnings).append(candidate)
        self._beginnings = [each for each in self._beginnings if now - each.end < STILL_GOING]
        return admitted

    def select(self, now: float) -> list[Choice]:
        self.waiting = [each for each in self.waiting if each.due < math.inf or now - each.end < SECOND_LOOK]
        chosen, ranked = [], sorted(self.waiting, key=lambda each: each.rank, reverse=True)
        self.waiting = ranked = ranked[:MOST_WAITING]
        for n, best in enumerate(ranked):
            # One that awaits its second look holds back only other gestures, so as not to delay its own.
            better = (each for each in ranked[:n] if each.due < math.inf or each.gesture != best.gesture)
            if best.due <= now and not any(map(best.overlaps, better)) and not self._may_grow(best, now):
                tied = (each for each in ranked[n:] if best.rank - each.rank < TIE and each.gesture != best.gesture)
                if self._is_new(best):
                    chosen.append(Choice(best, next(filter(best.overlaps, tied), None)))
                    self._sent = [*self._sent[-2:], (best, best.end)]
        if chosen:
            self.waiting = list(filter(self._is_new, self.waiting))
        return chosen

    def note_renamed(self, chosen: Candidate, sent: Candidate) -> None:
        """Notes that another reading of a movement was sent in place of the chosen one."""
        if any(each is chosen for each, _ in self._sent):
            self._sent.append((sent, chosen.end))  # the chosen one stays too, or it could come back as a correction

    def _is_new(self, candidate: Candidate) -> bool:
        middle = (candidate.start + candidate.end) / 2
        for sent, until in self._sent:
            if (candidate.start < sent.end + RETURN or middle < until) and sent.shares_a_hand(candidate):
                better = candidate.end > sent.end + BEYOND and candidate.log_odds > sent.log_odds + CORRECTS
                if candidate.gesture == sent.gesture or not better:
                    return False
        return True

    def _prolong(self, candidate: Candidate) -> None:
        """A performance lasts while its gesture goes on fitting, so that a long wave is still one wave."""
        if candidate.unbroken and candidate.log_odds > (REPEAT_ODDS if candidate.share == 1 else 0):
            for n, (sent, until) in enumerate(self._sent):
                same = sent.gesture == candidate.gesture and sent.shares_a_hand(candidate)
                if same and candidate.start < (until if candidate.repeats else sent.end - 0.1):
                    self._sent[n] = sent, max(candidate.end, until)

    def _may_grow(self, best: Candidate, now: float) -> bool:
        needed = min(best.log_odds - WAIT_MARGIN, ALWAYS_WORTH_IT)
        return now - best.end < LONGEST_WAIT and any(
            each.gesture != best.gesture and each.log_odds > needed and each.overlaps(best) for each in self._beginnings
        )

    def _with_duets(self, now: float, candidates: list[Candidate]) -> list[Candidate]:
        """Excuses the other hand's movement where each plainly makes a gesture of its own, and not half of one."""
        solos = [each for each in candidates if each.solo_odds > (0 if each.channel == BOTH else DUET_ODDS)]
        if not solos:
            return candidates
        self._solos = [each for each in self._solos if now - each.end < DUET_SECONDS] + solos

        def in_duet(one: Candidate) -> bool:
            others = [each for each in self._solos if each.channel != one.channel and each.coincides(one)]
            return any(each.share > 0.5 for each in others) and all(each.channel != BOTH for each in others)

        paired = [each for each in self._solos if each.share == 1 and each.log_odds < each.solo_odds and in_duet(each)]
        self._solos = [each._replace(log_odds=each.solo_odds) if each in paired else each for each in self._solos]
        return candidates + [each._replace(log_odds=each.solo_odds, due=now) for each in paired]
