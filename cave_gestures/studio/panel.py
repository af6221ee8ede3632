"""Where the panel hangs: flat on one wall, so that it turns no corner wherever the head goes."""

from typing import Any

import numpy as np
from panda3d.core import LMatrix4, NodePath, TransparencyAttrib

from ..frames import Person
from ..geometry import UP, Point, Ray, unit
from ..room import Room
from ..room.wall import faced_wall
from .theme import PANEL

MARGIN = 0.05  # of the screen, on each side
USUAL_DISTANCE = 2.0  # metres; from farther away, the panel is made larger
BELOW_EYE = 0.15  # its middle, so that the arm need not go high
OVER_THE_SCENE = 1000  # a priority


class Panel:
    def __init__(self, room: NodePath[Any]) -> None:
        self._room = room
        self.root = room.attach_new_node("cave-studio")
        # Whatever the scene has set on `render`, and whatever stands in the way, the panel is drawn plainly on top.
        self.root.set_bin("unsorted", 0, OVER_THE_SCENE)
        self.root.set_depth_test(False, OVER_THE_SCENE)
        self.root.set_depth_write(False, OVER_THE_SCENE)
        self.root.set_two_sided(True, OVER_THE_SCENE)
        self.root.set_transparency(TransparencyAttrib.M_alpha, OVER_THE_SCENE)
        for turn_off in ("light", "fog", "shader", "material", "clip_plane"):
            getattr(self.root, f"set_{turn_off}_off")(OVER_THE_SCENE)
        self.root.set_color_scale_off()
        self.root.hide()

    def face(self, layout: Room, operator: Person | None, eye: Point) -> None:
        screen = faced_wall(layout, operator, eye).plane
        right, up, size = unit(screen.across), unit(screen.upward), np.array(screen.size)
        offset = np.subtract(eye, screen.lower_left) - BELOW_EYE * UP
        fitting = (1 - 2 * MARGIN) * size / (PANEL.width, PANEL.height)
        scale = min(*fitting, max(offset @ screen.inward / USUAL_DISTANCE, 1))
        half = scale * np.array([PANEL.width, PANEL.height]) / 2
        x, y = np.clip((offset @ right, offset @ up), MARGIN * size + half, (1 - MARGIN) * size - half)
        corner = screen.lower_left + (x - half[0]) * right + (y + half[1]) * up
        rows = np.c_[[scale * right, -scale * screen.inward, scale * up, corner], (0, 0, 0, 1)]
        self.root.set_mat(LMatrix4(*rows.ravel()))

    def spot(self, ray: Ray) -> tuple[float, float] | None:
        """Where a ray meets the panel's plane, as a `Box` measures it."""
        origin = self.root.get_relative_point(self._room, ray.origin)
        direction = self.root.get_relative_vector(self._room, ray.direction)
        if direction.y < 1e-3:
            return None
        hit = origin - direction * (origin.y / direction.y)
        return hit.x, -hit.z

    def in_room(self, x: float, y: float) -> Point:
        point = self._room.get_relative_point(self.root, (x, 0, -y))
        return point.x, point.y, point.z
