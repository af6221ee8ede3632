"""The five kernels."""

import math

import numpy as np

from ..compiled import Array, compiled

KERNELS = ("linear", "polynomial", "rbf", "sigmoid", "wavelet")
MORLET = 1.75


class Kernel:
    """Compares rows with fixed (examples, values) ones.

    The wavelet kernel is the product, over the differences d, of cos(1.75 d / a) exp(-d^2 / 2a^2), and its dilation a
    is such that the second factor is the RBF kernel with the same gamma.
    """

    def __init__(self, examples: Array, name: str, gamma: float, degree: int, coef0: float) -> None:
        self.name, self.gamma, self.degree, self.coef0 = name, gamma, degree, coef0
        self._examples = np.ascontiguousarray(examples.T)
        self._norms = np.einsum("ij,ij->i", examples, examples)
        self._waves = self._wave(self._examples) if name == "wavelet" else ()

    def _wave(self, values: Array) -> tuple[Array, ...]:
        phases = values * (MORLET * math.sqrt(2 * self.gamma))
        return np.cos(phases), np.sin(phases)

    def __call__(self, rows: Array) -> Array:
        """(rows, examples)."""
        gram: Array = rows @ self._examples
        if self.name == "linear":
            return gram
        if self.name in ("polynomial", "sigmoid"):
            gram *= self.gamma
            gram += self.coef0
            return np.tanh(gram, out=gram) if self.name == "sigmoid" else _raise(gram, self.degree)
        gram *= 2 * self.gamma
        gram -= self.gamma * self._norms
        gram -= self.gamma * np.einsum("ij,ij->i", rows, rows)[:, None]
        np.exp(gram, out=gram)
        if self.name == "wavelet":
            _modulate(gram, *self._wave(rows), *self._waves)
        return gram


def _raise(values: Array, degree: int) -> Array:
    """`**` is many times slower for any power but 2."""
    result = values.copy()
    for _ in range(degree - 1):
        result *= values
    return result


@compiled
def _modulate(gram: Array, cosines: Array, sines: Array, example_cosines: Array, example_sines: Array) -> None:
    """cos(x - y) = cos x cos y + sin x sin y, which leaves no cosine to take for each pair."""
    for m in range(len(gram)):
        row = gram[m]
        for k in range(cosines.shape[1]):
            cosine, sine = cosines[m, k], sines[m, k]
            for n in range(len(row)):
                row[n] *= cosine * example_cosines[k, n] + sine * example_sines[k, n]
