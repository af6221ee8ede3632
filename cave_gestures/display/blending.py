"""Fades overlapping projectors into each other, so that their light adds up to that of one."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
from panda3d.core import ATS_none, LoaderOptions, PNMImage, Texture

from ..geometry import Array
from ..room import Room, Viewport
from ..room.mask import load_mask
from ..room.screen import Area, overlap
from .layers import smooth

TEXELS = 1024  # a power of two, which every renderer takes
FLUSH = 0.005  # of the screen; edges as close as this are one edge, and are not faded


def _fade(tile: Area, tiles: Collection[Area], across: Array, up: Array) -> Array:
    """Falls smoothly to nothing at each edge that another tile reaches past."""
    neighbours = [other for other in tiles if min(overlap(tile, other)) > 0]
    fades = []
    for axis, at in enumerate((across, up)):
        start, end = tile[axis], tile[axis] + tile[axis + 2]
        fade = ((start <= at) & (at <= end)).astype(float)
        before = [overlap(tile, other)[axis] for other in neighbours if other[axis] < start - FLUSH]
        after = [overlap(tile, other)[axis] for other in neighbours if other[axis] + other[axis + 2] > end + FLUSH]
        for inside, widths in ((at - start, before), (end - at, after)):
            if widths:
                fade *= np.sin(np.pi / 2 * np.clip(inside / min(widths), 1e-6, 1)) ** 2
        fades.append(fade)
    return np.outer(fades[1], fades[0])


def share_of_light(tile: Area, tiles: Collection[Area], across: Array, up: Array) -> Array:
    """(len(up), len(across)), at those shares of the screen. Over `tiles`, which include this one, it sums to 1."""
    total = sum(_fade(other, tiles, across, up) for other in tiles if min(overlap(tile, other)) >= 0)
    return np.asarray(_fade(tile, tiles, across, up) / np.maximum(total, 1e-300))


def blend_texture(layout: Room, viewport: Viewport) -> Texture:
    tiles = frozenset(other.tile for other in layout.viewports.values() if other.blend and viewport.shares_eye(other))
    return _blend_texture(viewport.tile, tiles, viewport.gamma)


@lru_cache(maxsize=16)
def _blend_texture(tile: Area, tiles: frozenset[Area], gamma: float | tuple[float, float, float]) -> Texture:
    steps = (np.arange(TEXELS) + 0.5) / TEXELS
    light = share_of_light(tile, tiles, tile[0] + tile[2] * steps, tile[1] + tile[3] * steps)
    # A projector's light goes as its input to the power of gamma.
    factors = light[..., None].astype(np.float32) ** (np.ones(3) / gamma).astype(np.float32)
    texture = Texture("cave-blend")
    texture.setup_2d_texture(TEXELS, TEXELS, Texture.T_unsigned_byte, Texture.F_rgb8)
    texture.set_ram_image_as(np.rint(255 * factors).astype(np.uint8).tobytes(), "RGB")
    return smooth(texture)


def mask_texture(layout: Room, name: str) -> Texture:
    image = load_mask(layout, name)
    image.set_color_type(PNMImage.CT_color)
    image.set_maxval(255)
    texture = Texture("cave-mask")
    options = LoaderOptions()
    options.set_auto_texture_scale(ATS_none)
    texture.load(image, options)
    return smooth(texture)
