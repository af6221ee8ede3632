"""Skies, floors and light."""

import math
import random
from typing import Any

import numpy as np
from cave_gestures.scenes.shapes import Colour, lines, turned
from direct.showbase.ShowBase import ShowBase
from numpy.typing import NDArray
from panda3d.core import (
    AmbientLight,
    CardMaker,
    ColorAttrib,
    DirectionalLight,
    GeomVertexFormat,
    GeomVertexReader,
    GeomVertexWriter,
    NodePath,
    SamplerState,
    Texture,
)

NIGHT, GOLD = (0.03, 0.045, 0.1), (1, 0.82, 0.3, 1)


def light(base: ShowBase, sky: Colour, sun: Colour, direction: Any = (0.45, 0.6, -0.65)) -> None:
    ambient, directional = AmbientLight("sky"), DirectionalLight("sun")
    ambient.set_color(sky)
    directional.set_color(sun)
    directional.set_direction(direction)
    for each in (ambient, directional):
        base.render.set_light(base.render.attach_new_node(each))


def grid(parent: NodePath[Any], dark: tuple[float, float, float] = NIGHT, strength: float = 1) -> None:
    """A floor of lines that fades to `dark` with distance from the origin."""
    metres = (np.arange(1024) + 0.5) / 32 - 16  # painted, and not drawn as lines, which would sparkle in the distance
    line = np.exp(-(((metres + 0.5) % 1 - 0.5) ** 2) / 0.02**2)
    reach = np.hypot(metres, metres[:, None])
    glow = strength * (0.12 + np.maximum(line, line[:, None])) * 0.88**reach * (1 - reach / 16).clip(0)
    floor = picture(parent, dark + glow[..., None] * np.array([0.25, 0.7, 1]), 32, 32)
    floor.set_p(-90)
    floor.set_shader_off()
    floor.set_bin("background", 0)
    floor.set_depth_write(False)


def night(base: ShowBase) -> None:
    """Light, a glowing floor and stars."""
    base.set_background_color(*NIGHT)
    light(base, (0.42, 0.44, 0.55, 1), (0.85, 0.8, 0.7, 1))
    grid(base.render)
    chance = random.Random(0)
    for size, count in ((1, 700), (2, 160)):
        angles = ((chance.uniform(0, math.tau), chance.uniform(0.02, 1) ** 1.5) for _ in range(count))
        stars = [[(200 * math.sin(around), 200 * math.cos(around), 250 * up)] for around, up in angles]
        lines(stars, size, (0.6, 0.68, 0.85, 1)).reparent_to(base.render)


def texture(colours: NDArray[Any]) -> Texture:
    """From (rows, columns, 3) values of 0 to 1, with the bottom row first."""
    made = Texture("made")
    made.setup_2d_texture(colours.shape[1], colours.shape[0], Texture.T_unsigned_byte, Texture.F_rgb)
    made.set_ram_image_as((255 * colours.clip(0, 1)).astype(np.uint8).tobytes(), "RGB")
    made.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    made.set_anisotropic_degree(8)
    return made


def picture(parent: NodePath[Any], colours: NDArray[Any], width: float, height: float) -> NodePath[Any]:
    """It faces -Y, with its middle at the origin."""
    maker = CardMaker("picture")
    maker.set_frame(-width / 2, width / 2, -height / 2, height / 2)
    card = parent.attach_new_node(maker.generate())
    card.set_texture(texture(colours))
    card.set_color(1, 1, 1, 1)  # or it would take its parent's
    card.set_light_off()
    return card


def sky(parent: NodePath[Any], shades: dict[float, tuple[float, float, float]]) -> None:
    """A far ball. `shades` has its colours at some heights, from -1 at the bottom to 1 at the top."""
    dome = turned([(math.sin(math.pi * n / 48), math.cos(math.pi * n / 48)) for n in range(49)], 24)
    data = dome.node().modify_geom(0).modify_vertex_data()
    data.format = GeomVertexFormat.get_v3c4()
    colours, places = GeomVertexWriter(data, "color"), GeomVertexReader(data, "vertex")
    while not places.is_at_end():
        height = places.get_data3().z
        red, green, blue = (np.interp(height, list(shades), band) for band in zip(*shades.values(), strict=True))
        colours.set_data4(red, green, blue, 1)
    dome.set_attrib(ColorAttrib.make_vertex())
    dome.set_scale(600)
    dome.set_light_off()
    dome.reparent_to(parent)
