"""Recording a take or the background, with no hand to spare for buttons."""

import math
from collections.abc import Callable
from functools import partial

from ...frames import HANDS
from ...gesture_types import TYPES
from ...library.layout import BACKGROUND_SECONDS
from ...notices import Capturing, Notice, StatusText, Stored, Unsaved
from ...worker import messages as m
from .. import theme
from ..canvas import Bar, Canvas
from ..context import Page, StudioContext
from ..stage import Figure
from .message import Choices, problem_page
from .tiles import counted

COUNTDOWN = 3.0
BACKGROUND_TRAIL = 1.0  # seconds
PROMPTS = {
    "countdown": ("", "Get ready, with the arm down or already up."),
    "ready": ("Go", "Make the gesture."),
    "moving": ("●", "Then lower the arm, or hold still."),
    "done": ("✓", "Saving…"),
}


class RecordPage(Page):
    """It goes back once the take is on disk, and tells `stored` its number."""

    takes_arm = False

    def __init__(
        self, context: StudioContext, order: m.RecordTake, stored: Callable[[int], None], retry: bool = False
    ) -> None:
        super().__init__(context)
        self.title = f"Recording {order.name or 'the background'}"
        self.hint = "Recording stops by itself."
        self._order, self._stored = order, stored
        self._state = Capturing("done", 0) if retry else Capturing("countdown", order.countdown)
        self._trail_began, self._unsaved = math.inf, False
        context.send(m.SaveAgain() if retry else order)

    def draw(self, canvas: Canvas) -> None:
        stage, side = theme.PAGE.columns(1.5, 1.2)
        canvas.box(stage, theme.WELL)
        self._figure = Figure(canvas, stage, theme.FAINT, theme.GOLD)
        sign, words, bar = side.rows(0.6, 0.36, 0.06)
        self._sign, self._words = canvas.text(sign, size=theme.HUGE, centred=True), canvas.text(words, centred=True)
        self._bar = Bar(canvas, bar) if self._order.seconds else None

    def update(self, moved: bool) -> None:
        context, phase, left, seconds = self.context, self._state.phase, self._state.left, self._order.seconds
        (sign, words), traits = PROMPTS[phase], TYPES[self._order.type or "path"]
        if self._order.name is None and phase != "done":
            words = "Talk, point and move about, but make no gesture."
        if traits.held and phase != "done":
            words = traits.hold_prompt
        if seconds and self._bar and phase != "countdown":
            self._bar.show(1 - left / seconds)
        colour = {"ready": theme.GOOD, "done": theme.GOOD, "moving": theme.WARNING}.get(phase, theme.TEXT)
        self._sign.show(sign or str(math.ceil(left)), colour)
        if (operator := context.mirror.operator) is None:
            self._words.show("Nobody is in view.", theme.WARNING)
        elif raised := [hand for hand in operator.hidden if context.mirror.is_raised(hand)]:
            self._words.show(f"The sensor cannot see your {raised[0].replace('_', ' ')}.", theme.WARNING)
        elif traits.shaped and not operator.crops and any(map(context.mirror.is_raised, HANDS)):
            self._words.show("Come nearer, and keep the hand clear of your body.", theme.WARNING)
        else:
            self._words.show(words)
        if moved:
            since = context.time - BACKGROUND_TRAIL if self._order.name is None else self._trail_began
            self._figure.show(
                context.mirror.joints, context.mirror.trails(since), context.mirror.crops if traits.shaped else None
            )

    def hear(self, notice: Notice) -> None:
        context = self.context
        match notice:
            case Capturing(phase):
                self._state = notice
                if phase in ("countdown", "ready"):
                    self._trail_began = context.time
            case Stored(_, take):
                context.back()
                self._stored(take)
            case Unsaved():
                self._unsaved = True
            case StatusText(text, problem=True):
                again = partial(record, context, self._order, self._stored, self._unsaved)
                choices: Choices = {"Save again" if self._unsaved else "Record again": again}
                context.swap(problem_page(context, text, choices))

    def leave(self) -> None:
        self.context.send(m.CancelRecording())


def record(context: StudioContext, order: m.RecordTake, stored: Callable[[int], None], retry: bool = False) -> None:
    context.push(RecordPage(context, order, stored, retry))


class BackgroundPage(Page):
    title = "Background"

    def draw(self, canvas: Canvas) -> None:
        context, background = self.context, self.context.catalogue.background
        canvas.box(theme.BODY, theme.WELL)
        words, count = theme.BODY.inset(0.1).rows(3, 1)
        canvas.text(
            words,
            f"Move for {BACKGROUND_SECONDS:.0f} seconds as you would in a demo: talk with your hands, point, scratch"
            " your head. Whatever in it looks like a gesture will then no longer be taken for one.",
            centred=True,
        )
        canvas.text(count, counted(len(background.takes), "recording") + " so far", colour=theme.GOLD, centred=True)
        order = m.RecordTake(None, BACKGROUND_SECONDS, COUNTDOWN)
        last = partial(context.send, m.Delete(None, background.takes[-1])) if background.takes else None
        start = partial(record, context, order, lambda _: context.say("The background is saved."))
        canvas.actions({"Record": start, "Delete the last": last}, primary="Record")
