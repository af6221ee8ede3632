"""A polished terrace on a mountain lake, with shadows and reflections that need no shader, so any renderer draws it."""

import math
from typing import Any, NamedTuple

import numpy as np
from cave_gestures.scenes import scenery
from cave_gestures.scenes.shapes import Colour, turned
from direct.showbase.ShowBase import ShowBase
from numpy.typing import NDArray
from panda3d.core import (
    CullFaceAttrib,
    LMatrix4,
    LVector3,
    Material,
    NodePath,
    OmniBoundingVolume,
    SamplerState,
    TexGenAttrib,
    TextureStage,
    TransparencyAttrib,
)

Shade = tuple[float, float, float]
RADIUS, COLUMNS, OVERRIDE = 11.0, 20, 10
SUN = LVector3(0.85, 0.22, -0.6).normalized()  # the way that its light travels
MARBLE = (1, 0.95, 0.88, 1)
COLUMN = [
    (0.42, 0),
    (0.42, 0.14),
    (0.33, 0.2),
    (0.35, 0.3),
    (0.27, 0.38),
    (0.22, 4.2),
    (0.3, 4.3),
    (0.38, 4.5),
    (0, 4.5),
]


class Hour(NamedTuple):
    """`sky` has the colours at the horizon, a little above it, and overhead."""

    sky: tuple[Shade, Shade, Shade]
    cloud: Shade
    rock: Shade
    ambient: Colour
    sunlight: Colour


AFTERNOON = Hour(
    ((1, 0.86, 0.68), (0.5, 0.7, 0.92), (0.13, 0.33, 0.72)),
    (1, 0.95, 0.9),
    (0.24, 0.34, 0.46),
    (0.5, 0.52, 0.62, 1),
    (0.75, 0.64, 0.48, 1),
)
DUSK = Hour(
    ((1, 0.58, 0.36), (0.46, 0.3, 0.58), (0.08, 0.11, 0.34)),
    (0.95, 0.52, 0.52),
    (0.14, 0.13, 0.3),
    (0.4, 0.37, 0.54, 1),
    (0.62, 0.4, 0.3, 1),
)


def noise(rows: int, columns: int, roughness: float, seed: int, stretch: float = 1) -> NDArray[Any]:
    """Cloudy values about 0 with a spread of 1, which wrap at the edges."""
    frequency = np.hypot(np.fft.fftfreq(rows)[:, None] / stretch, np.fft.rfftfreq(columns))
    spectrum = np.fft.rfft2(np.random.default_rng(seed).normal(size=(rows, columns))) / (frequency + 0.006) ** roughness
    values = np.fft.irfft2(spectrum)
    return np.asarray((values - values.mean()) / values.std())


def _mixed(under: NDArray[Any], over: Any, share: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(under + (np.asarray(over, np.float32) - under) * share.clip(0, 1).astype(np.float32)[..., None])


def _sky(parent: NodePath[Any], hour: Hour) -> None:
    """The lake is the same picture upside down. Its rows crowd toward the horizon, where the detail is."""
    rows, columns = 256, 2048
    rise = np.linspace(0, 1, rows)[:, None] ** 2  # the sine of the angle above the horizon
    colours = np.dstack([np.interp(rise, (0, 0.2, 0.75), band) for band in zip(*hour.sky, strict=True)])
    clouds = np.tile((noise(rows, columns // 2, 1.9, 3, stretch=3) - 0.45) * 0.6, 2) * np.sin(np.pi * rise**0.6) ** 2
    colours = _mixed(colours, hour.cloud, clouds)
    crags = np.tile(noise(rows, columns // 4, 1.5, 4), 4)
    for seed, height, haze in ((5, 0.1, 0.62), (6, 0.062, 0.38), (7, 0.024, 0.12)):
        ridge = height * (1 + 0.36 * noise(2, columns, 1.9, seed)[0])
        rock = _mixed(
            np.array(hour.rock, np.float32) * (1 + 0.09 * crags[..., None]),
            hour.sky[0],
            haze * (1.15 - 0.6 * rise / height),
        )
        colours = _mixed(colours, rock, (ridge - rise) * 500)
    picture = scenery.texture(colours)
    picture.set_anisotropic_degree(1)  # it is never seen aslant, and a software renderer would feel it
    picture.set_wrap_v(SamplerState.WM_clamp)
    for side, tint in ((1, (1, 1, 1, 1)), (-1, (0.56, 0.7, 0.8, 1))):
        dome = turned([(math.sqrt(1 - (n / 24) ** 4), (n / 24) ** 2) for n in range(25)], 48, smooth=True)
        dome.set_texture(picture)
        dome.set_color(tint)
        dome.set_scale(600, 600, 600 * side)
        dome.set_two_sided(True)
        dome.reparent_to(parent)


def _paving() -> NDArray[Any]:
    """Four slabs of veined stone, two light and two darker."""
    veins, row, column = noise(256, 256, 1.9, 1), *np.indices((256, 256))
    stone = _mixed(np.array([0.7, 0.66, 0.6]), (0.63, 0.62, 0.6), (row // 128 != column // 128).astype(float))
    stone *= (1 + 0.02 * veins - 0.07 * np.exp(-((4 * veins) ** 2)))[..., None]
    return _mixed(stone, (0.36, 0.35, 0.36), 0.7 * (np.minimum(row % 128, column % 128) < 2))


def _layer(parent: NodePath[Any], name: str, order: int) -> NodePath[Any]:
    """Such layers are painted one over another, before the rest of the scene."""
    layer = parent.attach_new_node(name)
    layer.set_bin("background", order, OVERRIDE)
    layer.set_depth_write(False, OVERRIDE)
    layer.set_depth_test(False, OVERRIDE)
    layer.set_light_off(OVERRIDE)
    layer.set_material_off(OVERRIDE)
    return layer


def plaza(base: ShowBase, hour: Hour = AFTERNOON) -> NodePath[Any]:
    """Returns a node whose children shine, cast shadows and are mirrored in the floor."""
    render, paving, stage = base.render, scenery.texture(_paving()), TextureStage.get_default()
    base.set_background_color(*hour.sky[1])
    scenery.light(base, hour.ambient, hour.sunlight, SUN)
    _sky(_layer(render, "sky", 0), hour)
    floor, shadows = _layer(render, "floor", 1), _layer(render, "shadows", 2)
    turned([(2 * RADIUS, 0), (0, 0)], 64).reparent_to(floor)
    for layer, sunny in ((floor, 0.66), (shadows, -0.06)):  # a shadow is the floor again, less the sun
        layer.set_texture(paving, OVERRIDE)
        layer.set_tex_gen(stage, TexGenAttrib.M_world_position, OVERRIDE)
        layer.set_tex_scale(stage, 0.4, 0.4)
        red, green, blue, _ = np.add(hour.ambient, np.multiply(sunny, hour.sunlight))
        layer.set_color((red, green, blue, 1), OVERRIDE)
    shadows.set_mat(LMatrix4(1, 0, 0, 0, 0, 1, 0, 0, -SUN.x / SUN.z, -SUN.y / SUN.z, 0.001, 0, 0, 0, 0, 1))
    shadows.set_color_scale_off(OVERRIDE)
    shadows.node().set_bounds(OmniBoundingVolume())  # culling goes wrong under so flat a transform
    shadows.node().set_final(True)
    mirrored = render.attach_new_node("reflections")
    mirrored.set_sz(-1)
    mirrored.set_attrib(CullFaceAttrib.make_reverse())
    mirrored.set_transparency(TransparencyAttrib.M_alpha)
    mirrored.set_alpha_scale(0.2)

    things, gloss = render.attach_new_node("things"), Material()
    gloss.set_specular((0.7, 0.7, 0.7, 1))
    gloss.set_shininess(40)
    things.set_material(gloss)
    colonnade = things.attach_new_node("colonnade")
    for number in range(COLUMNS):
        (column := turned(COLUMN, 14, smooth=True)).reparent_to(colonnade)
        column.set_h(360 * (number + 0.5) / COLUMNS)
        column.set_y(column, RADIUS)
    beam = [(-0.35, 4.5), (0.35, 4.5), (0.35, 5), (-0.35, 5), (-0.5, 5), (-0.5, 4.85), (-0.35, 4.8), (-0.35, 4.5)]
    turned([(RADIUS + out, up) for out, up in beam], 3 * COLUMNS, smooth=True).reparent_to(colonnade)
    colonnade.flatten_strong()
    colonnade.set_color(MARBLE)
    colonnade.set_material_off()
    for copy in (shadows, mirrored):
        things.instance_to(copy)
    return things
