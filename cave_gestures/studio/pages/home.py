"""The first page."""

from collections.abc import Callable
from functools import partial

from ...worker import messages as m
from .. import theme
from ..canvas import Canvas
from ..desk import Desk, Page
from .browsing import LibraryPage, PracticeChoice
from .calibrating import calibration_page
from .message import problem_page
from .recording import BackgroundPage
from .teaching import NeededPage, NewGesturePage
from .tiles import Tile, TilePage, counted
from .trying import TryPage


class HomePage(TilePage):
    title = "Gesture studio"
    shape = (3, 2)
    _has_asked = False

    def draw(self, canvas: Canvas) -> None:
        if self.desk.listing is None:
            canvas.text(theme.BODY, "Starting…", theme.LARGE, theme.QUIET, centred=True)
            return
        locked = self.desk.catalogue.locked
        self.hint = "This library is locked." if locked else "Point at a button, and hold still to press it."
        super().draw(canvas)

    def hear(self, notice: m.Notice) -> None:
        if isinstance(notice, m.StatusText) and self.desk.listing is None:
            self.desk.push(problem_page(self.desk, notice.text, {"Try again": partial(self.desk.send, m.Browse())}))
        if isinstance(notice, m.Listed) and not self._has_asked:
            self._has_asked = True
            if self.desk.missing:
                self.desk.push(NeededPage(self.desk))

    def tiles(self) -> list[Tile]:
        desk, names, free = self.desk, self.desk.catalogue.names, not self.desk.catalogue.locked

        def opens(page: Callable[[Desk], Page], possible: object = True) -> Callable[[], None] | None:
            return (lambda: desk.push(page(desk))) if possible else None

        teaching = (
            f"The scene needs {counted(len(desk.missing), 'gesture')}"
            if desk.missing
            else "Two or three takes are enough"
        )
        return [
            Tile("Teach a gesture", opens(NewGesturePage, free), teaching, primary=free),
            Tile("Try", opens(TryPage, names), "Live scores for every gesture"),
            Tile("Practise", opens(PracticeChoice, names), "Follow a ghost hand"),
            Tile("Library", opens(LibraryPage), counted(len(names), "gesture")),
            Tile("Background", opens(BackgroundPage, free), "Movement that means nothing"),
            Tile("Calibrate", opens(calibration_page, free), "Find where the sensor is"),
        ]
