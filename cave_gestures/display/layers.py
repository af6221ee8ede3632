"""The flat layers that a picture is built from: buffers, cards and meshes, seen by an orthographic camera."""

from typing import Any

import numpy as np
from panda3d.core import (
    ATS_none,
    Camera,
    FrameBufferProperties,
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    GraphicsOutput,
    GraphicsPipe,
    NodePath,
    OrthographicLens,
    SamplerState,
    Texture,
    WindowProperties,
)

from ..errors import CaveError
from ..geometry import Array
from ..room.screen import WHOLE, Area
from ..room.warp import SQUARE

OVER_THE_SCENE = 10_000  # a priority
HALVES = [[0, 1, 2], [0, 2, 3]]  # of a quadrilateral


def flat_scene(name: str) -> NodePath[Any]:
    """Its children lie in the XZ plane, and are drawn in the order that they were added."""
    root: NodePath[Any] = NodePath(name)
    root.set_depth_test(False)
    root.set_depth_write(False)
    root.set_two_sided(True)
    root.set_bin("unsorted", 0)
    return root


def flat_camera(scene: NodePath[Any], seen: Area = WHOLE) -> NodePath[Camera]:
    return scene.attach_new_node(Camera("cave-layer", flat_lens(seen)))


def flat_lens(seen: Area) -> OrthographicLens:
    left, bottom, width, height = seen
    lens = OrthographicLens()
    lens.set_film_size(width, height)
    lens.set_film_offset(left + width / 2, bottom + height / 2)
    lens.set_near_far(-1000, 1000)
    lens.set_interocular_distance(0)
    return lens


def triangles(parent: NodePath[Any], places: Array, sources: Array | None = None) -> NodePath[Any]:
    """`places` is (triangles, 3, 2). `sources` are their texture coordinates, which may have three parts."""
    sources = places if sources is None else sources
    rows = np.zeros((places.size // 2, 3 + sources.shape[-1]), np.float32)
    rows[:, [0, 2]], rows[:, 3:] = places.reshape(-1, 2), sources.reshape(len(rows), -1)
    columns = GeomVertexArrayFormat(
        "vertex", 3, Geom.NT_float32, Geom.C_point, "texcoord", sources.shape[-1], Geom.NT_float32, Geom.C_texcoord
    )
    data = GeomVertexData("cave-layer", GeomVertexFormat.register_format(GeomVertexFormat(columns)), Geom.UH_static)
    data.modify_array_handle(0).set_data(rows.tobytes())
    primitive, geom, node = GeomTriangles(Geom.UH_static), Geom(data), GeomNode("cave-layer")
    primitive.add_next_vertices(len(rows))
    geom.add_primitive(primitive)
    node.add_geom(geom)
    return parent.attach_new_node(node)


def card(parent: NodePath[Any], area: Area = WHOLE) -> NodePath[Any]:
    return triangles(parent, (area[:2] + SQUARE * area[2:])[HALVES], SQUARE[HALVES])


def strokes(parent: NodePath[Any], segments: Array, width: float, colour: Any) -> NodePath[Any]:
    """`segments` is (count, 2, 2). They have a width on the wall, so that tiles of any resolution agree."""
    along = segments[:, 1] - segments[:, 0]
    aside = along[:, ::-1] * (-1, 1) * width / 2 / np.linalg.norm(along, axis=1, keepdims=True)
    corners = segments[:, [0, 1, 1, 0]] + aside[:, None] * np.array([-1, -1, 1, 1])[:, None]
    node = triangles(parent, corners[:, HALVES])
    node.set_color(colour)
    return node


def smooth(texture: Texture) -> Texture:
    """Of any size, filtered, and not repeated. Call it last: filling a texture resets these."""
    texture.set_auto_texture_scale(ATS_none)
    texture.set_minfilter(SamplerState.FT_linear)
    texture.set_magfilter(SamplerState.FT_linear)
    texture.set_wrap_u(SamplerState.WM_clamp)
    texture.set_wrap_v(SamplerState.WM_clamp)
    return texture


def texture_buffer(host: Any, size: tuple[int, int], *, samples: int = 0, floating: bool = False) -> Any:
    """Drawn just before its host."""
    wanted = FrameBufferProperties()
    wanted.set_rgba_bits(*[16 if floating else 8] * 4)
    wanted.set_rgb_color(True)
    wanted.set_float_color(floating)
    wanted.set_srgb_color(not floating and host.get_fb_properties().srgb_color)
    wanted.set_depth_bits(24)
    wanted.set_stencil_bits(host.get_fb_properties().stencil_bits)
    wanted.set_multisamples(samples)
    shape, flags = WindowProperties(size=size), GraphicsPipe.BF_refuse_window
    buffer = host.engine.make_output(host.pipe, "cave", host.sort - 1, wanted, shape, flags, host.gsg, host.get_host())
    if buffer is None:
        raise CaveError(f"this renderer cannot draw to a texture of {size[0]} x {size[1]}")
    buffer.add_render_texture(texture := Texture("cave"), GraphicsOutput.RTM_bind_or_copy)
    smooth(texture)
    return buffer
