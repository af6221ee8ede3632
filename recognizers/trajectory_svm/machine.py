"""A support vector machine that scikit-learn trains, and that answers without its overhead."""

from collections.abc import Callable
from typing import Self

import numpy as np
from sklearn.svm import SVC

from ..compiled import Array, compiled
from .kernels import Kernel

MOST_EXAMPLES = 10_000  # their kernel matrix takes 800 MB
MOST_ITERATIONS = 1_000_000  # for each pair of classes; the solver need not end on a kernel that is indefinite


class Machine:
    def __init__(self, kernel: Callable[[Array], Kernel], penalty: float) -> None:
        self._make_kernel, self._penalty = kernel, penalty

    def fit(self, rows: Array, numbers: Array) -> Self:
        """`numbers` counts at least two classes from 0."""
        if len(rows) > MOST_EXAMPLES:
            raise ValueError(f"the SVM takes at most {MOST_EXAMPLES} paths, not {len(rows)}")
        solver = SVC(kernel="precomputed", C=self._penalty, max_iter=MOST_ITERATIONS)
        solver.fit(self._make_kernel(rows)(rows), numbers)
        sign = -1 if len(solver.classes_) == 2 else 1  # scikit-learn turns libsvm's two-class problem around
        self._weights, self._offsets = np.ascontiguousarray(sign * solver.dual_coef_), sign * solver.intercept_
        self._starts = np.cumsum([0, *solver.n_support_])
        self._kernel = self._make_kernel(rows[solver.support_])
        return self

    def predict(self, rows: Array) -> Array:
        return np.asarray(_votes(self._kernel(rows), self._weights, self._offsets, self._starts).argmax(axis=1))


@compiled
def _votes(gram: Array, weights: Array, offsets: Array, starts: Array) -> Array:
    """(rows, classes): each pair of classes casts one, with the weights laid out as in libsvm."""
    classes = len(starts) - 1
    votes = np.zeros((len(gram), classes), np.int64)
    for row in range(len(gram)):
        pair = 0
        for first in range(classes):
            for second in range(first + 1, classes):
                margin = offsets[pair]
                for n in range(starts[first], starts[first + 1]):
                    margin += weights[second - 1, n] * gram[row, n]
                for n in range(starts[second], starts[second + 1]):
                    margin += weights[first, n] * gram[row, n]
                votes[row, first if margin > 0 else second] += 1
                pair += 1
    return votes
