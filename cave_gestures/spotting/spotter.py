"""Finds one person's gestures in the stream of their joints and hand shapes."""

import math

import numpy as np

from recognizers.spotting.features import BOTH
from recognizers.spotting.marking import Marking, as_meant
from recognizers.spotting.selection import Candidate, Choice, Selector
from recognizers.spotting.spotter import Spotter

from ..events import GRAB, Controls, GestureEvent, Kind, NearMiss
from ..frames import Person
from ..geometry import Array
from ..tuning import Tuning
from . import reports
from .holding import Holding
from .model import Model
from .observations import HandObservation, HandObserver, between, filmed
from .progress import Progress, Scoreboard
from .sign_search import SignMatcher
from .trajectory import Trajectory, as_sample, hands_of

NO_HANDS: list[HandObservation | None] = [None, None]


def _shifted(candidate: Candidate, offset: float) -> Candidate:
    offset = min(offset, 0) if candidate.like_counter_example else offset
    return candidate._replace(log_odds=candidate.log_odds + offset, solo_odds=candidate.solo_odds + offset)


class PersonSpotter:
    """`candidates` are those of the last frame, whether or not any was sent. Models may share a `search`."""

    def __init__(self, model: Model, person: int, search: Spotter | None = None) -> None:
        self.near_miss: NearMiss | None = None
        self.candidates: list[Candidate] = []
        self.model, self._person = model, person
        self._trajectory, self._spotter, self._selector = (
            Trajectory(),
            search or Spotter(model.templates, model.surely_meant),
            Selector(),
        )
        self._progress, self._scoreboard = Progress(), Scoreboard(model.names)
        self._observer, self._holding = HandObserver(), Holding(model, person)
        self._active = np.ones(len(model.names), bool)
        self._signs = SignMatcher(model.signs, self._active) if any(model.signs) else None
        self._controls, self._is_tuned = Controls(), any(each != Tuning() for each in model.tunings)
        self._missed: Candidate | None = None
        self._marking: Marking | None = None
        self._time = self._sent_at = -math.inf

    @property
    def scores(self) -> dict[str, float]:
        return self._scoreboard.scores

    @property
    def grabbing(self) -> bool:
        return self._holding.grabbing and self._controls.grab_selects

    def push(self, time: float, person: Person | None, controls: Controls, selecting: bool) -> list[GestureEvent]:
        self._time, joints = time, person.joints if person else {}
        events = self._obey(controls) if controls != self._controls else []
        frame = self._trajectory.extend(time, joints)
        if controls.muted:
            return events
        seen = self._observer.see(time, person, self._trajectory.body) if person and person.crops else NO_HANDS
        if seen is not NO_HANDS or self._holding or (person and person.grips) or self.model.poses:
            counting = self._active & (selecting or not controls.push_to_gesture)
            events += self._holding.see(time, person, seen, self._trajectory.body, counting, controls.allows(GRAB))
            self._scoreboard.note(time, self._holding.odds)
        self._scoreboard.expire(time)
        if not controls.push_to_gesture:
            return events + self._spot(frame, seen)
        if selecting or self.grabbing:
            return events + self._mark(frame, seen)
        return events + self._judge_marked(self._marking, frame, seen) if self._marking else events

    def abandon(self) -> list[GestureEvent]:
        """Drops whatever is under way, and lets go of whatever is held."""
        return self._drop_movements() + self._holding.let_go(self._time)

    def _obey(self, controls: Controls) -> list[GestureEvent]:
        before, self._controls = self._controls, controls
        self._active[:] = [controls.active is None or name in controls.active for name in self.model.names]
        self._spotter.allow(self._active)
        if controls.muted:
            return self.abandon()
        same = (before.active, before.push_to_gesture) == (controls.active, controls.push_to_gesture)
        return [] if same else self._drop_movements()

    def _drop_movements(self) -> list[GestureEvent]:
        self._spotter.restart()
        self._selector.clear()
        self._marking = None
        if self._signs:
            self._signs.restart()
        return self._about("cancel", self._progress.expire(math.inf, []))

    def _with_shapes(self, candidates: list[Candidate], seen: list[HandObservation | None]) -> list[Candidate]:
        self.candidates = self._signs.search(self._time, seen, candidates) if self._signs else candidates
        if self._is_tuned and self.candidates:
            tunings = self.model.tunings
            allowed = (each for each in self.candidates if each.channel in tunings[each.gesture].channels)
            self.candidates = [_shifted(each, tunings[each.gesture].offset) for each in allowed]
        return self.candidates

    def _spot(self, frame: Array, seen: list[HandObservation | None]) -> list[GestureEvent]:
        found, selector = self._with_shapes(self._spotter.push(self._time, frame), seen), self._selector
        if not (found or selector.waiting or self._progress):
            return []
        found = selector.admit(self._time, found) if found else found
        if whole := [each for each in found if each.share == 1]:
            self._note(whole)
        passing = selector.waiting
        choices = selector.select(self._time) if passing else []
        events = [event for choice in choices for event in self._send(choice, passing)]
        return events + self._follow_progress([] if choices else found, selector.waiting)

    def _mark(self, frame: Array, seen: list[HandObservation | None]) -> list[GestureEvent]:
        found = self._with_shapes(as_meant(self._spotter.push(self._time, frame)), seen)
        self._marking = self._marking or Marking(self._spotter, self._time)
        self._marking.add(found)
        return self._follow_progress(found, self._marking.passing)

    def _judge_marked(self, marking: Marking, frame: Array, seen: list[HandObservation | None]) -> list[GestureEvent]:
        marking.add(self._with_shapes(as_meant(self._spotter.push(self._time, frame) + self._spotter.finish()), seen))
        events = []
        if readings := marking.readings():
            self._note(readings[:1])
            passing = [each for each in readings if each.log_odds > 0]
            events = self._send(Choice(passing[0]), passing) if passing else []
        return events + self._drop_movements()

    def _note(self, whole: list[Candidate]) -> None:
        """Shows the scores of finished movements, and keeps the nearest miss of the latest."""
        self._scoreboard.note(self._time, ((each.gesture, each.log_odds) for each in whole))
        best, last = max(whole, key=lambda each: each.rank), self._missed
        if best.log_odds <= 0 and (last is None or best.start > last.end or best.rank > last.rank):
            self.near_miss, self._missed = reports.near_miss(self._name(best), best), best

    def _send(self, choice: Choice, passing: list[Candidate]) -> list[GestureEvent]:
        """Sends the gesture that the classifier names, if that is among the `passing` readings of the movement."""
        candidate, rival = choice
        if self._time - self._sent_at < self._controls.cooldown:
            return self._refuse(candidate, "too soon after the last")
        if (named := rival.gesture if rival else self._recognised(candidate)) != candidate.gesture:
            readings = [each for each in passing if each.gesture == named and each.overlaps(candidate)]
            if rival or not readings:
                return self._refuse(candidate, "too like another", self.model.names[named])
            candidate = max(readings, key=lambda each: each.rank)
            self._selector.note_renamed(choice.candidate, candidate)
        self._sent_at = self._time
        if self._missed is not None and self._missed.end > candidate.start:
            self.near_miss = self._missed = None
        return self._about("cancel", self._progress.finish(candidate)) + self._about("gesture", [candidate])

    def _refuse(self, candidate: Candidate, why: str, rival: str | None = None) -> list[GestureEvent]:
        self.near_miss, self._missed = reports.near_miss(self._name(candidate), candidate, why, rival), candidate
        return []

    def _recognised(self, candidate: Candidate) -> int:
        """The gesture that the library's classifier takes a candidate for."""
        type, channel, span = self.model.types[candidate.gesture], candidate.channel, candidate.span

        def sample() -> Array:
            if type == "sign" and self._signs:
                return filmed([between(hand, *span) or hand for hand in hands_of(channel, self._signs.observations)])
            return as_sample(self._trajectory.in_body_frame(channel, *span))

        return self.model.classifiers.name(type, channel == BOTH, sample, candidate.gesture)

    def _follow_progress(self, found: list[Candidate], waiting: list[Candidate]) -> list[GestureEvent]:
        cooling = self._time - self._sent_at < self._controls.cooldown
        advanced, expired = [] if cooling else self._progress.observe(found), self._progress.expire(self._time, waiting)
        for each in expired:
            if self._trajectory.lost(each.channel):
                self._refuse(each._replace(log_odds=0.0, end=self._time), "hand lost")
        return self._about("progress", advanced) + self._about("cancel", expired)

    def _about(self, kind: Kind, candidates: list[Candidate]) -> list[GestureEvent]:
        return [reports.event(kind, self._name(each), each, self._trajectory, self._person) for each in candidates]

    def _name(self, candidate: Candidate) -> str:
        return self.model.names[candidate.gesture]
