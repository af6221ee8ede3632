"""The studio's panels, for scenes: a menu and a caption."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from ..cave import Cave
from ..errors import CaveError
from ..studio import theme
from ..studio.canvas import Canvas
from ..studio.cursor import Cursor
from ..studio.panel import Panel
from ..studio.picking import Picking
from ..studio.theme import PANEL, Box
from .checks import check_handlers, check_positive
from .piece import Piece

ROW, MOST_ROWS, MOST_COLUMNS, COLUMN, MARGIN = 0.21, 5, 3, 1.1, 0.06
LETTER = 0.56  # its usual width, in units of the type's size


class _Hanging(Piece):
    """It hangs on the wall that the operator faces when it is shown, and gives way to the studio."""

    def __init__(self, cave: Cave) -> None:
        super().__init__(cave)
        self._panel = Panel(cave.foreground)
        self._canvas = Canvas(self._own(self._panel.root))

    def _hang(self, box: Box, backdrop: theme.Colour) -> None:
        self._panel.face(self._cave.layout, self._cave.operator, self._cave.snapshot.eye)
        self._canvas.clear()
        self._canvas.box(box, backdrop)

    def _show(self, wanted: bool) -> bool:
        shown = wanted and self.enabled and not self._cave.studio.is_open
        self._panel.root.show() if shown else self._panel.root.hide()
        return shown


class Caption(_Hanging):
    """Shows `text` low on the wall, for `seconds` or until it is changed. An empty text shows nothing."""

    def __init__(self, cave: Cave, text: str = "", seconds: float | None = None) -> None:
        if seconds is not None:
            check_positive(seconds=seconds)
        super().__init__(cave)
        self._seconds = seconds or math.inf
        self.text = text

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        self._text, self._left = str(text), self._seconds
        lengths = [LETTER * theme.NORMAL * len(line) + 2 * MARGIN for line in self._text.split("\n")]
        width, rows = min(max(lengths) + MARGIN, PANEL.width), sum(math.ceil(each / PANEL.width) for each in lengths)
        height = min(1.2 * theme.NORMAL * rows + MARGIN, PANEL.height)
        self._hang(
            box := Box((PANEL.width - width) / 2, PANEL.height - height, width, height), (*theme.BACKDROP[:3], 0.75)
        )
        self._canvas.text(box.inset(MARGIN / 3), self._text, centred=True)
        self._show(bool(self._text))

    def update(self, seconds: float) -> None:
        self._left -= seconds
        self._show(bool(self._text) and self._left > 0)


class Menu(_Hanging):
    """Calls the function of the choice that is pressed, by select, a resting arm or the mouse, and then closes.

    With `stays` it remains open. `buttons` has the middle of each choice, in room coordinates.
    """

    def __init__(
        self, cave: Cave, choices: Mapping[str, Callable[[], object]], title: str = "", *, stays: bool = False
    ) -> None:
        if not (isinstance(choices, Mapping) and 0 < len(choices) <= MOST_ROWS * MOST_COLUMNS):
            raise CaveError(f"a menu needs a dict of 1 to {MOST_ROWS * MOST_COLUMNS} labels and their functions")
        check_handlers(**{str(label): action for label, action in choices.items()})
        super().__init__(cave)
        self._choices, self._title, self._stays = dict(choices), str(title), stays
        self._cursor = Cursor(self._panel.root, cave.foreground)
        self.open()

    @property
    def buttons(self) -> dict[str, tuple[float, float, float]]:
        return {each.label: self._panel.in_room(*each.box.middle) for each in self._canvas.buttons if self.is_open}

    def open(self) -> None:
        columns = math.ceil(len(self._choices) / MOST_ROWS)
        rows, heading = math.ceil(len(self._choices) / columns), ROW * bool(self._title)
        width, height = min(max(columns * COLUMN, 1.4), PANEL.width), rows * (ROW + theme.GAP) + heading + 2 * MARGIN
        self._box = Box((PANEL.width - width) / 2, (PANEL.height - height) / 2, width, height)
        self._hang(self._box, theme.BACKDROP)
        inner = self._box.inset(MARGIN)
        self._canvas.text(inner._replace(height=0.8 * ROW), self._title, theme.LARGE, centred=True)
        cells = inner._replace(top=inner.top + heading, height=inner.height - heading).grid(columns, rows)
        for (label, action), cell in zip(self._choices.items(), cells, strict=False):
            self._canvas.button(cell, str(label), partial(self._tell, action))
        self._picking, self._is_new, self.is_open = Picking(), True, True
        self._show(True)

    def close(self) -> None:
        self.is_open = self.has_pointer = self._show(False)

    def update(self, seconds: float) -> None:
        snapshot, picking = self._cave.snapshot, self._picking
        if not self._show(self.is_open):
            self.has_pointer = False
            return
        ray = snapshot.pointer if self._controller.attended and self._controller.holder is None else None
        arm, mouse = (self._panel.spot(each) if each else None for each in (ray, snapshot.mouse_ray))
        keys = [each for each in snapshot.console.clicks if each == "mouse1"]
        keys += ["select" for event in snapshot.events if event.kind == "select"]
        picking.dwells = not (ray and ray.hpr)  # a wand has buttons
        pressed = picking.step(snapshot.time, self._canvas.buttons, arm, mouse, () if self._is_new else keys)
        if self._is_new:  # neither the press that opened it nor an arm that happens to be there may choose
            self._is_new = False
            picking.forget()
        self.has_pointer = arm is not None and self._box.holds(*arm)
        self._cursor.show(snapshot.time, picking, ray.origin if ray else None)
        if pressed:
            self.is_open = self._show(self._stays)
            pressed.action()
