"""Measures of a mask's outline."""

import numpy as np

from .compiled import Array, compiled


@compiled
def thickness(mask: Array) -> Array:
    """Each pixel's distance from the background, by chamfering. The mask's border counts as background."""
    rows, columns = mask.shape
    inside, straight, slant = np.zeros((rows, columns), np.float32), np.float32(0.96), np.float32(1.36)
    for r in range(1, rows - 1):
        for c in range(1, columns - 1):
            if mask[r, c]:
                beside, corner = (
                    min(inside[r, c - 1], inside[r - 1, c]),
                    min(inside[r - 1, c - 1], inside[r - 1, c + 1]),
                )
                inside[r, c] = min(beside + straight, corner + slant)
    for r in range(rows - 2, 0, -1):
        for c in range(columns - 2, 0, -1):
            if mask[r, c]:
                beside, corner = (
                    min(inside[r, c + 1], inside[r + 1, c]),
                    min(inside[r + 1, c + 1], inside[r + 1, c - 1]),
                )
                inside[r, c] = min(inside[r, c], beside + straight, corner + slant)
    return inside


@compiled
def filled(image: Array) -> Array:
    """The mask of the pixels above 0 and of the holes among them. The image's border must be background."""
    rows, columns = image.shape
    mask, waiting, count = np.ones((rows, columns), np.bool_), np.zeros(rows * columns, np.int64), 1
    mask[0, 0] = False
    while count:
        count -= 1
        row, column = divmod(waiting[count], columns)
        for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if 0 <= r < rows and 0 <= c < columns and mask[r, c] and image[r, c] <= 0:
                mask[r, c], waiting[count], count = False, r * columns + c, count + 1
    return mask
