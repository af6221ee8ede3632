"""Separates the hand from its background."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ..compiled import Array

SEGMENTATIONS = ("depth", "otsu")
SPECK = 0.25  # of the largest region; a second hand is larger than this


def otsu(image: Array) -> Array:
    """The hand in a grey (height, width) or RGB (height, width, 3) camera image, as a boolean mask.

    It may be lighter or darker than its background: it is the side of the threshold that has less of the border.
    """
    grey: Array = image.astype(np.float32)
    if grey.ndim == 3:
        grey = cv2.cvtColor(grey, cv2.COLOR_RGB2GRAY)
    levels = ((grey - grey.min()) * (255 / (np.ptp(grey) or 1))).round().astype(np.uint8)
    light: Array = cv2.threshold(levels, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1] > 0
    border = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    return _without_specks(~light if border.mean() > 0.5 else light)


def _without_specks(mask: Array) -> Array:
    _, regions, statistics, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    areas = np.r_[0, statistics[1:, cv2.CC_STAT_AREA]]
    return np.asarray((areas > SPECK * areas.max())[regions])


def masks(sign: ArrayLike, segmentation: str) -> Array:
    """(frames, height, width) booleans, from such a sequence, from one image, or from (frames, height, width, 3)."""
    frames = np.asarray(sign)
    colour = frames.ndim == 4 and frames.shape[3] == 3
    if not (colour or frames.ndim in (2, 3)) or not frames.size:
        raise ValueError(f"must have shape (frames, height, width) or (height, width), not {frames.shape}")
    if frames.dtype.kind not in "buif":
        raise ValueError(f"must hold numbers, not {frames.dtype}")
    if frames.dtype.kind == "f" and not np.isfinite(frames).all():
        raise ValueError("holds NaN or infinity; the background must be 0")
    frames = frames[None] if frames.ndim == 2 else frames
    if colour or segmentation == "otsu":
        return np.array([otsu(frame) for frame in frames])
    return np.ascontiguousarray(frames > 0)
