"""Remembers what the operator has just done, so that it can be made a take or a counter-example."""

import math
from collections import deque
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..body_frame import BodyFrame
from ..errors import LibraryError
from ..events import GestureEvent, NearMiss
from ..frames import HANDS, Frame, Person
from ..poses import HANGING
from ..recording import Header, Recording
from ..spotting import Model
from ..spotting.trajectory import joints_in
from ..tuning import log_odds_of
from .catalogue import Attempt

MEMORY, MOST_FRAMES, MOST_ATTEMPTS = 120.0, 120 * 120, 60  # the first is in seconds
LONGEST, CONTEXT, STALE = 8.0, 0.7, 20.0  # seconds: of a movement, kept about it, and after which it is not the last
MOVING, PAUSE, STEP = 0.25, 0.7, 0.15  # metres a second, the seconds that end a movement, and those that give a speed
SLIGHTEST = 0.1  # metres that a hand's place must span

Span = tuple[float, float]


def _runs(times: list[float], flags: Any, gap: float) -> list[Span]:
    runs: list[Span] = []
    for time in (time for time, flag in zip(times, flags, strict=True) if flag):
        runs.append((runs.pop()[0] if runs and time - runs[-1][1] < gap else time, time))
    return runs


class RecentMovement:
    """`see` and `hear` may each be called from a thread of its own."""

    def __init__(self) -> None:
        self.attempts: tuple[Attempt, ...] = ()
        self._frames = deque[Frame](maxlen=MOST_FRAMES)
        self._tracked_by = ""
        self._miss: NearMiss | None = None

    def see(self, time: float, operator: Person | None, tracked_by: str = "") -> None:
        frames = self._frames
        if frames and time <= frames[-1].time:
            return
        frames.append(Frame(time, people=(operator,) if operator else ()))
        self._tracked_by = tracked_by if operator else self._tracked_by
        while time - frames[0].time > MEMORY:
            frames.popleft()

    def hear(self, events: Iterable[GestureEvent], miss: NearMiss | None, model: Model) -> bool:
        """Keeps one attempt for each movement, and says whether there is a new one."""
        before = self.attempts
        heard: list[GestureEvent | NearMiss] = [miss] if miss and miss is not self._miss else []
        self._miss = miss
        for each in [*heard, *(event for event in events if event.kind in ("gesture", "hold"))]:
            if each.name in model.names:
                odds = log_odds_of(each.score) - model.tunings[model.names.index(each.name)].offset
                new = Attempt(each.name, isinstance(each, GestureEvent), each.start, each.end, odds)
                kept = (old for old in self.attempts[-MOST_ATTEMPTS:] if old.sent or old.end < new.start)
                self.attempts = (*kept, new)
        return self.attempts is not before

    def last(self, sent: bool) -> Attempt:
        now = self._frames[-1].time if self._frames else math.inf
        for attempt in reversed(self.attempts):
            if attempt.sent == sent and now - attempt.end < STALE:
                return attempt
        raise LibraryError(f"no gesture {'was sent' if sent else 'came near'} in the last {STALE:.0f} seconds")

    def last_movement(self) -> Span | None:
        """The last that has ended, or failing that, the one that is going on."""
        if not (frames := list(self._frames)):
            return None
        recent = [each for each in self._movements(frames[-1].time - STALE, math.inf) if each[1] - each[0] > STEP]
        ended = [each for each in recent if each[1] < frames[-1].time]
        return max(ended or recent, default=None)

    def take(self, span: Span) -> Recording:
        """The whole movement about those times, from rest to rest if it was so."""
        around = self._movements(span[0] - LONGEST, span[1] + LONGEST)
        shared = {each: min(each[1], span[1]) - max(each[0], span[0]) for each in around}
        start, end = max((each for each in around if shared[each] >= 0), key=shared.__getitem__, default=span)
        before = max((each[1] for each in around if each[1] < start), default=-math.inf)
        after = min((each[0] for each in around if each[0] > end), default=math.inf)
        return self.between(max(start - CONTEXT, (before + start) / 2), min(end + CONTEXT, (end + after) / 2))

    def between(self, start: float, end: float) -> Recording:
        frames = [frame for frame in list(self._frames) if start <= frame.time <= end]
        if not any(frame.people for frame in frames):
            raise LibraryError(f"that movement is no longer remembered; only the last {MEMORY:.0f} seconds are")
        return Recording(frames.copy, Header(placed=True, tracked_by=self._tracked_by))

    def _movements(self, since: float, until: float) -> list[Span]:
        """Each lasts while an arm is up. Where it stays up for long, the pauses part them."""
        body, frames = BodyFrame(), [frame for frame in list(self._frames) if since <= frame.time <= until]
        if len(frames) < 2:
            return []
        local, times = [body.see(frame.time, joints_in(frame)) for frame in frames], [frame.time for frame in frames]
        hands = np.array([[joints.get(hand, (math.nan,) * 3) for hand in HANDS] for joints in local])
        earlier = np.searchsorted(times, np.subtract(times, STEP))
        moving = (np.linalg.norm(hands - hands[earlier], axis=2) > MOVING * STEP).any(axis=1)
        lifts = _runs(times, (hands[..., 2] > HANGING).any(axis=1) | (not body.anchored), 2 * STEP)
        short = [each for each in lifts if each[1] - each[0] <= LONGEST and each[0] > times[0]]
        bursts = [
            each for each in _runs(times, moving, PAUSE) if not any(each[0] <= b and a <= each[1] for a, b in short)
        ]

        def extent(span: Span) -> float:
            during = hands[np.searchsorted(times, span[0] - STEP) : np.searchsorted(times, span[1] + STEP)]
            return float(np.nan_to_num(np.fmax.reduce(during) - np.fmin.reduce(during)).max())

        return sorted(
            (max(start, end - LONGEST), end) for start, end in short + bursts if extent((start, end)) > SLIGHTEST
        )
