"""Our default classifier for hand paths that are already cut out."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from .compiled import Array, compiled
from .path_features import BOUNDS, describe

# For turns, phases and layout.
KERNEL_SHARES, KERNEL_SHARPNESS = np.array([0.55, 0.33, 0.12]), np.array([1.0, 3.5, 2.0])


class PathClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Kernel ridge regression on `path_features`. A path is (frames, 3), and lengths may differ.

    Place, size and frame rate do not matter; direction does. One example of each class is enough.
    """

    def __init__(self, ridge: float = 0.02) -> None:
        self.ridge = ridge

    def fit(self, paths: Sequence[ArrayLike], labels: ArrayLike) -> Self:
        labels = np.asarray(labels)
        if labels.shape != (len(paths),) or not len(paths):
            raise ValueError(
                f"fit needs one label for each of at least one path, and got {labels.shape} for {len(paths)}"
            )
        if not self.ridge > 0:
            raise ValueError(f"ridge must be above 0, not {self.ridge}")
        examples = _features(paths)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        targets = np.eye(len(self.classes_))[numbers] - 1 / len(self.classes_)
        self.examples_ = np.ascontiguousarray(examples.T)
        self.weights_ = np.linalg.solve(_kernel(examples, self.examples_) + self.ridge * np.eye(len(paths)), targets)
        return self

    def class_scores(self, paths: Sequence[ArrayLike]) -> Array:
        """(paths, classes), in the order of `classes_`; the highest wins."""
        if not hasattr(self, "weights_"):
            raise NotFittedError("call fit before asking this PathClassifier anything")
        return np.asarray(_kernel(_features(paths), self.examples_) @ self.weights_)

    def predict(self, paths: Sequence[ArrayLike]) -> Array:
        best = self.class_scores(paths).argmax(axis=1)
        return np.asarray(self.classes_[best])


def _features(paths: Sequence[ArrayLike]) -> Array:
    rows = np.empty((len(paths), BOUNDS[-1]), np.float32)
    for index, given in enumerate(paths):
        path = np.ascontiguousarray(given, dtype=float)
        if path.ndim != 2 or path.shape[1] != 3 or len(path) < 2:
            raise ValueError(f"path {index} must have shape (frames, 3) with at least 2 frames, not {path.shape}")
        if not describe(path, rows[index]):
            raise ValueError(f"path {index} holds NaN or infinity")
    return rows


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
