"""A page of things to choose from, with as many leaves as it takes."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...library.catalogue import Entry
from .. import theme
from ..canvas import Canvas
from ..context import Page
from ..stage import draw_pose, draw_sketch, hand_outline

Actions = dict[str, Callable[[], object] | None]


class Tile(NamedTuple):
    label: str
    action: Callable[[], object] | None
    note: str = ""
    pictured: Entry | None = None
    primary: bool = False


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def gesture_tile(entry: Entry, action: Callable[[], object]) -> Tile:
    note = f"{len(entry.damaged_takes)} damaged" if entry.damaged_takes else counted(len(entry.takes), "take")
    return Tile(entry.name or "", action, note, entry)


class TilePage(Page):
    shape = (4, 2)  # columns and rows
    when_empty = ""
    _leaf = 0

    def tiles(self) -> list[Tile]:
        raise NotImplementedError

    def actions(self) -> Actions:
        return {}

    def draw(self, canvas: Canvas) -> None:
        tiles, actions, each_leaf = self.tiles(), self.actions(), math.prod(self.shape)
        leaves = max(math.ceil(len(tiles) / each_leaf), 1)
        self._leaf = min(self._leaf, leaves - 1)
        if leaves > 1:
            for label, leaf in (("◀", self._leaf - 1), ("▶", self._leaf + 1)):
                actions[label] = partial(self._turn, leaf) if 0 <= leaf < leaves else None
        area = theme.BODY if actions else theme.PAGE
        for tile, box in zip(tiles[self._leaf * each_leaf :], area.grid(*self.shape), strict=False):
            _draw_tile(canvas, box, tile)
        if not tiles:
            canvas.box(area, theme.WELL)
            canvas.text(area.inset(0.08), self.when_empty, colour=theme.QUIET, centred=True)
        canvas.actions(actions)

    def _turn(self, leaf: int) -> None:
        self._leaf, self.context.stale = leaf, True


def _draw_tile(canvas: Canvas, box: theme.Box, tile: Tile) -> None:
    inner, entry = box.inset(0.02), tile.pictured
    if entry:
        picture, name, note = inner.rows(inner.height - 0.21, 0.115, 0.095 * bool(tile.note), gap=0)
    else:
        name, note = inner.rows(1, 1.15, gap=0) if tile.note else (inner, inner)
    canvas.button(box, tile.label, tile.action, tile.primary, within=name)
    if tile.note:
        canvas.text(note, tile.note, theme.SMALL, theme.TEXT if tile.primary else theme.QUIET, centred=True)
    if entry and entry.portrait:
        hand, picture = picture.columns(1, 1.5) if entry.sketch else (picture, picture)
        canvas.shape([hand_outline(entry.portrait, min(hand.height, hand.width))], theme.GOLD, *hand.middle)
    if entry and entry.arms:
        draw_pose(canvas, picture, entry.arms)
    elif entry and entry.sketch:
        draw_sketch(canvas, picture.inset(0.025), entry.sketch)
