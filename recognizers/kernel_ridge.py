"""What the classifiers of hand shapes share: kernel ridge regression with a Gaussian kernel."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve
from sklearn.base import BaseEstimator, ClassifierMixin

from .checks import check_fitted, check_number, number_classes
from .compiled import Array


class KernelRidgeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The kernel is exp(-sharpness * squared distance), between rows of about unit length that a subclass makes."""

    def __init__(self, sharpness: float = 0.5, ridge: float = 0.0005) -> None:
        self.sharpness = sharpness
        self.ridge = ridge

    def _describe(self, sample: ArrayLike, index: int) -> Array:
        raise NotImplementedError

    def _rows(self, samples: Sequence[ArrayLike]) -> Array:
        return np.array([self._describe(sample, index) for index, sample in enumerate(samples)])

    def fit(self, samples: Sequence[ArrayLike], labels: ArrayLike) -> Self:
        check_number("sharpness", self.sharpness, above=0, most=1000)
        check_number("ridge", self.ridge, above=0, most=1000)
        classes, numbers = number_classes(samples, labels)
        rows = self._rows(samples)
        self.centre_ = rows.mean(axis=0)  # float32 distances keep more of their digits around it
        self.examples_ = rows - self.centre_
        self.squares_ = _squares(self.examples_)
        kernel = self._kernel(self.examples_) + self.ridge * np.eye(len(rows))
        self.weights_ = solve(kernel, np.eye(len(classes))[numbers] - 1 / len(classes), assume_a="sym")
        self.classes_ = classes
        return self

    def _kernel(self, centred: Array) -> Array:
        apart = _squares(centred)[:, None] + self.squares_ - 2 * (centred @ self.examples_.T)
        return np.asarray(np.exp(-self.sharpness * apart, dtype=float))

    def class_scores(self, samples: Sequence[ArrayLike]) -> Array:
        """(samples, classes), in the order of `classes_`; the highest wins."""
        check_fitted(self)
        rows = self._rows(samples).reshape(len(samples), len(self.centre_))
        return np.asarray(self._kernel(rows - self.centre_) @ self.weights_)

    def predict(self, samples: Sequence[ArrayLike]) -> Array:
        best = self.class_scores(samples).argmax(axis=1)
        return np.asarray(self.classes_[best])


def _squares(rows: Array) -> Array:
    return np.asarray(np.einsum("nf,nf->n", rows, rows))
