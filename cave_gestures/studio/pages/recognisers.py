"""Choosing what names the gestures of each type."""

import math
from functools import partial

from ...gesture_types import TYPES
from ...plugins.classifiers import parse
from ...worker import messages as m
from .. import theme
from ..canvas import Canvas
from ..context import Page

SHOWN = 3  # buttons in a row; with plug-ins, the row turns


class RecogniserPage(Page):
    title = "Recognisers"
    hint = "The defaults are Spotter, SignClassifier and PostureClassifier."

    _first = 0

    def _turn(self) -> None:
        self._first += SHOWN
        self.context.stale = True

    def draw(self, canvas: Canvas) -> None:
        catalogue = self.context.catalogue
        plugins = self.context.listing.plugins if self.context.listing else {}
        types = [type for type, traits in TYPES.items() if traits.has_choice]
        for type, row in zip(types, theme.PAGE.rows(*[1] * len(types)), strict=True):
            names = (*TYPES[type].recognisers, *plugins.get(type, ()))
            heading, choices = row.rows(0.11, 0.24, gap=0.01)
            chosen = parse(catalogue.recognisers[type], type)
            canvas.text(
                heading,
                f"For {type}s" + f": {chosen}" * (len(names) > SHOWN or bool(chosen.parameters)),
                colour=theme.QUIET,
            )
            boxes = choices.columns(*[1] * SHOWN, *[0.45] * (len(names) > SHOWN))
            first = self._first % (SHOWN * math.ceil(len(names) / SHOWN))
            for name, box in zip(names[first : first + SHOWN], boxes, strict=False):
                choose = m.ChooseRecogniser(type, str(chosen) if name == chosen.name else name)
                canvas.button(box, name.rpartition(":")[2], partial(self.context.send, choose), name == chosen.name)
            if len(names) > SHOWN:
                canvas.button(boxes[-1], "More", self._turn)
