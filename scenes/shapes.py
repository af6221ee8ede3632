"""Shapes made in code, so that the scenes need no model files and no shaders."""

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


def turned(profile: Profile, sides: int, smooth: bool = False) -> NodePath[Any]:
    """The solid that a lathe would cut. It has facets unless it is `smooth`, and a texture wraps it once."""
    data = GeomVertexData("turned", GeomVertexFormat.get_v3n3t2(), Geom.UH_static)
    vertices, normals, places = (GeomVertexWriter(data, column) for column in ("vertex", "normal", "texcoord"))
    triangles = GeomTriangles(Geom.UH_static)
    for row, ((low, bottom), (high, top)) in enumerate(pairwise(profile)):
        for side in range(sides):
            for around, up in ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)):
                angle, radius = math.tau * (side + around) / sides, high if up else low
                facing = angle if smooth else math.tau * (side + 0.5) / sides
                vertices.add_data3(radius * math.cos(angle), radius * math.sin(angle), top if up else bottom)
                outward = LVector3((top - bottom) * math.cos(facing), (top - bottom) * math.sin(facing), low - high)
                normals.add_data3(outward.normalized())
                places.add_data2((side + around) / sides, (row + up) / (len(profile) - 1))
    triangles.add_next_vertices(data.get_num_rows())
    geom, node = Geom(data), GeomNode("turned")
    geom.add_primitive(triangles)
    node.add_geom(geom)
    return NodePath(node)


def solid(
    parent: NodePath[Any], profile: Profile, sides: int, colour: Colour, at: Point = (0, 0, 0), size: float = 1
) -> NodePath[Any]:
    """A turned solid, coloured and in its place."""
    node = turned(profile, sides)
    node.reparent_to(parent)
    node.set_color(colour)
    node.set_pos(*at)
    node.set_scale(size)
    return node


def hue(turns: float, saturation: float = 0.65, value: float = 1) -> Colour:
    return (*colorsys.hsv_to_rgb(turns % 1, saturation, value), 1)


def label(parent: NodePath[Any], text: str, at: Point, size: float, colour: Colour = (1, 1, 1, 1)) -> NodePath[Any]:
    """It faces -Y. Change it with `.node().set_text()`."""
    words = TextNode("label")
    words.set_align(TextNode.A_center)
    words.set_text_color(colour)
    words.set_shadow(0.04, 0.04)
    words.set_bin("fixed")  # so that the letters are drawn after their shadow
    words.set_text(text)
    node = parent.attach_new_node(words)
    node.set_pos_hpr_scale(at, (0, 0, 0), (size, size, size))
    node.set_depth_write(False)
    node.set_light_off()
    node.set_shader_off()
    return node


def lines(strips: Sequence[Sequence[Point]], thickness: float, colour: Colour) -> NodePath[Any]:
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
