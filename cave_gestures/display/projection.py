"""The off-axis projection that makes a screen a window onto the scene."""

import logging
from typing import Any

import numpy as np
from panda3d.core import Camera, LMatrix4, LPoint3, LVector3, NodePath, PerspectiveLens, TransformState

from ..geometry import Array, Point, unit
from ..room import Room
from ..room.screen import WHOLE, Area
from ..room.warp import SQUARE
from .layers import HALVES

log = logging.getLogger("cave_gestures")

CLOSEST = 0.01  # metres from the screen; at the screen itself there is no projection
STRIPS, MARGIN = 36, 1.01  # across a curved section, and of its film
CLIP_TO_TEXTURE = LMatrix4.scale_mat(0.5) * LMatrix4.translate_mat(0.5, 0.5, 0.5)


class ScreenCamera:
    """Looks square at its screen from the eye, with the film shifted to cover exactly its tile."""

    def __init__(
        self, name: str, layout: Room, room: NodePath[Any], tile: Area = WHOLE, warned: set[str] | None = None
    ) -> None:
        self.screen = screen = (layout.cylinders.get(name) or layout.screens[name]).part(tile)
        self.distance = 1.0  # of the eye from the screen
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
        self.distance = distance
        self._lens.set_focal_length(distance)
        self._lens.set_film_offset(a * x + b * y + c * z + d, e * x + f * y + g * z + h)


class CurvedCamera(ScreenCamera):
    """Takes a flat picture that covers a section of a cylinder, and casts it back onto the curve from the eye.

    `mesh` is the (triangles, 3, 2) shares of the section, `curve` their places in the room, and `casting` takes those
    to the picture's texture.
    """

    def __init__(self, name: str, layout: Room, room: NodePath[Any], tile: Area, warned: set[str]) -> None:
        super().__init__(name, layout, room, tile, warned)
        self.mesh: Array = np.concatenate([((SQUARE + np.array([n, 0])) / (STRIPS, 1))[HALVES] for n in range(STRIPS)])
        self.curve = np.apply_along_axis(
            lambda at: layout.cylinders[name].at(*(tile[:2] + at * tile[2:])), 2, self.mesh
        )
        self._axes = np.array([unit(self.screen.across), unit(self.screen.upward), -self.screen.inward])
        self._rim = self._axes @ np.unique(self.curve.reshape(-1, 3), axis=0).T
        self.casting = TransformState.make_identity()

    def look_from(self, eye: Point) -> None:
        super().look_from(eye)
        rays = self._rim - (self._axes @ self.node.get_pos())[:, None]
        film = rays[:2] * (self.distance / rays[2])
        low, high = film.min(axis=1), film.max(axis=1)
        self._lens.set_film_size(*(MARGIN * (high - low)))
        self._lens.set_focal_length(self.distance)
        self._lens.set_film_offset(*((low + high) / 2))
        to_clip = self.node.get_transform().get_inverse().get_mat() * self._lens.get_projection_mat()
        self.casting = TransformState.make_mat(to_clip * CLIP_TO_TEXTURE)
