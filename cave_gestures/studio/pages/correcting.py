"""Saying what a movement was meant as, and setting a gesture's sensitivity, hand and takes' ends."""

from functools import partial

from ...library.catalogue import Attempt
from ...notices import Notice, Recalled
from ...tuning import score_of
from ...worker import messages as m
from .. import theme
from ..canvas import Canvas
from ..context import Page, StudioContext
from ..stage import Figure, Player
from .tiles import Actions, Tile, TilePage, counted, gesture_tile

SHOWN_SCORES, SENSITIVITY_STEP, TRIM_STEP = 12, 0.2, 0.1
HANDS = {"either": "Either hand", "right": "Right hand", "left": "Left hand"}


def corrections(context: StudioContext, sent: Attempt | None, movement: tuple[float, float] | None) -> Actions:
    """The buttons for a gesture that was sent and for the last movement, as far as there are such."""
    actions: Actions = {}
    if sent:
        actions[f"Not {sent.name}"] = partial(correct, context, m.NotMeant(sent))
    if movement:
        actions["I meant…"] = lambda: context.push(MeantPage(context, movement))
    if context.corrections:
        actions["Undo"] = partial(correct, context, m.UndoCorrection())
    return {} if context.catalogue.locked else actions


def correct(context: StudioContext, command: m.NotMeant | m.Meant | m.UndoCorrection) -> None:
    context.send(command)
    context.corrections += -1 if isinstance(command, m.UndoCorrection) else 1
    context.stale = True


class MeantPage(TilePage):
    title = "Which did you mean?"
    hint = "Your last movement becomes a take of it."

    def __init__(self, context: StudioContext, movement: tuple[float, float]) -> None:
        super().__init__(context)
        self._movement = movement

    def tiles(self) -> list[Tile]:
        catalogue = self.context.catalogue
        return [gesture_tile(catalogue.gestures[name], partial(self._choose, name)) for name in catalogue.names]

    def _choose(self, name: str) -> None:
        correct(self.context, m.Meant(name, self._movement))
        self.context.back()


class SensitivityPage(Page):
    hint = "Make the gesture, and others. Bars that reach the line are sent."

    def __init__(self, context: StudioContext, name: str) -> None:
        super().__init__(context)
        self.title, self._name = f"Sensitivity of {name}", name

    def hear(self, notice: Notice) -> None:
        self.context.stale |= isinstance(notice, Recalled)

    def draw(self, canvas: Canvas) -> None:
        context, name = self.context, self._name
        entry = context.catalogue.gestures[name]
        tuning, (chart, side) = entry.tuning, theme.BODY.columns(1.9, 0.8)
        canvas.box(chart, theme.WELL)
        inner, attempts = chart.inset(0.05), [each for each in context.recalled.attempts if each.name == name]
        for attempt, column in zip(attempts[-SHOWN_SCORES:], inner.columns(*[1] * SHOWN_SCORES), strict=False):
            height = max(score_of(odds := attempt.log_odds + tuning.offset), 0.02) * inner.height
            bar = column._replace(top=inner.top + inner.height - height, height=height)
            canvas.box(bar, theme.GOOD if odds > 0 else theme.WARNING)
        canvas.box(theme.Box(inner.left, inner.middle[1] - 0.004, inner.width, 0.008), theme.TEXT)
        if not attempts:
            canvas.text(inner.rows(1, 1)[0], "No recent scores.", colour=theme.QUIET, centred=True)
        number, words = side.rows(1, 1)
        canvas.text(number, f"{tuning.sensitivity:+.1f}" if tuning.sensitivity else "0", 0.25, theme.GOLD, centred=True)
        canvas.text(words, counted(len(entry.mistakes), "counter-example"), theme.SMALL, theme.QUIET, centred=True)

        def step(by: float) -> Actions:
            wanted = min(max(round(tuning.sensitivity + by, 2), -1), 1)
            send = partial(context.send, m.Tune(name, wanted, None))
            return {"Stricter" if by < 0 else "Looser": send if wanted != tuning.sensitivity else None}

        following = [*HANDS, "either"][list(HANDS).index(tuning.hand) + 1]
        hand = {HANDS[tuning.hand]: partial(context.send, m.Tune(name, None, following))}
        canvas.actions({**step(-SENSITIVITY_STEP), **step(SENSITIVITY_STEP), **hand})


class TrimPage(Page):
    hint = "Every frame is kept, so this can always be changed."

    def __init__(self, context: StudioContext, name: str, take: int) -> None:
        super().__init__(context)
        self.title, self._name, self._take = f"Trim take {take}", name, take
        self._player: Player | None = None
        self._began = context.time
        context.send(m.Inspect(name, take, review=False))

    def draw(self, canvas: Canvas) -> None:
        (stage, side), playback = theme.BODY.columns(1.08, 1.64), self.context.playback
        canvas.box(stage, theme.WELL)
        self._player, self._began = None, self.context.time
        if playback is None or (playback.name, playback.take) != (self._name, self._take):
            return
        self._player = Player(Figure(canvas, stage, theme.FAINT, theme.GOLD), playback)
        (start, end), length = playback.span, playback.length
        line, *rows = side.rows(0.12, 0.3, 0.3, gap=0.08)
        canvas.box(line, theme.BUTTON)
        left, width = (
            line.left + line.width * max(start, 0) / length,
            line.width * (min(end, length) - max(start, 0)) / length,
        )
        canvas.box(line._replace(left=left, width=width), theme.GOLD)
        for which, (word, row) in enumerate(zip(("Start", "End"), rows, strict=True)):
            earlier, figure, later = row.columns(1.2, 1, 1.2)
            canvas.text(figure, f"{playback.span[which]:.1f} s", centred=True)
            for box, way, by in ((earlier, "earlier", -TRIM_STEP), (later, "later", TRIM_STEP)):
                span = max(start + by * (which == 0), 0), min(end + by * (which == 1), length)
                possible = span != (start, end) and span[1] - span[0] > 2 * TRIM_STEP
                canvas.button(box, f"{word} {way}", partial(self._trim, span) if possible else None)
        canvas.actions({"Find them for me": partial(self._trim, None) if playback.is_trimmed else None})

    def update(self, moved: bool) -> None:
        if self._player:
            self._player.show(self.context.time - self._began)

    def _trim(self, span: tuple[float, float] | None) -> None:
        self.context.send(m.Trim(self._name, self._take, span))
        self.context.send(m.Inspect(self._name, self._take, review=False))
