"""scikit-learn's support vector machine, on any of our kernels."""

from collections.abc import Callable
from typing import Self

import numpy as np
from sklearn.svm import SVC

from ..compiled import Array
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
        self._kernel = self._make_kernel(rows)
        self._solver = SVC(kernel="precomputed", C=self._penalty, max_iter=MOST_ITERATIONS)
        self._solver.fit(self._kernel(rows), numbers)
        return self

    def predict(self, rows: Array) -> Array:
        return np.asarray(self._solver.predict(self._kernel(rows)))
