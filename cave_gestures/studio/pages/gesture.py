"""One gesture: its takes played back, the coach's view of them, and the way to add more."""

import math
from functools import partial

from ...gesture_types import HOLD_SECONDS, TYPES, GestureType
from ...library.catalogue import Entry, Review
from ...notices import Notice, PlaybackReply
from ...worker import messages as m
from .. import theme
from ..canvas import Canvas
from ..context import Page, StudioContext
from ..stage import Figure, Player
from .editing import EditPage
from .recording import COUNTDOWN, record
from .tiles import Actions
from .trying import PracticePage, TryPage

HANDS = {"right": "right hand", "left": "left hand", "both": "both hands"}
CHIPS = 6  # takes in a row


class GesturePage(Page):
    def __init__(self, context: StudioContext, name: str) -> None:
        super().__init__(context)
        self.title = name
        self._new_name = name
        self._type: GestureType = "path"
        self._take = 0
        self._undo: m.Delete | m.Restore | None = None
        self._asked: tuple[object, ...] = ()
        self._player: Player | None = None
        self._began = 0.0

    def draw(self, canvas: Canvas) -> None:
        if self._new_name in self.context.catalogue.names:
            self.title = self._new_name
        context, name = self.context, self.title
        entry = context.catalogue.gestures.get(name) or Entry(name, "path", (), ())
        if self._take not in entry.takes:
            self._take = max((take for take in entry.takes if take < self._take), default=max(entry.takes, default=0))
        self.hint = context.needs.get(name, "")
        stage, side = theme.BODY.columns(1.08, 1.64)
        canvas.box(stage, theme.WELL)
        self._figure, self._player = Figure(canvas, stage, theme.FAINT, theme.GOLD), None
        if entry.takes:
            self._type = entry.type
            self._play(entry)
            chips, words = side.rows(0.2, 0.68)
            self._draw_takes(canvas, chips, entry, context.reviews.get(name))
            self._coach(canvas, words, entry, context.reviews.get(name))
        else:
            self._draw_types(canvas, side)
        enough = (review := context.reviews.get(name)) is not None and review.enough
        canvas.actions(self._actions(entry), primary="Try" if enough else "Record")

    def update(self, moved: bool) -> None:
        if self._player:
            self._player.show(self.context.time - self._began)
        elif moved and not self._take:
            self._figure.show(
                self.context.mirror.joints, crops=self.context.mirror.crops if TYPES[self._type].shaped else None
            )

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, PlaybackReply):
            self._began = self.context.time

    def _draw_types(self, canvas: Canvas, box: theme.Box) -> None:
        choices, words = box.rows(0.2, 0.68)
        for type, choice in zip(TYPES, choices.columns(*[1] * len(TYPES), gap=0.025), strict=True):
            canvas.button(choice, type.capitalize(), partial(self._choose, type), type == self._type)
        canvas.text(words.inset(0.03), TYPES[self._type].description)

    def _choose(self, type: GestureType) -> None:
        self._type, self.context.stale = type, True

    def _play(self, entry: Entry) -> None:
        context, name = self.context, self.title
        if self._take in entry.damaged_takes:
            return
        shown = context.playback is not None and (context.playback.name, context.playback.take) == (name, self._take)
        if self._asked != (wanted := (name, self._take, context.listing)):
            self._asked = wanted
            context.send(m.Inspect(name, self._take, review=True))
        if shown and context.playback:
            self._player = Player(self._figure, context.playback)

    def _draw_takes(self, canvas: Canvas, row: theme.Box, entry: Entry, review: Review | None) -> None:
        takes, marks = entry.takes, dict.fromkeys(entry.damaged_takes, " ✗")
        for take in review.takes if review else ():
            marks[take.number] = " !" if take.flags else " ✓" * take.recognised
        index, boxes = takes.index(self._take), row.columns(*[1] * CHIPS, gap=0.025)
        if len(takes) > CHIPS:
            before, *boxes, after = boxes
            first = math.floor(index / len(boxes)) * len(boxes)
            for label, box, to in (("◀", before, first - 1), ("▶", after, first + len(boxes))):
                canvas.button(box, label, partial(self._show, takes[to]) if 0 <= to < len(takes) else None)
            takes = takes[first:]
        for number, box in zip(takes, boxes, strict=False):
            canvas.button(box, f"{number}{marks.get(number, '')}", partial(self._show, number), number == self._take)

    def _coach(self, canvas: Canvas, box: theme.Box, entry: Entry, review: Review | None) -> None:
        this, quality, warnings, advice = box.rows(0.19, 0.11, 0.19, 0.19, gap=0)
        if self._take in entry.damaged_takes:
            canvas.text(this, f"Take {self._take} is damaged, and is left out.", colour=theme.WARNING)
        elif review:
            take = next(take for take in review.takes if take.number == self._take)
            score = [] if take.score is None else [f"scores {take.score:.0%}"]
            hands = [HANDS[self.context.playback.hand]] if self._player and self.context.playback else []
            notes = ", ".join(take.flags or (*hands, *score))
            canvas.text(this, f"Take {take.number}: {notes}", colour=theme.WARNING if take.flags else theme.TEXT)
        else:
            canvas.text(this, f"Take {self._take}", colour=theme.QUIET)
        if review:
            canvas.text(quality, _sentence(review.quality), theme.SMALL, theme.QUIET)
            canvas.text(warnings, _sentence("; ".join(review.warnings)), colour=theme.WARNING)
            canvas.text(advice, review.advice, colour=theme.GOOD if review.enough else theme.GOLD)

    def _actions(self, entry: Entry) -> Actions:
        context, name, usable = self.context, self.title, len(entry.takes) > len(entry.damaged_takes)
        trying: Actions = {
            "Try": (lambda: context.push(TryPage(context, name))) if usable else None,
            "Practise": (lambda: self._session(PracticePage(context, name))) if usable else None,
        }
        if context.catalogue.locked:
            return trying
        return {
            "Record": partial(
                record,
                context,
                m.RecordTake(
                    name, HOLD_SECONDS if TYPES[self._type].held else None, COUNTDOWN, self._type, context.performer
                ),
                self._recorded,
            ),
            "Undo": self._undo_last if self._undo else None,
            **trying,
            "Edit": (lambda: context.push(EditPage(context, name, self._take, self._edited))) if entry.takes else None,
        }

    def _session(self, page: Page) -> None:
        self._asked = ()  # it will ask for another take
        self.context.push(page)

    def _show(self, take: int) -> None:
        self._take, self.context.stale = take, True

    def _recorded(self, take: int) -> None:
        self._take, self._undo = take, m.Delete(self.title, take)

    def _edited(self, edit: m.Edit) -> None:
        match edit:
            case m.Rename(_, new_name):
                self._new_name, self._undo = new_name, None
            case m.Delete(name, int(take)):
                self._undo = m.Restore(name, take)
            case m.Delete():
                self.context.back()

    def _undo_last(self) -> None:
        if (undo := self._undo) and undo.take:
            self.context.send(undo)
            self.context.say(f"Take {undo.take} is {'deleted' if isinstance(undo, m.Delete) else 'restored'}.")
            self._undo, self.context.stale = None, True


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}." if words else ""
