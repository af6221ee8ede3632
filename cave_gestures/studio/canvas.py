"""What a page draws with. Things appear in the order in which they are drawn."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from panda3d.core import GeomNode, NodePath, TextNode

from ..geometry import Array
from . import shapes, theme
from .theme import Box, Colour

LINE, BASELINE = 1.16, 0.93  # in units of the type's size


class Button(NamedTuple):
    label: str
    box: Box
    action: Callable[[], object]


class Label:
    """Text that stays inside its box: it wraps, then shrinks to the smallest size that is readable, then is cut."""

    def __init__(self, parent: NodePath[Any], box: Box, size: float, centred: bool) -> None:
        self._box, self._size, self._centred = box, size, centred
        self._node = TextNode("label")
        self._node.set_font(theme.font())
        self._node.set_align(TextNode.A_center if centred else TextNode.A_left)
        self._path = parent.attach_new_node(self._node)
        self._text: str | None = None

    def show(self, text: str, colour: Colour = theme.TEXT) -> Label:
        self._path.set_color_scale(colour)
        if text != self._text:
            self._text, size, box = text, self._size, self._box
            while not self._fits(text, size, whole_words=True) and size > theme.SMALL:
                size = max(0.88 * size, theme.SMALL)
            kept = len(text)
            while kept > 2 and not self._fits(text if kept == len(text) else _shortened(text, kept), size):
                kept -= max(kept // 16, 1)
            top = box.top + (box.height - size * LINE * self._node.get_num_rows()) / 2
            self._path.set_scale(size)
            self._path.set_pos(box.middle[0] if self._centred else box.left, 0, -top - BASELINE * size)
        return self

    def _fits(self, text: str, size: float, whole_words: bool = False) -> bool:
        self._node.set_wordwrap(self._box.width / size)
        self._node.set_wtext(text)
        if whole_words and any(
            self._node.calc_width(word) * size > self._box.width for word in text.replace("-", " ").split()
        ):
            return False
        return self._node.get_num_rows() <= max(self._box.height / (size * LINE), 1)


def _shortened(text: str, kept: int) -> str:
    return f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"


class Bar:
    def __init__(self, canvas: Canvas, box: Box) -> None:
        canvas.box(box, theme.BUTTON)
        self._box, self._share = box, 0.0
        self._fill = canvas.shape([], theme.GOLD, box.left, box.top)

    def show(self, share: float, colour: Colour = theme.GOLD) -> None:
        self._fill.set_color(colour)
        if (share := round(min(share, 1), 2)) != self._share:
            self._share = share
            shapes.fill(self._fill.node(), [shapes.rounded(share * self._box.width, self._box.height)] if share else [])


class Canvas:
    def __init__(self, parent: NodePath[Any]) -> None:
        self.root = parent.attach_new_node("canvas")
        self.buttons: list[Button] = []

    def clear(self) -> None:
        self.root.node().remove_all_children()
        self.buttons = []

    def shape(self, parts: Iterable[Array], colour: Colour, x: float = 0, y: float = 0) -> NodePath[GeomNode]:
        path = self.root.attach_new_node(shapes.fill(GeomNode("shape"), parts))
        path.set_pos(x, 0, -y)
        path.set_color(colour)
        return path

    def box(self, box: Box, colour: Colour) -> NodePath[GeomNode]:
        return self.shape([shapes.rounded(box.width, box.height)], colour, box.left, box.top)

    def text(
        self, box: Box, text: str = "", size: float = theme.NORMAL, colour: Colour = theme.TEXT, centred: bool = False
    ) -> Label:
        return Label(self.root, box, size, centred).show(text, colour)

    def button(
        self,
        box: Box,
        label: str,
        action: Callable[[], object] | None,
        primary: bool = False,
        within: Box | None = None,
    ) -> None:
        """With no action it is greyed out. `within` is the part of it that the label takes."""
        self.box(box, (theme.PRIMARY if primary else theme.BUTTON) if action else theme.WELL)
        space = within or box.inset(0.01)
        self.text(space, label, colour=theme.TEXT if action else theme.FAINT, centred=True)
        if action:
            self.buttons.append(Button(label, box, action))

    def actions(self, buttons: dict[str, Callable[[], object] | None], primary: str = "") -> None:
        """The row at the bottom of a page."""
        shares = [len(label) + 4.0 for label in buttons]
        row = theme.ACTIONS._replace(width=min(theme.ACTIONS.width, 0.075 * sum(shares)))
        for (label, action), box in zip(buttons.items(), row.columns(*shares) if shares else (), strict=True):
            self.button(box, label, action, label == primary)
