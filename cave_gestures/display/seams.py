"""Mends what Panda3D works out from a camera's direction, and so would differ on the two sides of a seam."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from panda3d.core import BillboardEffect, Fog, FogAttrib, NodePath, RenderState, ShaderAttrib

from ..geometry import Point
from ..room import Room
from .projection import CLOSEST, ScreenCamera

FOG_TAG = "cave-fog"
# Nodes that are looked at in a frame: where geometry has come or gone, and in an endless sweep of all the rest.
MOST_CHANGED, MOST_SWEPT = 100, 6


class Seams:
    """No event tells of a new billboard or fog, so the scene is searched a little in each frame."""

    def __init__(self, scene: NodePath[Any], viewer: NodePath[Any], room: NodePath[Any], layout: Room) -> None:
        self._scene, self._viewer, self._room = scene, viewer, room
        self._planes = np.array([(*each.inward, -each.inward @ each.lower_left) for each in layout.screens.values()])
        self._vertices: dict[int, int] = {}
        self._changed, self._swept = self._walk(scene, only_changed=True), self._walk(scene, only_changed=False)
        self._foggy: dict[str, NodePath[Any]] = {}

    def search(self) -> None:
        if len(self._vertices) > 10**5:  # most are of nodes that are gone
            self._vertices.clear()
        for _ in range(MOST_CHANGED if self._vertices else 10**5):
            if not next(self._changed, False):
                self._changed = self._walk(self._scene, only_changed=True)
                break
        for _ in range(MOST_SWEPT):
            if not next(self._swept, False):
                self._swept = self._walk(self._scene, only_changed=False)
        newest = self._scene  # a node that takes the place of one like it changes no count, and comes last
        self._mend(newest)
        while children := newest.get_num_children():
            self._mend(newest := newest.get_child(children - 1))

    def _walk(self, path: NodePath[Any], only_changed: bool) -> Iterator[bool]:
        """Pauses after each node, so the scene may have changed whenever it goes on."""
        node, number = path.node(), 0
        is_wanted = not only_changed or self._vertices.get(node.this) != node.get_nested_vertices()
        if is_wanted:
            self._mend(path)
        if only_changed:
            self._vertices[node.this] = node.get_nested_vertices()
        yield True
        while is_wanted and number < path.get_num_children():
            yield from self._walk(path.get_child(number), only_changed)
            number += 1

    def _mend(self, path: NodePath[Any]) -> None:
        if path.has_billboard() and path.has_parent():
            effect: Any = path.get_effect(BillboardEffect.get_class_type())
            if (effect.get_eye_relative() and effect.get_look_at().is_empty()) or effect.get_look_at() == self._viewer:
                up = path.get_parent().get_relative_vector(self._room, (0, 0, 1)).normalized()
                if effect.get_eye_relative() or not up.almost_equal(effect.get_up_vector(), 1e-3):
                    axial, offset, point = effect.get_axial_rotate(), effect.get_offset(), effect.get_look_at_point()
                    path.set_effect(BillboardEffect.make(up, False, axial, offset, self._viewer, point))
        if path.has_material():
            path.get_material().set_local(True)  # highlights then depend on where the eye is, and not on its direction
        if path.has_fog() and (tag := str(path.node().this)) not in self._foggy:
            path.set_tag(FOG_TAG, tag)
            self._foggy[tag] = path

    def level_fog(self, cameras: Sequence[ScreenCamera], eye: Point) -> None:
        """Fog goes by depth along a camera's axis. In multiples of each screen's own distance, that agrees at seams.

        The nearest screen's fog is as the scene asked, and the others' is thinned to match.
        """
        for tag, path in list(self._foggy.items()):
            asked = path.get_fog() if path.has_fog() and path.get_top() == self._scene.get_top() else None
            shader: Any = path.get_net_state().get_attrib(ShaderAttrib)
            # One that hangs in the scene is the same from everywhere, and a scene's own shader has its own formula.
            if asked is None or asked.get_num_parents() or (shader and shader.shader):
                path.clear_tag(FOG_TAG)
                del self._foggy[tag]
                continue
            nearest = max(float((self._planes @ (*eye, 1)).min()), CLOSEST)
            for camera in cameras:
                self._thin(asked, camera, tag, camera.distance / nearest)

    def _thin(self, asked: Fog, camera: ScreenCamera, tag: str, stretch: float) -> None:
        node = camera.node.node()
        if not node.has_tag_state(tag):
            node.set_tag_state_key(FOG_TAG)
            node.set_tag_state(tag, RenderState.make(FogAttrib.make(Fog(FOG_TAG))))
        state: Any = node.get_tag_state(tag)
        fog = state.get_attrib(FogAttrib).fog
        fog.color = asked.color
        fog.set_linear_range(stretch * asked.linear_onset_point.y, stretch * asked.linear_opaque_point.y)
        fog.set_exp_density(min(asked.exp_density / stretch, 1))
        fog.mode = asked.mode
