"""Trains and tests a recogniser on a fold, here or in other processes."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from ..geometry import Array
from .contenders import Contender
from .dataset import Dataset, EvaluationError
from .protocols import Fold

_shared: list[Dataset] = []  # in a worker: the data set, which is sent once and not with each trial


class Trial(NamedTuple):
    contender: Contender
    fold: Fold
    timed_queries: int = 0


class Outcome(NamedTuple):
    answers: Array
    fit_seconds: float
    query_seconds: list[float]
    busy_seconds: float  # of processor time


def attempt(data: Dataset, trial: Trial) -> Outcome:
    busy, (contender, fold, timed) = time.thread_time(), trial
    estimator, queries, seconds = contender.estimator(), data.samples(fold.test), []
    try:
        began = time.perf_counter()
        estimator.fit(data.samples(fold.train), data.labels[fold.train])
        fit_seconds = time.perf_counter() - began
        answers = np.asarray(estimator.predict(queries))
    except (ValueError, TypeError) as error:  # a TypeError is a word where a number should be
        raise EvaluationError(f"{contender}: {error}") from error
    for query in queries[:timed]:
        began = time.perf_counter()
        estimator.predict([query])
        seconds.append(time.perf_counter() - began)
    return Outcome(answers, fit_seconds, seconds, time.thread_time() - busy)


def _share(data: Dataset) -> None:
    _shared[:] = [data]


def _attempt_shared(trial: Trial) -> Outcome:
    return attempt(_shared[0], trial)


class Runner:
    """Its outcomes are the same, and in the same order, with any number of `jobs`."""

    def __init__(self, data: Dataset, jobs: int = 1, on_trial: Callable[[], None] = lambda: None) -> None:
        self.data, self.jobs, self._on_trial = data, jobs, on_trial

    def run(self, trials: Iterable[Trial]) -> list[Outcome]:
        if self.jobs == 1:
            pending = (attempt(self.data, trial) for trial in trials)
        else:
            workers = Parallel(self.jobs, return_as="generator", initializer=_share, initargs=(self.data,))
            pending = workers(map(delayed(_attempt_shared), trials))
        outcomes = []
        for outcome in pending:
            outcomes.append(outcome)
            self._on_trial()
        return outcomes
