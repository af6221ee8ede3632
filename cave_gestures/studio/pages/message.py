"""Something to read, and a choice."""

from collections.abc import Callable
from functools import partial

from .. import theme
from ..canvas import Canvas
from ..context import Page, StudioContext

Choices = dict[str, Callable[[], object]]


class MessagePage(Page):
    """Each choice first goes back. The last is the way out, and does nothing else."""

    def __init__(self, context: StudioContext, title: str, text: str, choices: Choices, way_out: str) -> None:
        super().__init__(context)
        self.title, self._text, self._choices = title, text, choices | {way_out: lambda: None}

    def draw(self, canvas: Canvas) -> None:
        canvas.box(theme.BODY, theme.WELL)
        canvas.text(theme.BODY.inset(0.08), self._text, 0.11, centred=True)
        actions = {label: partial(self._choose, action) for label, action in self._choices.items()}
        canvas.actions(dict(actions), primary=next(iter(actions)))

    def _choose(self, action: Callable[[], object]) -> None:
        self.context.back()
        action()


def problem_page(context: StudioContext, problem: str, choices: Choices | None = None) -> MessagePage:
    return MessagePage(context, "That did not work", f"{problem[:1].upper()}{problem[1:]}.", choices or {}, "OK")
