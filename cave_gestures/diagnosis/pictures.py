"""Depth images in colour, on cards of the monitor's canvas."""

from typing import Any

import cv2
import numpy as np
from panda3d.core import CardMaker, NodePath, SamplerState, Texture

from ..geometry import Array
from ..studio.theme import Box

ROOM_RANGE = (1000, 8000)  # millimetres


def coloured(depth: Array, nearest: float, farthest: float) -> Array:
    """Blue, green and red bytes: light where it is near, dark blue where it is far, and black with no reading."""
    nearness = np.clip((farthest - depth.astype(np.float32)) * np.float32(1 / max(farthest - nearest, 1)), 0, 1)
    shades = (25 + 150 * nearness**2).astype(np.uint8)  # never so light that a skeleton is lost on it
    picture: Array = cv2.applyColorMap(shades, cv2.COLORMAP_BONE)
    picture[depth == 0] = 0
    return picture


def fitted(box: Box, shape: tuple[int, ...]) -> Box:
    """The largest box of an image's shape in the middle of another."""
    scale = min(box.width / shape[1], box.height / shape[0])
    width, height = scale * shape[1], scale * shape[0]
    return Box(box.middle[0] - width / 2, box.middle[1] - height / 2, width, height)


class Card:
    """`pixels` is a power of two, as the software renderer needs."""

    def __init__(self, pixels: int) -> None:
        self._pixels, self._texture = pixels, Texture("depth")
        self._texture.setup_2d_texture(pixels, pixels, Texture.T_unsigned_byte, Texture.F_rgb)
        self._texture.magfilter = self._texture.minfilter = SamplerState.FT_nearest

    def show(self, parent: NodePath[Any], box: Box, image: Array, span: tuple[float, float] | None = None) -> None:
        """`image` is depth, which is shaded over a `span`, or else blue, green and red."""
        square = cv2.resize(image, (self._pixels, self._pixels), interpolation=cv2.INTER_NEAREST)[::-1]
        self._texture.set_ram_image((coloured(square, *span) if span else square).tobytes())
        maker = CardMaker("depth")
        maker.set_frame(box.left, box.left + box.width, -box.top - box.height, -box.top)
        parent.attach_new_node(maker.generate()).set_texture(self._texture)
