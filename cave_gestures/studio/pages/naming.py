"""A name from a list, or from a keyboard that is worked by pointing."""

from collections.abc import Callable
from functools import partial

from ...library.names import LONGEST_NAME, fold
from .. import theme
from ..canvas import Canvas
from ..context import Page, StudioContext
from .tiles import Actions, Tile, TilePage

SUGGESTIONS = (
    *("next", "previous", "open", "close", "start", "stop", "menu", "reset", "zoom-in", "zoom-out", "up", "down"),
    *("yes", "no", "hello", "home", "fly", "throw", "turn-left", "turn-right", "circle", "square", "zed", "spell"),
)
PLAIN, ACCENTED = (
    ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm"),
    ("áàâäãåæçčé", "èêëěíìîïłñ", "óòôöõøœřšß", "úùûüýžć"),
)


class NamePage(TilePage):
    """It goes back before it calls `chosen`."""

    shape = (4, 3)

    def __init__(
        self, context: StudioContext, title: str, chosen: Callable[[str], None], may_exist: bool, first: str = ""
    ) -> None:
        super().__init__(context)
        self.title, self._chosen, self._may_exist, self._first = title, chosen, may_exist, first

    def tiles(self) -> list[Tile]:
        wanted = [*filter(None, [self._first]), *self.context.missing]
        self.hint = "Names in blue are those that the scene needs." if self.context.missing else ""
        free = [name for name in dict.fromkeys((*wanted, *SUGGESTIONS)) if name not in self.context.catalogue.names]
        return [Tile(name, partial(self._choose, name, 1), primary=name in self.context.missing) for name in free]

    def actions(self) -> Actions:
        keyboard = KeyboardPage(self.context, partial(self._choose, pages=2), self._may_exist)
        return {"Type a name": partial(self.context.push, keyboard)}

    def _choose(self, name: str, pages: int) -> None:
        self.context.back(pages)
        self._chosen(name)


class KeyboardPage(Page):
    takes_typing = True

    def __init__(self, context: StudioContext, chosen: Callable[[str], None], may_exist: bool) -> None:
        super().__init__(context)
        self._chosen, self._may_exist = chosen, may_exist
        self._text, self._rows = "", PLAIN

    @property
    def _is_usable(self) -> bool:
        name = fold(self._text)
        return bool(name) and (self._may_exist or name not in self.context.catalogue.names)

    def draw(self, canvas: Canvas) -> None:
        self.title, self.hint = f"Name: {self._text}|", "For a double letter, point away and back."
        if fold(self._text) in self.context.catalogue.names:
            self.hint = "That gesture exists; takes will be added to it." if self._may_exist else "That name is in use."
        boxes = theme.PAGE.grid(10, 4, gap=0.025)
        for key, box in zip("".join(self._rows), boxes, strict=False):
            canvas.button(box, key, partial(self.type, key, ()))
        canvas.button(boxes[-3], "áé" if self._rows is PLAIN else "abc", self._shift)
        canvas.button(boxes[-2], "⌫", partial(self.type, "", ("backspace",)) if self._text else None)
        canvas.button(boxes[-1], "OK", partial(self.type, "", ("enter",)) if self._is_usable else None, primary=True)

    def type(self, text: str, keys: tuple[str, ...]) -> None:
        kept = self._text[: max(len(self._text) - keys.count("backspace"), 0)]
        self._text, self._rows, self.context.stale = (kept + text.lower())[:LONGEST_NAME], PLAIN, True
        if "enter" in keys and self._is_usable:
            self._chosen(fold(self._text))

    def _shift(self) -> None:
        self._rows, self.context.stale = ACCENTED if self._rows is PLAIN else PLAIN, True
