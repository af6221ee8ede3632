"""Describes one hand's image by histograms that ignore where it is, how large, and the unit of its depth."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .compiled import Array, compiled

WAYS, BENDS, SLOPES = 12, 3, 8  # bins for the outline's direction and curvature, and for the surface's direction
CHANNELS = WAYS * BENDS + SLOPES
SPAN = 2.6  # standard deviations from the hand's middle to the edge of its patch
STRETCH = 0.6  # how far a hand is stretched toward being as wide as it is tall
BEND_REACH = 1 / 16  # of the patch, over which curvature is judged
SMOOTHING = 0.7  # in the patch's pixels
RELIEF_SHARE = 0.15  # of a description's squared length, where there is depth
SIZE, CELLS, UPRIGHT = 32, 5, 0.5
FEATURES = CELLS * CELLS * CHANNELS


def describe_hand(image: ArrayLike) -> Array:
    """A float32 unit vector of `FEATURES` values for one hand, given as depth or a mask, with 0 for background.

    The squared distance between two lies between 0 and 2. An empty image gives zeros, which are 1 from any hand.
    """
    return joined(*histograms(patch(hand_image(image), SIZE, UPRIGHT), CELLS))


def joined(outline: Array, relief: Array) -> Array:
    share = RELIEF_SHARE if relief.any() else 0.0
    return np.concatenate([outline * math.sqrt(1 - share), relief * math.sqrt(share)])


def hand_image(image: ArrayLike, name: str = "a hand's image") -> Array:
    """Checks a (height, width) image and returns it as float32, which the compiled code takes."""
    return np.ascontiguousarray(checked_images(image, name, dimensions=2), dtype=np.float32)


def checked_images(image: ArrayLike, name: str, dimensions: int) -> Array:
    shape = "(height, width)" if dimensions == 2 else "(frames, height, width)"
    try:
        values = np.asarray(image)
    except ValueError:
        raise ValueError(f"{name} must have shape {shape}, and its parts differ in size") from None
    if values.ndim != dimensions or values.dtype.kind not in "buif":
        raise ValueError(f"{name} must be numbers of shape {shape}, not {values.dtype} of shape {values.shape}")
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise ValueError(f"{name} holds NaN or infinity; the background must be 0")
    return values


@compiled
def moments(image: Array) -> tuple[float, float, float, float, float, float]:
    """Of the pixels above 0: the mean column, row and value, and the variances xx, yy and xy."""
    count = x = y = value = xx = yy = xy = 0.0
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            if image[r, c] > 0:
                count, x, y, value = count + 1, x + c, y + r, value + image[r, c]
                xx, yy, xy = xx + c * c, yy + r * r, xy + c * r
    share = 1 / max(count, 1)
    x, y = x * share, y * share
    # A twelfth is the variance within one pixel.
    return x, y, value * share, xx * share - x * x + 1 / 12, yy * share - y * y + 1 / 12, xy * share - x * y


@compiled
def patch(image: Array, size: int, upright: float) -> Array:
    """(2, size, size): how much of each pixel the hand covers, and that times its depth less the mean.

    The hand is centred, scaled and, by a share of `upright`, sheared so that it does not lean.
    """
    x, y, mean, xx, yy, xy = moments(image)
    lean = upright * xy / yy
    xx += lean * (lean * yy - 2 * xy)
    across = 2 * SPAN / size * math.sqrt(xx**STRETCH * ((xx + yy) / 2) ** (1 - STRETCH))
    down = 2 * SPAN / size * math.sqrt(yy**STRETCH * ((xx + yy) / 2) ** (1 - STRETCH))
    padded = np.zeros((2, image.shape[0] + 2, image.shape[1] + 2), np.float32)
    for r in range(image.shape[0]):
        for c in range(image.shape[1]):
            if image[r, c] > 0:
                padded[0, r + 1, c + 1], padded[1, r + 1, c + 1] = 1, image[r, c] - np.float32(mean)

    planes, samples = np.zeros((2, size, size), np.float32), max(int(max(across, down) + 0.4), 1)
    for r in range(size * samples):
        below = ((r + 0.5) / samples - size / 2) * down
        row = y + 1 + below
        if not 0 <= row < image.shape[0] + 1:
            continue
        top, v, line = int(row), row - int(row), r // samples
        for c in range(size):
            for sample in range(samples):
                column = x + 1 + lean * below + (c + (sample + 0.5) / samples - size / 2) * across
                if 0 <= column < image.shape[1] + 1:
                    left, u = int(column), column - int(column)
                    for n in range(2):
                        upper = padded[n, top, left] * (1 - u) + padded[n, top, left + 1] * u
                        lower = padded[n, top + 1, left] * (1 - u) + padded[n, top + 1, left + 1] * u
                        planes[n, line, c] += (upper * (1 - v) + lower * v) / samples**2
    return planes


@compiled
def _blur(plane: Array, sigma: float) -> Array:
    size, reach = len(plane), int(2.5 * sigma + 0.5)
    weights, total = np.empty(2 * reach + 1, np.float32), 0.0
    for n in range(len(weights)):
        weights[n] = math.exp(-((n - reach) ** 2) / (2 * sigma**2))
        total += weights[n]
    source = plane
    for _ in range(2):  # down the columns, which vectorises, and transposed between the passes
        summed, turned = np.zeros((size, size), np.float32), np.empty((size, size), np.float32)
        for r in range(size):
            for other in range(max(r - reach, 0), min(r + reach + 1, size)):
                weight = np.float32(weights[other - r + reach] / total)
                for c in range(size):
                    summed[r, c] += weight * source[other, c]
        for r in range(size):
            for c in range(size):
                turned[c, r] = summed[r, c]
        source = turned
    return source


@compiled
def _direction(x: float, y: float, bins: int) -> tuple[int, int, float]:
    """The two bins on either side of a direction, and the second's share. Within a third of a degree of atan2."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y))
    turns = ratio * (0.125 + 0.04345 * (1 - ratio))
    turns = 0.25 - turns if abs(y) > abs(x) else turns
    turns = 0.5 - turns if x < 0 else turns
    place = bins * (1 - turns if y < 0 else turns)
    first = min(int(place), bins - 1)
    return first, first + 1 if first + 1 < bins else 0, place - first


@compiled
def histograms(planes: Array, cells: int) -> tuple[Array, Array]:
    """Two vectors of length 1 or 0: which way the outline runs and bends in each cell, and the surface slopes."""
    size = planes.shape[1]
    cover, depth, around = _blur(planes[0], SMOOTHING), _blur(planes[1], SMOOTHING), _blur(planes[0], BEND_REACH * size)
    for r in range(size):
        for c in range(size):
            depth[r, c] /= max(cover[r, c], 0.01)
    shares = np.empty((size, cells), np.float32)
    for n in range(size):
        for cell in range(cells):
            shares[n, cell] = math.exp(-2 * ((n + 0.5) / size * cells - 0.5 - cell) ** 2)

    sums, line = np.zeros((cells, cells * CHANNELS), np.float32), np.empty(cells * CHANNELS, np.float32)
    for r in range(1, size - 1):
        line[:] = 0
        for c in range(1, size - 1):
            x, y = cover[r, c + 1] - cover[r, c - 1], cover[r + 1, c] - cover[r - 1, c]
            strength = math.sqrt(x * x + y * y)
            if strength > 0.01:
                first, second, share = _direction(x, y, WAYS)
                # Less than half of what surrounds a fingertip is hand, and more than half around a cleft.
                bend = min(max((around[r, c] - 0.3) / 0.4, 0), 0.9999) * (BENDS - 1)
                low, high = WAYS * int(bend), strength * (bend - int(bend))
                for cell in range(cells):
                    at, weight = cell * CHANNELS + low, shares[c, cell]
                    line[at + first] += weight * (strength - high) * (1 - share)
                    line[at + second] += weight * (strength - high) * share
                    line[at + WAYS + first] += weight * high * (1 - share)
                    line[at + WAYS + second] += weight * high * share
            x, y = depth[r, c + 1] - depth[r, c - 1], depth[r + 1, c] - depth[r - 1, c]
            if cover[r, c] > 0.5 and x * x + y * y > 1e-30:
                first, second, share = _direction(x, y, SLOPES)
                strength = math.sqrt(x * x + y * y) * (cover[r, c] - 0.5)
                for cell in range(cells):
                    at = cell * CHANNELS + WAYS * BENDS
                    line[at + first] += shares[c, cell] * strength * (1 - share)
                    line[at + second] += shares[c, cell] * strength * share
        for cell in range(cells):
            for n in range(len(line)):
                sums[cell, n] += shares[r, cell] * line[n]
    table = sums.reshape(cells * cells, CHANNELS)
    return _rooted(table, 0, WAYS * BENDS), _rooted(table, WAYS * BENDS, CHANNELS)


@compiled
def _rooted(table: Array, first: int, end: int) -> Array:
    """The square roots of some columns' shares of their sum, in one row."""
    row, total = np.empty(len(table) * (end - first), np.float32), 1e-30
    for cell in range(len(table)):
        for n in range(first, end):
            row[cell * (end - first) + n - first] = table[cell, n]
            total += table[cell, n]
    for n in range(len(row)):
        row[n] = math.sqrt(max(row[n], 0) / total)
    return row
