"""Finds one person's gestures in the stream of their joints."""

import math
from collections.abc import Mapping

import numpy as np

from ..events import Controls, GestureEvent, Kind, NearMiss
from ..geometry import Point
from . import reports
from .matching import Match, Matcher
from .model import Model
from .progress import Progress, UnderWay
from .referee import Referee
from .scoreboard import Scoreboard
from .scoring import BOBS, BUSY, OTHER_MOVES, OTHER_RAISED, SLOW, SMALL
from .trail import Trail

NEAR_ODDS = -9.0  # anything less likely is not even a near miss
# While the button is down, the person is known to mean something.
MARKED_ODDS, MARKED_SHARE = -4.0, 0.4


class Spotter:
    def __init__(self, model: Model, person: int) -> None:
        self.near_miss: NearMiss | None = None
        self.model, self._person = model, person
        self._trail = Trail()
        self._matcher = Matcher(model.templates, self._trail, NEAR_ODDS)
        self._referee = Referee(model.templates, self._matcher, self._note_miss)
        self._progress = Progress()
        self._controls = Controls()
        self._missed: Match | None = None
        self._marked: list[Match] | None = None
        self._sent_at = -math.inf
        self._scoreboard = Scoreboard(model.names)

    @property
    def scores(self) -> dict[str, float]:
        return self._scoreboard.scores

    def push(self, time: float, joints: Mapping[str, Point], controls: Controls, selecting: bool) -> list[GestureEvent]:
        events = self._obey(controls) if controls != self._controls else []
        self._trail.extend(time, joints)
        if controls.muted or (controls.push_to_gesture and not selecting and self._marked is None):
            self._trail.cut()
            return events

        matches = self._matcher.search(time)
        if controls.push_to_gesture:
            chosen = self._follow_button(matches, selecting)
        else:
            matches = self._referee.admit(matches)
            chosen = self._referee.decide(time)
        self._scoreboard.note(time, chosen if controls.push_to_gesture else self._referee.settled)
        for match in chosen:
            events += self._send(match, time)
        if not chosen and time - self._sent_at >= controls.cooldown:
            self._progress.observe(matches)
        if controls.push_to_gesture and not selecting:
            return events + self.abandon()
        return events + self._report_progress(time) if self._progress else events

    def abandon(self) -> list[GestureEvent]:
        """Drops whatever is under way."""
        self._trail.cut()
        self._referee.clear()
        self._marked = None
        return self._about("cancel", self._progress.expire(math.inf, []))

    def _obey(self, controls: Controls) -> list[GestureEvent]:
        before, self._controls = self._controls, controls
        active = np.array([controls.active is None or name in controls.active for name in self.model.names])
        self._matcher.allowed = active[self.model.templates.gesture]
        same = (before.active, before.muted, before.push_to_gesture) == (
            controls.active,
            controls.muted,
            controls.push_to_gesture,
        )
        return [] if same else self.abandon()

    def _follow_button(self, matches: list[Match], selecting: bool) -> list[Match]:
        for match in matches:
            match.forgive(BUSY, OTHER_MOVES, OTHER_RAISED, BOBS)

        def covers(match: Match) -> bool:
            return bool(
                match.length > MARKED_SHARE * (self._trail.travel(match.channel) - self._trail.unbroken[match.channel])
            )

        self._marked = [match for match in (*(self._marked or ()), *matches) if match.share == 1 and covers(match)]
        if selecting or not self._marked:
            return []
        best = max(self._marked, key=lambda match: match.rank)
        best.odds -= MARKED_ODDS
        if best.odds <= 0:
            self._note_miss(best, None)
        return [best] if best.odds > 0 else []

    def _send(self, match: Match, time: float) -> list[GestureEvent]:
        if time - self._sent_at < self._controls.cooldown:
            self.near_miss = reports.near_miss(self._name(match), match, "too soon after the last")
            return []
        self._sent_at = time
        if self._missed is not None and self._missed.overlap(match) > 0:
            self.near_miss = self._missed = None
        cancelled = self._about("cancel", self._progress.finish(match))
        return [*cancelled, reports.event("gesture", self.model, match, self._trail, self._person)]

    def _report_progress(self, time: float) -> list[GestureEvent]:
        advanced = list(self._progress.advance([self._trail.travel(channel) for channel in range(3)]))
        expired = self._progress.expire(time, self._referee.waiting + (self._marked or []))
        for each in expired:
            if self._trail.lost(each.match.channel):
                self.near_miss = reports.near_miss(self._name(each.match), each.match, "hand lost")
        return self._about("progress", advanced) + self._about("cancel", expired)

    def _about(self, kind: Kind, under_way: list[UnderWay]) -> list[GestureEvent]:
        return [
            reports.event(kind, self.model, each.match, self._trail, self._person, each.progress) for each in under_way
        ]

    def _note_miss(self, match: Match, rival: Match | None) -> None:
        if rival is not None:
            self.near_miss = reports.near_miss(self._name(match), match, "too like another", self._name(rival))
        elif self._is_nearer(match):
            self.near_miss = reports.near_miss(self._name(match), match)
        else:
            return
        self._missed = match

    def _is_nearer(self, match: Match) -> bool:
        """Than the last near miss, if that was part of the same movement."""
        if match.odds + match.cost(SMALL, SLOW) <= NEAR_ODDS:
            return False
        return self._missed is None or match.start > self._missed.end or match.rank > self._missed.rank

    def _name(self, match: Match) -> str:
        return self.model.names[match.gesture]
