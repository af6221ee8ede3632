"""The whole room in one laptop window: unfolded, or as a model seen from outside."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from direct.showbase.DirectObject import DirectObject
from panda3d.core import Camera, CardMaker, LineSegs, LPoint3, NodePath, OrthographicLens, PerspectiveLens

from ..frames import Person
from ..geometry import Array, Point, as_point
from ..room import Room, Screen
from .layers import texture_buffer
from .unfolding import unfold

SIZE = (1280, 720)
TEXTURE = 512  # a power of two, which every renderer takes
BACKDROP, FRAME, FIGURE, SENSOR = (0.16, 0.17, 0.19, 1), (0.6, 0.62, 0.66, 1), (1, 0.8, 0.25, 1), (0.35, 0.9, 0.6, 1)
ARMS = ("left_hand", "left_elbow", "left_shoulder", "right_shoulder", "right_elbow", "right_hand")
ORBIT_STEP = 15


def _lines(
    parent: NodePath[Any], strips: Sequence[Sequence[Point] | Array], colour: Any, thickness: float
) -> NodePath[Any]:
    lines = LineSegs()
    lines.set_color(colour)
    lines.set_thickness(thickness)
    for strip in strips:
        for start, end in pairwise(strip):
            lines.move_to(*start)
            lines.draw_to(*end)
    return parent.attach_new_node(lines.create())


def _stick_figure(joints: Mapping[str, Point]) -> list[Array]:
    strips = [np.array([joints[name] for name in ARMS if name in joints])]
    if head := joints.get("head"):
        turn = np.linspace(0, 2 * np.pi, 17)[:, None]
        strips += [head + 0.1 * (np.cos(turn) * across + np.sin(turn) * (0, 0, 1)) for across in ((1, 0, 0), (0, 1, 0))]
        strips.append(np.array([np.subtract(head, (0, 0, 0.1)), (head[0], head[1], 0)]))
    return strips


class Preview(DirectObject):
    def __init__(self, base: Any, layout: Room, flat: bool) -> None:
        self._base, self._flat = base, flat
        self._root = NodePath("cave-preview")
        self._figures = self._root.attach_new_node("people")
        self._drawn: tuple[Person, ...] = ()
        corners = {name: screen.corners for name, screen in layout.screens.items()}
        if flat:
            corners = {name: np.c_[at.real, np.zeros(4), at.imag] for name, at in unfold(layout.screens).items()}
        self._cards = [(Screen(*map(as_point, at[[0, 1, 3]])), layout.screens[name]) for name, at in corners.items()]
        self.buffers = {name: self._add_screen(at) for name, at in corners.items()}

        points = np.vstack([*corners.values(), *([] if flat else [layout.eye])])
        self._extent = np.ptp(points, axis=0)
        self._pivot = self._root.attach_new_node("pivot")
        self._pivot.set_pos(*(points.min(axis=0) + self._extent / 2))
        self._lens = OrthographicLens() if flat else PerspectiveLens()
        self._camera = camera = self._pivot.attach_new_node(Camera("preview", self._lens))
        camera.set_y(-1.25 * float(np.linalg.norm(self._extent)))
        if not flat:
            self._pivot.set_hpr(0, -16, 0)
            self._add_sensor(layout)
            self.accept("[", self._orbit, [-ORBIT_STEP])
            self.accept("]", self._orbit, [ORBIT_STEP])
        self._region = base.win.make_mono_display_region()
        self._region.set_camera(camera)
        self._region.set_clear_color_active(True)
        self._region.set_clear_color(BACKDROP)
        self._region.set_clear_depth_active(True)

    def _add_screen(self, corners: Array) -> Any:
        buffer = texture_buffer(self._base.win, (TEXTURE, TEXTURE))
        card = CardMaker("screen")
        card.set_frame(*(LPoint3(*corner) for corner in corners))
        self._root.attach_new_node(card.generate()).set_texture(buffer.get_texture())  # unseen from behind: a cutaway
        toward_viewer = (0, -0.01 * self._flat, 0)
        _lines(self._root, [corners[[0, 1, 2, 3, 0]] + toward_viewer], FRAME, 2)
        return buffer

    def _add_sensor(self, layout: Room) -> None:
        sensor = layout.sensor
        rim = np.array([(-0.18, 0.26, -0.15), (0.18, 0.26, -0.15), (0.18, 0.26, 0.15), (-0.18, 0.26, 0.15)])
        rim = rim @ sensor.axes.T + sensor.position
        _lines(self._root, [rim[[0, 1, 2, 3, 0]], *(np.array([sensor.position, corner]) for corner in rim)], SENSOR, 2)

    def _orbit(self, degrees: float) -> None:
        self._pivot.set_h(self._pivot.get_h() + degrees)

    def show(self, people: tuple[Person, ...]) -> None:
        aspect = self._base.win.get_x_size() / max(self._base.win.get_y_size(), 1)
        if self._flat:
            height = 1.04 * max(self._extent[2], self._extent[0] / aspect)
            self._lens.set_film_size(height * aspect, height)
        else:
            self._lens.set_min_fov(42)
            self._lens.set_aspect_ratio(aspect)
        if not self._flat and people is not self._drawn:
            self._figures.remove_node()
            self._figures = _lines(
                self._root, [strip for each in people for strip in _stick_figure(each.joints)], FIGURE, 4
            )
            self._drawn = people

    def under(self, x: float, y: float) -> Point | None:
        """The point of a screen that is shown at these shares of the window."""
        self._lens.extrude((2 * x - 1, 2 * y - 1), near := LPoint3(), far := LPoint3())
        start, stop = (np.array(self._root.get_relative_point(self._camera, end)) for end in (near, far))
        hits = ((screen, card.meet(as_point(start), as_point(stop - start))) for card, screen in self._cards)
        return next((screen.at(*hit) for screen, hit in hits if hit), None)

    def close(self) -> None:
        self.ignore_all()
        self._base.win.remove_display_region(self._region)
        for buffer in self.buffers.values():
            self._base.graphicsEngine.remove_window(buffer)
