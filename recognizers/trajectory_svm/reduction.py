"""Normalisation and SVD, learnt from the training rows alone."""

import numpy as np

from ..compiled import Array

LEAST_DEVIATION = 0.01  # for paths of unit size; an attribute that varies less is not magnified further


class Reduction:
    """Optionally centres, standardises, and keeps the first `dimensions` right singular vectors.

    It ends by bringing the total variance to 1, so that C and gamma mean the same in any units and at any size.
    """

    def __init__(self, rows: Array, centre: bool, standardise: bool, dimensions: int | None) -> None:
        width = rows.shape[1]
        self.offset = rows.mean(axis=0) if centre else np.zeros(width)
        self.scale = 1 / rows.std(axis=0).clip(min=LEAST_DEVIATION) if standardise else np.ones(width)
        self.axes: Array | None = None
        if dimensions is not None:
            # The triangular factor has the same right singular vectors, and is small.
            self.axes = np.linalg.svd(np.linalg.qr(self(rows), mode="r"))[2][:dimensions].T
        spread = np.sqrt(self(rows).var(axis=0).sum())
        self.scale /= spread if spread > 1e-12 else 1

    def __call__(self, rows: Array) -> Array:
        scaled: Array = (rows - self.offset) * self.scale
        return scaled if self.axes is None else scaled @ self.axes
