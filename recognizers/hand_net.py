"""Runs the two small convolutional nets that read a hand's image. They have only ever seen synthetic hands."""

import math
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .compiled import Array, compiled
from .hand_features import hand_image, patch

EMBEDDING_WEIGHTS = Path(__file__).with_name("embedding_net.npz")  # written by tools.hand_net.fit
SIZE, STRIDES, EMBEDDING = 32, (2, 1, 2, 1, 2), 64
RELIEF = 40.0  # millimetres from the hand's mean depth that make an input of about 1


def embed_hand(image: ArrayLike) -> Array:
    """A float32 unit vector of `EMBEDDING` values, which lies close to those of other takes of the same posture.

    `image` is one hand without its forearm: depth in millimetres, or a mask, with 0 for background.
    """
    outputs = run_net(EMBEDDING_WEIGHTS, net_input(hand_image(image)))
    return np.asarray(outputs / np.linalg.norm(outputs))


def net_input(image: Array) -> Array:
    """(2, SIZE, SIZE) from a float32 image: the hand's cover, and its relief, which is 0 for a mask."""
    planes = patch(image, SIZE, 0.0)
    planes[1] = np.tanh(planes[1] / RELIEF)
    return planes


@cache
def _layers(path: Path) -> list[tuple[Array, Array]]:
    with np.load(path, allow_pickle=False) as stored:
        matrices = [stored[f"arr_{n}"].astype(np.float32) for n in range(len(stored))]
    return [(matrix[:-1], matrix[-1]) for matrix in matrices]


def run_net(path: Path, planes: Array) -> Array:
    """The outputs of the net whose weights lie at `path`, for (2, SIZE, SIZE) float32 planes."""
    *convolutions, hidden, output = _layers(path)
    values = np.ascontiguousarray(planes.transpose(1, 2, 0))
    for (weights, bias), stride in zip(convolutions, STRIDES, strict=True):
        side, kernel = len(values) // stride, math.isqrt(len(weights) // values.shape[2])
        values = _rectified(_windows(values, kernel, stride) @ weights, bias).reshape(side, side, -1)
    return np.asarray(_rectified(values.reshape(1, -1) @ hidden[0], hidden[1])[0] @ output[0] + output[1])


@compiled
def _windows(values: Array, kernel: int, stride: int) -> Array:
    """One row for each window of a (size, size, channels) image that is padded with a pixel of zeros."""
    size, _, channels = values.shape
    side, lines = size // stride, values.reshape(size, size * channels)
    rows = np.zeros((side * side, kernel * kernel * channels), np.float32)
    for r in range(side):
        for c in range(side):
            top, left = r * stride - 1, c * stride - 1
            first, end = max(left, 0), min(left + kernel, size)
            for line in range(max(top, 0), min(top + kernel, size)):
                source = lines[line, first * channels : end * channels]
                target = rows[r * side + c, ((line - top) * kernel + first - left) * channels :]
                for n in range(len(source)):
                    target[n] = source[n]
    return rows


@compiled
def _rectified(rows: Array, bias: Array) -> Array:
    for r in range(len(rows)):
        for n in range(len(bias)):
            rows[r, n] = max(rows[r, n] + bias[n], np.float32(0))
    return rows
