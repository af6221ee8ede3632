"""Removes a lens's distortion from depth images, so that everything after a source may assume a pinhole."""

import cv2
import numpy as np

from ..frames import Camera
from ..geometry import Array


def brown_conrady(camera: Camera, shape: tuple[int, ...], coefficients: tuple[float, ...]) -> Array:
    """Where the lens puts each pixel, as (2, height, width) columns and rows, given k1, k2, p1, p2, k3 and so on."""
    matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
    return np.array(
        cv2.initUndistortRectifyMap(matrix, np.array(coefficients), np.eye(3), matrix, shape[::-1], cv2.CV_32FC1)
    )


def straighten(depth: Array, places: Array) -> Array:
    """Takes the nearest reading, because a blend of two would float between a hand and the wall behind it."""
    return cv2.remap(depth, places[0], places[1], cv2.INTER_NEAREST)
