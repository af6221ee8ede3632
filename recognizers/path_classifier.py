"""Our default classifier for hand paths that are already cut out."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .compiled import Array, compiled
from .kernel_ridge import KernelRidgeClassifier
from .path_features import BOUNDS, describe

# For turns, phases and layout.
KERNEL_SHARES, KERNEL_SHARPNESS = np.array([0.55, 0.33, 0.12]), np.array([1.0, 3.5, 2.0])


class PathClassifier(KernelRidgeClassifier):
    """Kernel ridge regression on `path_features`. A path is (frames, 3), and lengths may differ.

    Place, size and frame rate do not matter; direction does. One example of each class is enough.
    """

    def __init__(self, ridge: float = 0.02) -> None:
        self.ridge = ridge

    def _rows(self, samples: Sequence[ArrayLike]) -> Array:
        rows = np.empty((len(samples), BOUNDS[-1]), np.float32)
        for index, given in enumerate(samples):
            path = np.ascontiguousarray(given, dtype=float)
            if path.ndim != 2 or path.shape[1] != 3 or len(path) < 2:
                raise ValueError(f"path {index} must have shape (frames, 3) with at least 2 frames, not {path.shape}")
            if not describe(path, rows[index]):
                raise ValueError(f"path {index} holds NaN or infinity")
        return rows

    def _remember(self, rows: Array) -> None:
        self.examples_ = np.ascontiguousarray(rows.T)

    def _kernels(self, rows: Array) -> Array:
        return _kernel(rows, self.examples_)[None]


@compiled
def _kernel(rows: Array, examples: Array) -> Array:
    """`examples` is (features, examples), so that the many features which a path lacks are never read."""
    kernel, alike = np.zeros((len(rows), examples.shape[1])), np.empty(examples.shape[1], np.float32)
    present = np.empty(rows.shape[1], np.int64)
    for m in range(len(rows)):
        for part in range(3):
            alike[:], count = 0, 0
            for feature in range(BOUNDS[part], BOUNDS[part + 1]):  # listed first, since a branch here is mispredicted
                present[count] = feature
                count += rows[m, feature] != 0
            for feature in present[:count]:
                value, theirs = rows[m, feature], examples[feature]
                for n in range(len(alike)):
                    alike[n] += value * theirs[n]
            for n in range(len(alike)):
                kernel[m, n] += KERNEL_SHARES[part] * math.exp(KERNEL_SHARPNESS[part] * (alike[n] - 1))
    return kernel
