"""The first page."""

from collections.abc import Callable
from functools import partial

from ...library.catalogue import Attempt
from ...notices import Listed, Notice, Recalled, StatusText
from ...worker import messages as m
from .. import theme
from ..canvas import Canvas
from ..context import Page, StudioContext
from .browsing import LibraryPage, PracticeChoice
from .calibrating import calibration_page
from .correcting import corrections
from .measuring import PerformerPage, TestPage
from .message import problem_page
from .recording import BackgroundPage
from .teaching import NeededPage, NewGesturePage
from .tiles import Actions, Tile, TilePage, counted
from .trying import TryPage

RECENT = 60.0  # seconds for which a gesture that was sent is offered for correction


class HomePage(TilePage):
    title = "Gesture studio"
    shape = (4, 2)
    _has_asked = False
    _before: tuple[Attempt | None, tuple[float, float] | None] | None = None  # the gesture sent, and the last movement

    def draw(self, canvas: Canvas) -> None:
        if self.context.listing is None:
            canvas.text(theme.BODY, "Starting…", theme.LARGE, theme.QUIET, centred=True)
            return
        locked = self.context.catalogue.locked
        self.hint = "This library is locked." if locked else "Point at a button, and hold still to press it."
        super().draw(canvas)

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, StatusText) and self.context.listing is None:
            self.context.push(
                problem_page(self.context, notice.text, {"Try again": partial(self.context.send, m.Browse())})
            )
        if isinstance(notice, Recalled) and not self._has_asked:
            sent = (each for each in reversed(notice.attempts) if each.sent and self.context.time - each.end < RECENT)
            self._before = next(sent, None), notice.movement or (self._before and self._before[1])
        if isinstance(notice, Listed) and not self._has_asked:
            self._has_asked = True
            if self.context.missing:
                self.context.push(NeededPage(self.context))

    def actions(self) -> Actions:
        return corrections(self.context, *self._before) if self._before and self.context.catalogue.names else {}

    def tiles(self) -> list[Tile]:
        context, names, free = self.context, self.context.catalogue.names, not self.context.catalogue.locked

        def opens(page: Callable[[StudioContext], Page], possible: object = True) -> Callable[[], None] | None:
            return (lambda: context.push(page(context))) if possible else None

        teaching = f"The scene needs {len(context.missing)}" if context.missing else "In two or three takes"
        return [
            Tile("Teach a gesture", opens(NewGesturePage, free), teaching, primary=free),
            Tile("Try", opens(TryPage, names), "Live scores for every gesture"),
            Tile("Practise", opens(PracticeChoice, names), "Follow a ghost hand"),
            Tile("Library", opens(LibraryPage), counted(len(names), "gesture")),
            Tile("Background", opens(BackgroundPage, free), "Movement that means nothing"),
            Tile("Calibrate", opens(calibration_page, free), "Find where the sensor is"),
            Tile("Test", opens(TestPage, names and free), "Prompt a newcomer"),
            Tile("Performer", opens(PerformerPage, free), context.performer or "Not noted"),
        ]
