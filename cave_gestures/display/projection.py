"""The off-axis projection that makes a screen a window onto the scene."""

import logging
from typing import Any

from panda3d.core import Camera, LPoint3, LVector3, NodePath, PerspectiveLens

from ..geometry import Point, unit
from ..room import Room
from ..room.screen import WHOLE, Area

log = logging.getLogger("cave_gestures")

CLOSEST = 0.01  # metres from the screen; at the screen itself there is no projection


class ScreenCamera:
    """Looks square at its screen from the eye, with the film shifted to cover exactly its tile."""

    def __init__(
        self, name: str, layout: Room, room: "NodePath[Any]", tile: Area = WHOLE, warned: set[str] | None = None
    ) -> None:
        screen = layout.screens[name].part(tile)
        self._name, self._warned = name, set() if warned is None else warned
        right, up = unit(screen.across), unit(screen.upward)
        self._inward, middle = LVector3(*screen.inward), screen.corners.mean(axis=0)
        # The lens's offsets and focal length are linear in the eye, and floats are quicker than Panda3D's vectors.
        self._rows = [(*axis.tolist(), -float(axis @ middle)) for axis in (-right, -up, screen.inward)]
        self._lens = PerspectiveLens()
        self._lens.set_film_size(*screen.size)
        self._lens.set_near_far(layout.near, layout.far)
        self._lens.set_interocular_distance(0)  # or a stereo window would move the eye a second time
        self.node = room.attach_new_node(Camera(f"cave-{name}", self._lens))
        self.node.look_at(LPoint3(-self._inward), LVector3(*up))

    def look_from(self, eye: Point) -> None:
        (x, y, z), ((a, b, c, d), (e, f, g, h), (i, j, k, m)) = eye, self._rows
        distance = i * x + j * y + k * z + m
        self.node.set_pos(x, y, z)
        if distance < CLOSEST:
            if self._name not in self._warned:
                self._warned.add(self._name)
                log.warning("the head is behind screen %r; check the sensor's pose in the room file", self._name)
            self.node.set_pos(self.node.get_pos() + self._inward * (CLOSEST - distance))
            distance = CLOSEST
        self._lens.set_focal_length(distance)
        self._lens.set_film_offset(a * x + b * y + c * z + d, e * x + f * y + g * z + h)
