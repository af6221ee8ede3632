"""One hidden Markov model for each class, on hmmlearn."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from sklearn.cluster import KMeans

from ..compiled import Array

try:
    from hmmlearn.hmm import GaussianHMM
except ModuleNotFoundError as error:
    raise ValueError(
        "HagrD needs hmmlearn, which is missing; run `pip install hmmlearn`, with a C++ compiler"
    ) from error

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

    def likeliest(self, sequence: Array, among: Sequence[int] | None = None) -> int:
        among = among or range(len(self.models))
        return among[0] if len(among) == 1 else max(among, key=lambda number: self.models[number].score(sequence))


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
