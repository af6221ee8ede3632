"""Chooses among matches, so that one performance is one event."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from .matching import Match, Matcher
from .scoring import BUSY, OTHER_MOVES, OTHER_RAISED
from .strokes import HANDS_APART
from .trail import BOTH

SAME_PERFORMANCE = 0.2  # an overlap above this
UNSETTLED_DOUBT = 3.0  # the log-odds that a match is expected to lose when it is settled
TIE = 0.3  # log-odds

# A gesture waits while it looks like the start of a longer one.
LONGEST_WAIT, STILL_GOING = 1.5, 0.2  # seconds in all, and since the longer one last matched
WORTH_WAITING_FOR, WAIT_MARGIN = -2.0, 3.5  # the longer one's least odds, and how far they may trail
LONGER = 0.8  # its least length so far, as a share of the finished one's
PLAIN = 0.65  # a stroke straighter than this begins many gestures, and waits more readily

# A gesture may follow another closely, but a hand that turns straight back is only returning.
RETURN_SECONDS, SUCCESSION_SECONDS = 0.25, 1.5
ALONG = 3.0  # see `_agreement`
TO_AND_FRO = 0.45  # a gesture less straight than this can go on and on, like a wave
REPEAT_ODDS = -1.0

# Two hands that stay apart may each make a gesture.
DUET_ODDS, DUET_APART, DUET_SECONDS = 3.0, 0.3, 0.6


def _is_tie(a: Match, b: Match) -> bool:
    return a.gesture != b.gesture and b.settled and 0.8 < b.length / a.length < 1.25 and abs(a.rank - b.rank) < TIE


def _agreement(a: Match, b: Match) -> float:
    """Of their displacements: 6.8 for two lines in one direction, and near 0 if either ends where it began."""
    return float(a.displacement @ b.displacement)


def _passes_in_a_duet(match: Match) -> bool:
    return match.odds + match.cost(OTHER_MOVES, OTHER_RAISED) > DUET_ODDS


class Referee:
    def __init__(self, matcher: Matcher, on_miss: Callable[[Match, Match | None], None]) -> None:
        self._matcher, self._on_miss = matcher, on_miss
        self.waiting: list[Match] = []
        self.settled: list[Match] = []  # by the last `decide`
        self._beginnings: list[Match] = []
        self._sent: deque[Match] = deque(maxlen=4)

    def clear(self) -> None:
        self.waiting, self._beginnings = [], []

    def admit(self, matches: list[Match]) -> list[Match]:
        """Takes in the matches that are no part of a performance already sent, and returns them."""
        admitted = [match for match in matches if self._is_new(match)]
        for match in admitted:
            (self.waiting if match.share == 1 else self._beginnings).append(match)
        return admitted

    def _is_new(self, match: Match) -> bool:
        for sent in reversed(self._sent):
            pause, again = match.start - sent.end, match.gesture == sent.gesture
            follows = match.channel == sent.channel and pause < SUCCESSION_SECONDS
            bounces = follows and again and pause < RETURN_SECONDS and _agreement(sent, match) > ALONG
            if bounces or sent.overlap(match) > SAME_PERFORMANCE:
                repeats = bounces or (again and match.straightness < TO_AND_FRO)
                if repeats and match.share == 1 and match.odds + match.cost(BUSY) > REPEAT_ODDS:
                    sent.end = match.end  # a long wave is still one wave, and applause one clap
                return False
            if follows and pause >= RETURN_SECONDS:
                match.forgive(BUSY)
            elif follows and _agreement(sent, match) < -ALONG:
                return False
        return True

    def decide(self, time: float) -> list[Match]:
        self._beginnings = [match for match in self._beginnings if time - match.end < STILL_GOING]
        self.settled = [match for match in self.waiting if not match.settled and time >= match.due]
        if not self.waiting:
            return []
        for match in self.settled:
            self._matcher.settle(match)
        self._forgive_duets()
        self._drop_failures(time)

        chosen: list[Match] = []
        passing = sorted((match for match in self.waiting if match.odds > 0), key=self._standing, reverse=True)
        while passing:
            best = passing[0]
            rivals = [match for match in passing[1:] if match.overlap(best) > SAME_PERFORMANCE]
            passing = [match for match in passing[1:] if match not in rivals]
            if not best.settled or self._may_grow(best, time):
                continue
            if (rival := next((match for match in rivals if _is_tie(best, match)), None)) is None:
                chosen.append(best)
            else:
                self._on_miss(best, rival)
            self._sent.append(replace(best))
            self.waiting = [match for match in self.waiting if match is not best and self._is_new(match)]
            passing = [match for match in passing if match in self.waiting]
        return chosen

    def _standing(self, match: Match) -> float:
        return match.rank - UNSETTLED_DOUBT * (not match.settled)

    def _may_grow(self, best: Match, time: float) -> bool:
        """Whether the hand is on its way through a longer gesture that begins like this one."""
        plain = best.straightness > PLAIN
        needed, length = best.odds - WAIT_MARGIN * (1 + plain), LONGER * best.length * (not plain)
        return time - best.end < LONGEST_WAIT and any(
            longer.gesture != best.gesture
            and longer.odds > max(needed, WORTH_WAITING_FOR)
            and longer.length > length
            and longer.overlap(best) > SAME_PERFORMANCE
            for longer in self._beginnings
        )

    def _forgive_duets(self) -> None:
        def in_duet(match: Match) -> bool:
            if match.channel == BOTH or match.share < 0.5 or match.facts[HANDS_APART] < DUET_APART:
                return False
            return (match.settled or match.share < 1) and _passes_in_a_duet(match)

        hindered = [match for match in self.waiting if match.odds <= 0 and in_duet(match)]
        if hindered:
            partners = [match for match in (*self.waiting, *self._beginnings, *self._sent) if in_duet(match)]
            for match in hindered:
                if any(p.channel != match.channel and p.start < match.end and match.start < p.end for p in partners):
                    match.forgive(OTHER_MOVES, OTHER_RAISED)

    def _drop_failures(self, time: float) -> None:
        def may_pass(match: Match) -> bool:
            if not match.settled or match.odds > 0:
                return True
            return time - match.end < DUET_SECONDS and _passes_in_a_duet(match)

        closest, kept = None, []
        for match in self.waiting:
            if may_pass(match):
                kept.append(match)
            elif closest is None or match.odds > closest.odds:
                closest = match
        self.waiting = kept
        if closest is not None:
            self._on_miss(closest, None)
