"""What the net learns from: one blob's points, with the joints of whoever it shows."""

from typing import NamedTuple

import numpy as np

from cave_gestures.geometry import Array
from cave_gestures.tracking.blobs import Blob, level_axes

HANDS = [3, 6]


class Cloud(NamedTuple):
    """Points and joints, levelled and centred. Joints are NaN where they are unknown, and None for a thing."""

    points: Array
    joints: Array | None
    spacing: float


def levelled(blob: Blob, up: Array, joints: Array | None) -> Cloud:
    axes = level_axes(up, blob.centre)
    points = ((blob.points - blob.centre) @ axes.T).astype(np.float32)
    return Cloud(points, None if joints is None else (joints - blob.centre) @ axes.T, blob.spacing)
