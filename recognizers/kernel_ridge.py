"""What our classifiers share: kernel ridge regression."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from .checks import check_fitted, check_number, number_classes
from .compiled import Array


class KernelRidgeClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """One regression for each view of a sample, with their scores averaged."""

    ridge: float

    @abstractmethod
    def _rows(self, samples: Sequence[ArrayLike]) -> Array:
        """Checks and describes the samples."""

    @abstractmethod
    def _remember(self, rows: Array) -> None:
        """Keeps the rows as the examples."""

    @abstractmethod
    def _kernels(self, rows: Array) -> Array:
        """(views, samples, examples)."""

    def fit(self, samples: Sequence[ArrayLike], labels: ArrayLike) -> Self:
        check_number("ridge", self.ridge, above=0, most=1000)
        classes, numbers = number_classes(samples, labels)
        self._remember(rows := self._rows(samples))
        targets = np.eye(len(classes))[numbers] - 1 / len(classes)
        self.weights_ = np.linalg.solve(self._kernels(rows) + self.ridge * np.eye(len(numbers)), targets[None])
        self.classes_ = classes
        return self

    def class_scores(self, samples: Sequence[ArrayLike]) -> Array:
        """(samples, classes), in the order of `classes_`; the highest wins."""
        check_fitted(self)
        if not len(samples):
            return np.empty((0, len(self.classes_)))
        scores: Array = self._kernels(self._rows(samples)) @ self.weights_
        return np.asarray(scores[0] if len(scores) == 1 else scores.mean(axis=0))

    def predict(self, samples: Sequence[ArrayLike]) -> Array:
        best = self.class_scores(samples).argmax(axis=1)
        return np.asarray(self.classes_[best])


class GaussianRidgeClassifier(KernelRidgeClassifier):
    """The kernel is exp(-sharpness * squared distance)."""

    def __init__(self, sharpness: float = 0.5, ridge: float = 0.0005) -> None:
        self.sharpness = sharpness
        self.ridge = ridge

    @abstractmethod
    def _describe(self, sample: ArrayLike, index: int) -> Array:
        """(views, features) float32, with rows of about unit length."""

    def _rows(self, samples: Sequence[ArrayLike]) -> Array:
        return np.stack([self._describe(sample, index) for index, sample in enumerate(samples)], axis=1)

    def _remember(self, rows: Array) -> None:
        check_number("sharpness", self.sharpness, above=0, most=1000)
        self.centre_ = rows.mean(axis=1, keepdims=True)  # float32 distances keep more of their digits around it
        self.examples_ = rows - self.centre_
        self.squares_ = np.vecdot(self.examples_, self.examples_)

    def _kernels(self, rows: Array) -> Array:
        rows = rows - self.centre_
        distance = np.vecdot(rows, rows)[:, :, None] + self.squares_[:, None] - 2 * (rows @ self.examples_.mT)
        return np.asarray(np.exp(-self.sharpness * distance, dtype=float))
