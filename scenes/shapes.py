"""Flat-shaded shapes made in code, so that the scenes need no model files and no shaders."""

import colorsys
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from panda3d.core import (
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexData,
    GeomVertexFormat,
    GeomVertexWriter,
    LineSegs,
    LVector3,
    NodePath,
    TextNode,
)

Colour = tuple[float, float, float, float]
Point = tuple[float, float, float]
Profile = Sequence[tuple[float, float]]  # radius and height, from the bottom up

GEM: Profile = [(0, -1), (0.85, 0.25), (0.55, 0.65), (0, 0.65)]
CRYSTAL: Profile = [(0, -1.1), (0.45, -0.5), (0.45, 0.5), (0, 1.1)]
RING: Profile = [(0.75 + 0.25 * math.cos(math.tau * n / 6), 0.25 * math.sin(math.tau * n / 6)) for n in range(7)]
BALL: Profile = [(0.8 * math.sin(math.pi * n / 6), -0.8 * math.cos(math.pi * n / 6)) for n in range(7)]
PEDESTAL: Profile = [(0.42, 0), (0.42, 0.08), (0.24, 0.16), (0.2, 0.72), (0.34, 0.82), (0, 0.82)]


def turned(profile: Profile, sides: int) -> "NodePath[Any]":
    """The solid that a lathe would cut."""
    data = GeomVertexData("turned", GeomVertexFormat.get_v3n3(), Geom.UH_static)
    vertices, normals = GeomVertexWriter(data, "vertex"), GeomVertexWriter(data, "normal")
    triangles = GeomTriangles(Geom.UH_static)
    for low, high in pairwise(profile):
        for before, after in pairwise(math.tau * side / sides for side in range(sides + 1)):
            corners = ((low, before), (low, after), (high, after), (high, before))
            quad = [LVector3(radius * math.cos(angle), radius * math.sin(angle), z) for (radius, z), angle in corners]
            for corner in (0, 1, 2, 0, 2, 3):
                vertices.add_data3(quad[corner])
                normals.add_data3((quad[2] - quad[0]).cross(quad[3] - quad[1]).normalized())
    triangles.add_next_vertices(data.get_num_rows())
    geom, node = Geom(data), GeomNode("turned")
    geom.add_primitive(triangles)
    node.add_geom(geom)
    return NodePath(node)


def solid(
    parent: "NodePath[Any]", profile: Profile, sides: int, colour: Colour, at: Point = (0, 0, 0), size: float = 1
) -> "NodePath[Any]":
    """A turned solid, coloured and in its place."""
    node = turned(profile, sides)
    node.reparent_to(parent)
    node.set_color(colour)
    node.set_pos(*at)
    node.set_scale(size)
    return node


def hue(turns: float, saturation: float = 0.65, value: float = 1) -> Colour:
    return (*colorsys.hsv_to_rgb(turns % 1, saturation, value), 1)


def label(parent: "NodePath[Any]", text: str, at: Point, size: float, colour: Colour = (1, 1, 1, 1)) -> "NodePath[Any]":
    """It faces -Y. Change it with `.node().set_text()`."""
    words = TextNode("label")
    words.set_align(TextNode.A_center)
    words.set_text_color(colour)
    words.set_text(text)
    node = parent.attach_new_node(words)
    node.set_pos_hpr_scale(at, (0, 0, 0), (size, size, size))
    node.set_light_off()
    node.set_shader_off()
    return node


def lines(strips: Sequence[Sequence[Point]], thickness: float, colour: Colour) -> "NodePath[Any]":
    segments = LineSegs()
    segments.set_thickness(thickness)
    segments.set_color(colour)
    for strip in strips:
        segments.move_to(*strip[0])
        for point in strip[1:]:
            segments.draw_to(*point)
    drawn = NodePath(segments.create())
    drawn.set_light_off()
    drawn.set_shader_off()
    return drawn
