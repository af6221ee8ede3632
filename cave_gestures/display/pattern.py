"""The test pattern: each screen's name, a mark for each eye, its tiles, and a grid that runs across the seams."""

from typing import Any

import numpy as np
from panda3d.core import BitMask32, DynamicTextFont, NodePath, SamplerState, TextNode

from ..geometry import Array, unit
from ..room import Room, Screen
from ..room.screen import WHOLE, Area
from ..room.warp import SQUARE
from .layers import card, strokes
from .stereo import LEFT, MIDDLE, RIGHT, SIDES

SPACING = 0.5  # metres; each line is at a multiple of it in the room, so those of neighbouring screens meet
BACKDROP, MINOR, MAJOR, WHITE = (0.13, 0.14, 0.17, 1), (0.45, 0.47, 0.52, 1), (0.8, 0.82, 0.86, 1), (1, 1, 1, 1)
LEVEL, TILE = (0.35, 0.9, 0.6, 1), (1, 0.8, 0.25, 1)
EYE_MARKS = {LEFT: ("LEFT EYE", -0.2), MIDDLE: ("MONO", 0.0), RIGHT: ("RIGHT EYE", 0.2)}
BARS = [*((grey,) * 3 for grey in np.linspace(0, 1, 9)), (1, 0, 0), (0, 1, 0), (0, 0, 1)]


def seen_by(side: int) -> BitMask32:
    return BitMask32.bit(side - LEFT)


def grid(screen: Screen, spacing: float) -> Array:
    """(lines, 2, 2), in metres from the screen's lower left. Its edges are among them."""
    lines = list(_outline(screen.in_metres(WHOLE)))
    for axis, edge in enumerate((screen.across, screen.upward)):
        for at in np.arange(-float(unit(edge) @ screen.lower_left) % spacing, screen.size[axis], spacing):
            lines.append(np.roll([(at, 0), (at, screen.size[1 - axis])], axis, axis=1))
    return np.array(lines)


def _joined(points: Array) -> Array:
    return np.stack([points, np.roll(points, -1, axis=0)], axis=1)


def _outline(area: Area) -> Array:
    return _joined(area[:2] + SQUARE * area[2:])


def _sharp_font() -> Any:
    """A copy, since the default font is the scene's too and is drawn for small text."""
    font = TextNode.get_default_font().make_copy()
    if isinstance(font, DynamicTextFont):
        font.clear()
        font.set_pixels_per_unit(96)
        font.set_page_size(512, 512)
        font.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    return font


def label(parent: NodePath[Any], font: Any, words: str, box: Area, colour: Any) -> NodePath[Any]:
    """Draws words as large as fit the box, and centred in it."""
    text = TextNode("label")
    text.set_font(font)
    text.set_text(words)
    text.set_text_color(colour)
    text.set_align(TextNode.A_center)
    left, bottom, width, height = box
    scale = min(height, width / max(text.get_width(), 1))
    node = parent.attach_new_node("label")
    plate = scale * (text.get_width() + 0.4)
    card(node, (left + (width - plate) / 2, bottom + height / 2 - 0.55 * scale, plate, 1.1 * scale)).set_color(BACKDROP)
    letters = node.attach_new_node(text.generate())
    letters.set_scale(scale)
    letters.set_pos(left + width / 2, 0, bottom + height / 2 - 0.28 * scale)
    return node


def _draw_tiles(parent: NodePath[Any], font: Any, name: str, layout: Room, line: float) -> None:
    """Each has its own eye marks, since any one pair of projectors may be cabled the wrong way round."""
    tiles: dict[Area, list[tuple[int, str]]] = {}
    for number, window in enumerate(layout.windows):
        for place, viewport in enumerate(window.viewports):
            if viewport.screen == name and viewport.tile != WHOLE:
                owner = (window.node or f"windows[{number}]") + f".viewports[{place}]" * (len(window.viewports) > 1)
                tiles.setdefault(viewport.tile, []).append((SIDES[viewport.eye], owner))
    for tile, owners in tiles.items():
        left, bottom, wide, high = area = layout.unrolled(name).in_metres(tile)
        strokes(parent, _outline(area), line, TILE)
        # Toward the screen's rim, where it is clear of the middle and of the overlaps.
        level = bottom + high * (0.88 if tile[1] + tile[3] / 2 > 0.49 else 0.06)
        for side, (eye, _) in EYE_MARKS.items():
            names = ", ".join(dict.fromkeys(owner for own, owner in owners if own * side >= 0))
            box = left + wide / 5, level, 0.6 * wide, high / 14
            label(parent, font, f"{eye}: {names}" if side else names, box, TILE).hide(~seen_by(side))


def draw_pattern(parent: NodePath[Any], name: str, layout: Room) -> None:
    screen, font = layout.unrolled(name), _sharp_font()
    width, height = screen.size
    size = min(screen.size)
    line = min(min(each.size) for each in layout.surfaces.values()) / 160  # the same on both sides of a seam

    def box(x: float, y: float, wide: float, high: float) -> Area:
        """Returns a box about the screen's middle, measured in shares of its shorter side."""
        return width / 2 + size * (x - wide / 2), height / 2 + size * (y - high / 2), size * wide, size * high

    card(parent, screen.in_metres(WHOLE)).set_color(BACKDROP)
    strokes(parent, grid(screen, SPACING), 0.6 * line, MINOR)
    strokes(parent, grid(screen, 2 * SPACING), line, MAJOR)
    if abs(unit(screen.upward)[2]) > 0.5:
        ends = [(x, (layout.eye[2] - screen.at(x / width, 0)[2]) / unit(screen.upward)[2]) for x in (0, width)]
        strokes(parent, np.array([ends]), line, LEVEL)
    turn = np.linspace(0, 2 * np.pi, 96, endpoint=False)
    circle = (width / 2, height / 2) + 0.45 * size * np.c_[np.cos(turn), np.sin(turn)]
    strokes(parent, _joined(circle), line, WHITE)

    _draw_tiles(parent, font, name, layout, line)
    label(parent, font, name, box(0, 0.19, 0.66, 0.17), WHITE)
    label(parent, font, f"{width:.2f} x {height:.2f} m", box(0, 0.05, 0.6, 0.06), MAJOR)
    for side, (words, x) in EYE_MARKS.items():
        mark = label(parent, font, words, box(x, -0.08, 0.36, 0.085), WHITE)
        mark.hide(~seen_by(side))
    for place, colour in enumerate(BARS):
        card(parent, box(0.05 * (place - (len(BARS) - 1) / 2), -0.23, 0.05, 0.08)).set_color(*colour, 1)
