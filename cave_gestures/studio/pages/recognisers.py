"""Choosing what names the gestures of each type."""

from functools import partial

from ...events import RECOGNISERS
from ...worker import messages as m
from .. import theme
from ..canvas import Canvas
from ..desk import Page


class RecogniserPage(Page):
    title = "Recognisers"
    hint = "The first of each row is the default."

    def draw(self, canvas: Canvas) -> None:
        chosen = self.desk.catalogue.recognisers
        for (type, names), row in zip(RECOGNISERS.items(), theme.PAGE.rows(1, 1, 1), strict=True):
            heading, choices = row.rows(0.11, 0.24, gap=0.01)
            canvas.text(heading, f"For {type}s", colour=theme.QUIET)
            for name, box in zip(names, choices.columns(1, 1, 1), strict=True):
                canvas.button(box, name, partial(self.desk.tell, m.ChooseRecogniser(type, name)), name == chosen[type])
