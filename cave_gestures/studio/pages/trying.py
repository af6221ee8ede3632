"""Trying gestures out, and learning one from a ghost."""

import math
from typing import NamedTuple

from ...events import GRAB, NearMiss
from ...notices import Notice, Recalled, Recognised
from ...worker import messages as m
from .. import theme
from ..canvas import Bar, Canvas
from ..context import Page, StudioContext
from ..stage import Figure, Player
from .correcting import corrections

TRAIL_SECONDS = 1.5
AFTERMATH_SECONDS = 1.2  # lowering the arm after a gesture is no attempt
VERDICT_SECONDS = 0.6
PASS_MARK = 0.5
SCORE_COLUMNS, SCORE_ROWS = 2, 5
ATTEMPTS_SHOWN = 5
FAINT = -5.0  # log-odds


class Attempt(NamedTuple):
    name: str
    score: float
    end: float
    fault: str | None

    @property
    def colour(self) -> theme.Colour:
        return theme.WARNING if self.fault else theme.GOOD


class AttemptsPage(Page):
    """Shows the operator, and gathers one attempt for each movement."""

    shows_hands = False

    def __init__(self, context: StudioContext) -> None:
        super().__init__(context)
        self.attempts: list[Attempt] = []
        self._began = context.time
        self._miss: NearMiss | None = None
        self._unjudged: NearMiss | None = None
        self._stirred_at = context.time
        self._operator: Figure | None = None

    def hear(self, notice: Notice) -> None:
        if not isinstance(notice, Recognised):
            return
        if (miss := notice.near_miss) and miss != self._miss:
            self._unjudged = miss
        self._miss, self._stirred_at = miss, self.context.time if notice.events else self._stirred_at
        for event in notice.events:
            if event.kind in ("hold", "release") and event.name != GRAB:
                self.takes_arm = event.kind == "release"  # an arm that holds a posture up is not pointing
            if event.kind in ("gesture", "hold"):
                self._add(Attempt(event.name, event.score, event.end, None), event.start)

    def _judge_miss(self) -> None:
        """Not at once: the first part of one gesture is often a near miss of another."""
        if (miss := self._unjudged) is None or self.context.time - max(miss.end, self._stirred_at) < VERDICT_SECONDS:
            return
        self._unjudged, last = None, self.attempts[-1] if self.attempts else None
        if last is None or last.fault or miss.start > last.end + AFTERMATH_SECONDS:
            fault = f"too like {miss.rival}" if miss.rival else miss.reason
            self._add(Attempt(miss.name, min(miss.score, PASS_MARK), miss.end, fault), miss.start)

    def _add(self, attempt: Attempt, start: float) -> None:
        if start < self._began:
            return
        if self.attempts and (last := self.attempts[-1]).fault and start < last.end + AFTERMATH_SECONDS:
            if attempt.fault and attempt.score < last.score:
                return
            self.attempts.pop()
        self.attempts.append(attempt)

    def update(self, moved: bool) -> None:
        self._judge_miss()
        if moved and self._operator:
            mirror = self.context.mirror
            crops = mirror.crops if self.shows_hands else None
            self._operator.show(mirror.joints, mirror.trails(self.context.time - TRAIL_SECONDS), crops)


def _score_bar(canvas: Canvas, box: theme.Box) -> Bar:
    bar = Bar(canvas, box)
    canvas.box(
        theme.Box(box.left + PASS_MARK * box.width - 0.004, box.top - 0.01, 0.008, box.height + 0.02), theme.TEXT
    )
    return bar


class TryPage(AttemptsPage):
    title = "Try the gestures"
    hint = "Of those that pass the mark, the best is sent."

    def __init__(self, context: StudioContext, first: str = "") -> None:
        super().__init__(context)
        names = sorted(context.catalogue.names, key=lambda name: name != first)[: SCORE_COLUMNS * SCORE_ROWS]
        self._scored_at = dict.fromkeys(names, -math.inf) | {name: math.inf for name in names if name == first}
        self._names = names
        self.shows_hands = any(entry.portrait for entry in context.catalogue.gestures.values())
        self._scores: dict[str, float] = {}

    def draw(self, canvas: Canvas) -> None:
        stage, side = theme.BODY.columns(1.08, 1.64)
        canvas.box(stage, theme.WELL)
        self._operator = Figure(canvas, stage, theme.FAINT, theme.GOLD)
        self._bars = {}
        for name, box in zip(self._names, side.grid(SCORE_COLUMNS, SCORE_ROWS), strict=False):
            words, bar = box.rows(0.1, 0.04, gap=0.008)
            canvas.text(words, name, theme.SMALL)
            self._bars[name] = _score_bar(canvas, bar)
        recalled = [each for each in self.context.recalled.attempts if each.start > self._began]
        sent = next((each for each in reversed(recalled) if each.sent), None)
        # Pointing at a button may itself come faintly near a gesture, and must not displace the attempt.
        tried = next((each for each in reversed(recalled) if each.sent or each.log_odds > FAINT), None)
        actions = corrections(self.context, sent, (tried.start, tried.end) if tried else None)
        verdict, *boxes = theme.ACTIONS.columns(2.6, *[1] * len(actions))
        canvas.box(verdict, theme.WELL)
        self._verdict = canvas.text(verdict, size=theme.NORMAL if actions else theme.LARGE, centred=True)
        for (label, action), box in zip(actions.items(), boxes, strict=True):
            canvas.button(box, label, action)

    def hear(self, notice: Notice) -> None:
        super().hear(notice)
        self.context.stale |= isinstance(notice, Recalled)
        if isinstance(notice, Recognised):
            self._scores = notice.scores
            for name in sorted(notice.scores, key=lambda name: notice.scores[name]):
                self._give_room(name)

    def _give_room(self, name: str) -> None:
        """In a large library, a gesture that scores takes the place of the one that has been quiet longest."""
        if name not in self._names:
            quietest = min(reversed(self._names), key=lambda other: self._scored_at[other])
            self._names[self._names.index(quietest)], self.context.stale = name, True
        self._scored_at[name] = max(self._scored_at.get(name, -math.inf), self.context.time)

    def update(self, moved: bool) -> None:
        super().update(moved)
        sent = [attempt.name for attempt in self.attempts[-1:] if not attempt.fault]
        for name, bar in self._bars.items():
            score = self._scores.get(name, 0.0)
            bar.show(score, theme.GOOD if name in sent and score > PASS_MARK else theme.QUIET)
        if self.attempts:
            name, score, _, fault = last = self.attempts[-1]
            self._verdict.show(f"Nearly {name}: {fault}" if fault else f"✓ {name}, {score:.0%}", last.colour)
        else:
            self._verdict.show("Make a gesture.", theme.QUIET)


class PracticePage(AttemptsPage):
    hint = "Follow the blue hand. Yours is gold."

    def __init__(self, context: StudioContext, name: str) -> None:
        super().__init__(context)
        self.title, self._name = f"Practise {name}", name
        entry = context.catalogue.gestures[name]
        self._take = next(take for take in entry.takes if take not in entry.damaged_takes)
        self._ghost: Player | None = None
        context.send(m.Inspect(name, self._take, review=False))

    def draw(self, canvas: Canvas) -> None:
        stage, side = theme.PAGE.columns(1.5, 1.2)
        canvas.box(stage, theme.WELL)
        ghost, playback = Figure(canvas, stage, (0.12, 0.25, 0.38, 1), theme.GHOST), self.context.playback
        self._ghost = Player(ghost, playback) if playback and playback.name == self._name else None
        self._operator = Figure(canvas, stage, (0, 0, 0, 0), theme.GOLD)
        score, verdict, tally, *history = side.rows(0.3, 0.22, 0.1, *[0.045] * ATTEMPTS_SHOWN, gap=0.045)
        attempts = [self._judged(attempt) for attempt in self.attempts if attempt.name in self.context.catalogue.names]
        if not attempts:
            canvas.text(verdict, "Your turn.", theme.LARGE, theme.QUIET, centred=True)
            return
        last, passed = attempts[-1], sum(not attempt.fault for attempt in attempts)
        canvas.text(score, f"{last.score:.0%}", 0.25, last.colour, centred=True)
        canvas.text(verdict, (last.fault or "well done").capitalize(), theme.LARGE, last.colour, centred=True)
        canvas.text(tally, f"{passed} of {len(attempts)} recognised", theme.SMALL, theme.QUIET, centred=True)
        for attempt, box in zip(reversed(attempts), history, strict=False):
            _score_bar(canvas, box).show(attempt.score, attempt.colour)

    def _judged(self, attempt: Attempt) -> Attempt:
        return attempt if attempt.name == self._name else attempt._replace(score=0, fault=f"more like {attempt.name}")

    def _add(self, attempt: Attempt, start: float) -> None:
        super()._add(attempt, start)
        self.context.stale = True

    def update(self, moved: bool) -> None:
        super().update(moved)
        if self._ghost:
            self._ghost.show(self.context.time - self._began)
