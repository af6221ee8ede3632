"""Follows one stream of frames, and gives the scored candidates in it."""

import math
from collections.abc import Mapping

import numpy as np

from ..compiled import Array
from .evidence import AFTER, LATE, LOWEST, PAUSES, SEEN, TAUGHT
from .features import FRAME, LONGEST_GAP, RATE, resample, resampler_state, with_features
from .proposals import CHANNEL, CUT, GESTURE
from .scoring import score, shipped_net, with_timing
from .search import END, MEMORY, REPEATS, SHARE, TEMPLATE, Search
from .segmentation import CORE, PART, hand_path
from .selection import Candidate
from .templates import Templates

NEAR_ODDS = -9.0  # anything less likely is not even a near miss
HOPELESS = -6.0  # a beginning with less is dropped, and a whole candidate gets no second look
SURE = 4.0  # a candidate with less waits for its second look
SURELY_MEANT = 5.0  # no counter-example holds back a candidate with more
DROPPED, RESTED = 0.25, 0.3  # metres lower than in the take, and the log of how much longer the pauses are
LIKE_BACKGROUND = "too like the background"


class Spotter:
    """`allow` chooses the gestures that are looked for. `surely_meant` may raise `SURELY_MEANT` for some of them."""

    def __init__(self, templates: Templates, surely_meant: Mapping[int, float] | None = None) -> None:
        self._surely_meant = surely_meant or {}
        self._table, self._search, self._net = templates.table, Search(templates), shipped_net()
        self._entries = templates.table[:, [GESTURE, CHANNEL, CUT]]
        self._steps, self._times = with_features(np.full((MEMORY, FRAME), np.nan, np.float32)), np.zeros(MEMORY)
        self._state, self._count = resampler_state(), 0
        self._time, self._frame = -math.inf, np.full(FRAME, np.nan)

    def allow(self, gestures: Array) -> None:
        """Takes a flag for each gesture."""
        self._search.allowed[:] = gestures[self._table[:, GESTURE]]

    def restart(self) -> None:
        """Forgets the stream so far."""
        if self._count:
            self._steps, self._state = with_features(np.full_like(self._steps, np.nan)), resampler_state()
            self._count = 0
            self._search.restart()

    def push(self, time: float, frame: Array) -> list[Candidate]:
        """Takes a frame as `features` describes it, and fills in any hand that it briefly lacks."""
        before, self._time, self._frame = self._count, time, frame
        self._count = resample(self._state, time, frame, self._steps, self._times, before)
        candidates, search = list[Candidate](), self._search
        for now in range(before, self._count):
            if found := search.advance(self._steps, now):
                scores, proposals = score(search.evidence[:found], *self._net), search.proposals[:found]
                for n, ((log_odds, solo_odds), proposal) in enumerate(
                    zip(scores.tolist(), proposals.tolist(), strict=True)
                ):
                    if solo_odds < HOPELESS and not search.evidence[n, SHARE]:
                        search.dismissed[proposal[TEMPLATE]] = proposal[END]
                    if solo_odds > (HOPELESS if search.evidence[n, SHARE] else NEAR_ODDS):
                        candidates.append(self._candidate(proposal, search.evidence[n].tolist(), log_odds, solo_odds))
        return candidates

    def finish(self) -> list[Candidate]:
        """Gives the candidates that would still come if the hands now kept still. Only `restart` may follow."""
        return [each for _ in range(AFTER + 2) for each in self.push(self._time + 1 / RATE, self._frame)]

    def path(self, channel: int, start: float, end: float) -> Array:
        """(steps, hands, 3): where a channel's hands were between two recent times."""
        recent = np.arange(max(self._count - MEMORY, 0), self._count) % MEMORY
        during = recent[(self._times[recent] >= start) & (self._times[recent] <= end)]
        path = hand_path(self._steps[during], channel)
        return np.asarray(path[~np.isnan(path).any(axis=(1, 2))])

    def _candidate(self, proposal: list[int], seen: list[float], log_odds: float, solo_odds: float) -> Candidate:
        template, _, like_background, *steps = proposal
        start, end, first, last = (self._times.item(step % MEMORY) for step in steps)
        gesture, channel, cut = self._entries[template].tolist()
        if not seen[SHARE]:
            log_odds, solo_odds = (with_timing(each, seen, steps[3] - steps[2]) for each in (log_odds, solo_odds))
        limit = self._surely_meant.get(gesture, SURELY_MEANT)
        refused = like_background and 0 < solo_odds < limit
        if refused:
            log_odds, solo_odds = log_odds - limit, solo_odds - limit
        dropped = seen[TAUGHT + LOWEST] - seen[SEEN + LOWEST] > DROPPED
        rested = seen[SEEN + PAUSES] - seen[TAUGHT + PAUSES] > RESTED
        return Candidate(
            gesture, channel, start, end, (first, last), seen[SHARE] or 1.0, log_odds, solo_odds,
            due=end if seen[LATE] or log_odds > SURE else math.inf,
            unbroken=not (dropped or rested),
            repeats=cut in (CORE, PART) and bool(seen[REPEATS]),
            evidence=seen,
            fault=LIKE_BACKGROUND if refused else None,
            like_counter_example=bool(like_background) and solo_odds < limit,
        )  # fmt: skip


def candidates_in(templates: Templates, times: Array, frames: Array) -> list[tuple[float, list[Candidate]]]:
    """The candidates that each frame of a whole recording brings, with its time, and then those of its end."""
    spotter = Spotter(templates)
    found = [(time, spotter.push(time, frame)) for time, frame in zip(times.tolist(), frames.copy(), strict=True)]
    return [*found, (found[-1][0] + LONGEST_GAP, spotter.finish())]
