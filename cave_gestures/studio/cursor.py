"""Draws the pointing ray, its spot, and the dwell filling the button under it."""

import math
from typing import Any

from panda3d.core import LineSegs, NodePath

from ..geometry import Point
from . import shapes, theme
from .canvas import Canvas
from .picking import Picking

GLIDE_SECONDS = 0.03  # the arm is seen less often than frames are drawn
RADIUS = 0.045


class Cursor:
    def __init__(self, panel: NodePath[Any], room: NodePath[Any]) -> None:
        self._panel, self._room, canvas = panel, room, Canvas(panel)
        self._glow, self._filling = canvas.shape([], (1, 1, 1, 0.17)), canvas.shape([], (*theme.GOLD[:3], 0.35))
        line = LineSegs()
        line.set_color((*theme.GOLD[:3], 0.3))
        line.set_thickness(3)
        line.draw_to(0, 0, 0)
        line.draw_to(0, 1, 0)
        self._beam = panel.attach_new_node(line.create())
        self._spot = Canvas(panel)
        self._spot.shape([shapes.ring(RADIUS, 0.026), shapes.disc(0, 0.02)], (0, 0, 0, 0.5))
        self._spot.shape([shapes.ring(RADIUS, 0.01), shapes.disc(0, 0.012)], theme.GOLD)
        self._box: theme.Box | None = None
        self._dwelt = self._time = 0.0

    def show(self, time: float, picking: Picking, hand: Point | None) -> None:
        """`hand` is in room coordinates."""
        box, dwelt = picking.target.box if picking.target else None, round(picking.dwelt, 2)
        if (box, dwelt) != (self._box, self._dwelt):
            self._box, self._dwelt = box, dwelt
            for node, share in ((self._glow, 1.0), (self._filling, dwelt)):
                corner = complex(box.left, -box.top) if box else 0
                shapes.fill(
                    node.node(), [shapes.rounded(share * box.width, box.height) + corner] if box and share else []
                )

        spot, kept, self._time = self._spot.root, math.exp(-max(time - self._time, 0) / GLIDE_SECONDS), time
        self._beam.hide()
        if picking.cursor is None or not theme.PANEL.inset(-0.5).holds(*picking.cursor):
            spot.hide()
            return
        x, y = picking.cursor
        kept *= not spot.is_hidden()
        spot.set_pos(x + kept * (spot.get_x() - x), 0, -y + kept * (spot.get_z() + y))
        spot.show()
        if picking.by_arm and hand:
            self._beam.set_pos(self._panel.get_relative_point(self._room, hand))
            self._beam.look_at(spot.get_pos())
            self._beam.set_sy(max((spot.get_pos() - self._beam.get_pos()).length(), 1e-3))
            self._beam.show()
