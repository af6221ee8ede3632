"""Saying who is performing, and prompting them through a recording by which the library can be measured."""

import math
from functools import partial
from itertools import count

from ...notices import Notice, Prompted, StatusText, TestSaved
from ...worker import messages as m
from .. import theme
from ..canvas import Canvas
from ..context import Page, StudioContext
from ..stage import Figure, Player
from .message import MessagePage, problem_page
from .tiles import Tile, TilePage


class PerformerPage(TilePage):
    title = "Who is performing?"
    hint = "Takes note this, so that the library can be scored on people left out."

    def tiles(self) -> list[Tile]:
        known = sorted({*self.context.catalogue.performers, self.context.performer} - {""})
        new = next(name for number in count(1) if (name := f"person {number}") not in known)
        choices = {"Somebody new": new, "Not noted": ""} | {name: name for name in known}
        return [
            Tile(label, partial(self._choose, name), primary=name == self.context.performer)
            for label, name in choices.items()
        ]

    def _choose(self, name: str) -> None:
        self.context.performer = name
        self.context.back()


class TestPage(Page):
    title = "Test a newcomer"
    hint = "Watch the blue hand. On Go, make the gesture once."
    takes_arm = False

    def __init__(self, context: StudioContext) -> None:
        super().__init__(context)
        self._prompt: Prompted | None = None
        self._ghost: Player | None = None
        context.send(m.RecordTest(context.performer))

    def draw(self, canvas: Canvas) -> None:
        (stage, side), playback, prompt = theme.PAGE.columns(1.5, 1.2), self.context.playback, self._prompt
        canvas.box(stage, theme.WELL)
        ghost, self._began = Figure(canvas, stage, (0.12, 0.25, 0.38, 1), theme.GHOST), self.context.time
        self._ghost = Player(ghost, playback) if playback and prompt and playback.name == prompt.name else None
        self._operator = Figure(canvas, stage, (0, 0, 0, 0), theme.GOLD)
        words, sign, tally = side.rows(0.4, 0.55, 0.12)
        self._words, self._sign = (
            canvas.text(words, size=theme.LARGE, centred=True),
            canvas.text(sign, size=theme.HUGE, centred=True),
        )
        self._tally = canvas.text(tally, size=theme.SMALL, centred=True)

    def update(self, moved: bool) -> None:
        if prompt := self._prompt:
            self._words.show(prompt.name or "Talk and move about, but make no gesture.")
            is_go = prompt.is_now and prompt.name
            self._sign.show("Go" if is_go else str(math.ceil(prompt.left)), theme.GOOD if is_go else theme.TEXT)
            self._tally.show(f"{prompt.number} of {prompt.total}", theme.QUIET)
        if self._ghost:
            self._ghost.show(self.context.time - self._began)
        if moved:
            self._operator.show(self.context.mirror.joints)

    def hear(self, notice: Notice) -> None:
        context = self.context
        match notice:
            case Prompted(name):
                context.stale |= self._prompt is None or name != self._prompt.name
                self._prompt = notice
            case TestSaved(file):
                words = f"It is {file}. Give it to `cave-gestures evaluate` as --stream, to see how the library did."
                context.swap(MessagePage(context, "The test is saved", words, {}, "Done"))
            case StatusText(text, problem=True):
                context.swap(problem_page(context, text))

    def leave(self) -> None:
        self.context.send(m.CancelRecording())
