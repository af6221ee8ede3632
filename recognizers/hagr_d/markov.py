"""One hidden Markov model for each class: trained by hmmlearn, and scored here without its overhead."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from hmmlearn.hmm import GaussianHMM
from sklearn.cluster import KMeans

from ..compiled import Array, compiled

SETTLED = 1e-3  # training stops once an iteration gains less log-likelihood than this for each frame
PSEUDO_COUNT = 0.1  # of each start and transition, so that a few takes rule nothing out
LEAST_VARIANCE = 1e-3


class _GaussianHMM(GaussianHMM):  # type: ignore[misc]
    def _compute_posteriors_log(self, forward: Array, backward: Array) -> Array:
        """The same as hmmlearn's, whose call to SciPy takes two thirds of the training time."""
        joint = forward + backward
        return np.asarray(np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True)))


class ClassModels:
    """`classes` holds, for each class, its (frames, values) sequences."""

    def __init__(self, classes: Sequence[Sequence[Array]], states: int, iterations: int, seed: int) -> None:
        with _quiet():
            self.models = [_train(sequences, states, iterations, seed) for sequences in classes]
        self._terms = list(map(_terms, self.models))

    def log_likelihood(self, number: int, sequence: Array) -> float:
        return _forward(sequence, *self._terms[number])

    def likeliest(self, sequence: Array, among: Sequence[int] | None = None) -> int:
        among = among or range(len(self.models))
        return among[0] if len(among) == 1 else max(among, key=lambda number: self.log_likelihood(number, sequence))


@contextmanager
def _quiet() -> Iterator[None]:
    """hmmlearn warns of short data, and of the slight falls in likelihood that priors cause. Both are expected."""

    def is_serious(record: logging.LogRecord) -> bool:
        return record.levelno > logging.WARNING

    log = logging.getLogger("hmmlearn.base")
    log.addFilter(is_serious)
    try:
        yield
    finally:
        log.removeFilter(is_serious)


def _train(sequences: Sequence[Array], states: int, iterations: int, seed: int) -> GaussianHMM:
    frames = np.concatenate(sequences)
    states = min(states, len(np.unique(frames.round(6), axis=0)))
    model = _GaussianHMM(
        states,
        covariance_type="diag",
        startprob_prior=1 + PSEUDO_COUNT,
        transmat_prior=1 + PSEUDO_COUNT,
        means_prior=frames.mean(axis=0),
        means_weight=1e-6,  # keeps a state that loses all its frames from dividing by zero
        n_iter=iterations,
        tol=SETTLED * len(frames),
        init_params="",
    )
    model.startprob_, model.transmat_ = np.full(states, 1 / states), np.full((states, states), 1 / states)
    model.means_ = KMeans(states, n_init=1, random_state=seed).fit(frames).cluster_centers_
    model.covars_ = np.tile(frames.var(axis=0) + LEAST_VARIANCE, (states, 1))
    return model.fit(frames, list(map(len, sequences)))


def _terms(model: GaussianHMM) -> tuple[Array, ...]:
    variances = np.diagonal(model.covars_, axis1=1, axis2=2)
    peaks = -0.5 * np.log(2 * np.pi * variances).sum(axis=1)
    return tuple(map(np.ascontiguousarray, (model.startprob_, model.transmat_, model.means_, 0.5 / variances, peaks)))


@compiled
def _forward(sequence: Array, start: Array, moves: Array, means: Array, tightness: Array, peaks: Array) -> float:
    """The forward algorithm, rescaled at each frame. No start or move is impossible, so nothing underflows."""
    states, total = len(start), 0.0
    expected, belief = start.copy(), np.empty(states)
    for frame in sequence:
        highest, evidence = -math.inf, 0.0
        for state in range(states):
            misfit = 0.0
            for k in range(len(frame)):
                misfit += (frame[k] - means[state, k]) ** 2 * tightness[state, k]
            belief[state] = peaks[state] - misfit
            highest = max(highest, belief[state])
        for state in range(states):
            belief[state] = expected[state] * math.exp(belief[state] - highest)
            evidence += belief[state]
        total += highest + math.log(evidence)
        for state in range(states):
            expected[state] = 0
            for before in range(states):
                expected[state] += belief[before] * moves[before, state] / evidence
    return total
