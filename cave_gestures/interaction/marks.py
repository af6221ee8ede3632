"""What the pieces draw. None of it faces a camera, which would break it at a seam."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from panda3d.core import BitMask32, CardMaker, LineSegs, NodePath, TransparencyAttrib

from ..geometry import Point

IDLE, READY, BUSY = (0.75, 0.85, 1.0, 0.55), (1.0, 0.82, 0.3, 1.0), (0.45, 1.0, 0.6, 1.0)
OVERRIDE = 100  # a priority
CIRCLE = [(math.cos(math.tau * n / 32), math.sin(math.tau * n / 32)) for n in range(33)]


def _unlit(node: NodePath[Any]) -> NodePath[Any]:
    """Hidden for now, and proof against the scene's lights, shaders and collisions."""
    for switch_off in (node.set_light_off, node.set_shader_off, node.set_material_off, node.set_fog_off):
        switch_off(OVERRIDE)
    node.set_texture_off(OVERRIDE)
    node.set_transparency(TransparencyAttrib.M_alpha)
    node.set_collide_mask(BitMask32.all_off())
    node.hide()
    return node


def _wire(parent: NodePath[Any], name: str, strips: Iterable[Sequence[Point]]) -> NodePath[Any]:
    segments = LineSegs(name)
    segments.set_thickness(2.5)
    for first, *rest in strips:
        segments.move_to(*first)
        for point in rest:
            segments.draw_to(*point)
    node = parent.attach_new_node(segments.create())
    node.set_color(READY, OVERRIDE)
    return _unlit(node)


def beam(parent: NodePath[Any]) -> NodePath[Any]:
    """Makes a beam of length 1, along +Y."""
    return _wire(parent, "cave-beam", [[(0, 0, 0), (0, 1, 0)]])


def cursor(parent: NodePath[Any]) -> NodePath[Any]:
    """A ball of radius 1."""
    rings = [(a, b, 0.0) for a, b in CIRCLE], [(a, 0.0, b) for a, b in CIRCLE], [(0.0, a, b) for a, b in CIRCLE]
    return _wire(parent, "cave-cursor", rings)


def corners(parent: NodePath[Any]) -> NodePath[Any]:
    """Draws the corners of the box from -1 to 1."""
    ends = (
        ((x, y, z), end)
        for x, y, z in product((-1, 1), repeat=3)
        for end in ((0.6 * x, y, z), (x, 0.6 * y, z), (x, y, 0.6 * z))
    )
    return _wire(parent, "cave-corners", ends)


def landing(parent: NodePath[Any]) -> NodePath[Any]:
    """Rings around a place to stand. They are stacked, or from afar they would be one thin line."""
    rings = (0.25, 0.02), (0.45, 0.02), (0.45, 0.14), (0.45, 0.26)
    return _wire(parent, "cave-landing", ([(radius * a, radius * b, z) for a, b in CIRCLE] for radius, z in rings))


def veil(parent: NodePath[Any]) -> NodePath[Any]:
    """A black box from -1 to 1, drawn over all else. Around the head, it covers every screen and eye."""
    box, side = parent.attach_new_node("cave-veil"), CardMaker("side")
    side.set_frame(-1, 1, -1, 1)
    for hpr in ((0, 0, 0), (90, 0, 0), (180, 0, 0), (270, 0, 0), (0, 90, 0), (0, -90, 0)):
        card = box.attach_new_node(side.generate())
        card.set_hpr(hpr)
        card.set_y(card, 1)
    box.set_color(0, 0, 0, 1)
    box.set_depth_test(False)
    box.set_depth_write(False)
    box.set_bin("fixed", 10_000)
    return _unlit(box)
