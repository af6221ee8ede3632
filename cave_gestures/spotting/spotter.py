"""Finds one person's gestures in the stream of their joints and hand shapes."""

import math

import numpy as np

from ..events import GRAB, Controls, GestureEvent, Kind, NearMiss
from ..frames import Person
from ..geometry import Array
from . import reports
from .demonstration import hands_of
from .glimpses import Glimpse, Glimpsing, between, filmed
from .holding import Holding
from .marking import Marking
from .matching import Match, Matcher
from .model import Model
from .progress import Progress, UnderWay
from .referee import Referee
from .scoreboard import Scoreboard
from .scoring import SLOW, SMALL
from .signs import SignMatcher
from .trail import BOTH, Trail

NEAR_ODDS = -9.0  # anything less likely is not even a near miss


class Spotter:
    def __init__(self, model: Model, person: int) -> None:
        self.near_miss: NearMiss | None = None
        self.model, self._person = model, person
        self._trail = Trail()
        self._matcher = Matcher(model.templates, self._trail, NEAR_ODDS)
        self._referee = Referee(self._matcher, self._note_miss)
        self._progress = Progress()
        self._glimpsing, self._holding = Glimpsing(), Holding(model, person)
        self._active = np.ones(len(model.names), bool)
        self._signs = SignMatcher(model.signs, self._trail, self._active) if any(model.signs) else None
        self._controls = Controls()
        self._missed: Match | None = None
        self._marked: Marking | None = None
        self._time = self._sent_at = -math.inf
        self._scoreboard = Scoreboard(model.names)

    @property
    def scores(self) -> dict[str, float]:
        return self._scoreboard.scores

    @property
    def grabbing(self) -> bool:
        return self._holding.grabbing and self._controls.grab_selects

    def push(self, time: float, person: Person | None, controls: Controls, selecting: bool) -> list[GestureEvent]:
        self._time, joints = time, person.joints if person else {}
        events = self._obey(controls) if controls != self._controls else []
        self._trail.extend(time, joints)
        if controls.muted:
            self._cut()
            return events
        seen = self._glimpsing.see(time, person, self._trail.body)
        counting = self._active & (selecting or not controls.push_to_gesture)
        events += self._holding.see(time, joints, seen, counting, controls.allows(GRAB))
        self._scoreboard.note(time, self._holding.odds)
        selecting = selecting or self.grabbing
        if controls.push_to_gesture and not selecting and self._marked is None:
            self._cut()
            return events
        return events + self._spot(time, seen, controls, selecting)

    def _spot(self, time: float, seen: list[Glimpse | None], controls: Controls, selecting: bool) -> list[GestureEvent]:
        events, matches = [], self._matcher.search(time)
        if self._signs:
            matches = self._signs.search(time, seen, matches)
        if controls.push_to_gesture:
            chosen = judged = self._follow_button(matches, selecting)
        else:
            matches = self._referee.admit(matches)
            chosen, judged = self._referee.decide(time), self._referee.settled
        self._scoreboard.note(time, ((match.gesture, match.odds) for match in judged))
        for match in chosen:
            events += self._send(match, time)
        if not chosen and time - self._sent_at >= controls.cooldown:
            self._progress.observe(matches)
        if controls.push_to_gesture and not selecting:
            return events + self._drop_movements()
        return events + self._report_progress(time) if self._progress else events

    def abandon(self) -> list[GestureEvent]:
        """Drops whatever is under way, and lets go of whatever is held."""
        return self._drop_movements() + self._holding.let_go(self._time)

    def _drop_movements(self) -> list[GestureEvent]:
        self._cut()
        self._referee.clear()
        self._marked = None
        return self._about("cancel", self._progress.expire(math.inf, []))

    def _cut(self) -> None:
        self._trail.cut()
        if self._signs:
            self._signs.cut()

    def _obey(self, controls: Controls) -> list[GestureEvent]:
        before, self._controls = self._controls, controls
        self._active[:] = [controls.active is None or name in controls.active for name in self.model.names]
        self._matcher.allowed = self._active[self.model.templates.gesture]
        if controls.muted:
            return self.abandon()
        same = (before.active, before.push_to_gesture) == (controls.active, controls.push_to_gesture)
        return [] if same else self._drop_movements()

    def _follow_button(self, matches: list[Match], selecting: bool) -> list[Match]:
        self._marked = self._marked or Marking(self._trail)
        self._marked.add(matches)
        if selecting or (best := self._marked.best()) is None:
            return []
        if best.odds <= 0:
            self._note_miss(best, None)
        return [best] if best.odds > 0 else []

    def _send(self, match: Match, time: float) -> list[GestureEvent]:
        if time - self._sent_at < self._controls.cooldown:
            self.near_miss = reports.near_miss(self._name(match), match, "too soon after the last")
            return []
        if (named := self._recognised(match)) != match.gesture:
            self.near_miss = reports.near_miss(self._name(match), match, "too like another", self.model.names[named])
            self._missed = match
            return []
        self._sent_at = time
        if self._missed is not None and self._missed.overlap(match) > 0:
            self.near_miss = self._missed = None
        cancelled = self._about("cancel", self._progress.finish(match))
        return [*cancelled, reports.event("gesture", self.model, match, self._trail, self._person)]

    def _recognised(self, match: Match) -> int:
        """What the library's recogniser takes it for."""
        type = self.model.types[match.gesture]

        def sample() -> Array:
            times = match.gesture_times(self._trail)
            if type == "sign" and self._signs:
                return filmed([between(hand, *times) or hand for hand in hands_of(match.channel, self._signs.glimpses)])
            return self._trail.path(match.channel, *times)

        return self.model.judges.name(type, match.channel == BOTH, sample, match.gesture)

    def _report_progress(self, time: float) -> list[GestureEvent]:
        advanced = list(self._progress.advance([self._trail.travel(channel) for channel in range(3)]))
        expired = self._progress.expire(time, self._referee.waiting + (self._marked.matches if self._marked else []))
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
