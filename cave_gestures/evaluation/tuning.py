"""Grid search."""

import time
from typing import NamedTuple

import numpy as np

from .contenders import Choices, Contender, Parameters, combinations
from .dataset import EvaluationError
from .protocols import Fold
from .trials import Runner, Trial


class Found(NamedTuple):
    settings: Parameters
    accuracy: float
    fits: int
    seconds: float
    busy_seconds: float


def candidates(contender: Contender, grid: Choices) -> list[Parameters]:
    """From as much of `grid` as applies, or else from the recogniser's own. What the user has set stays as it is."""
    choices = {name: values for name, values in grid.items() if name in contender.parameters}
    try:
        choices = choices or getattr(contender.unfitted(), "search_grid", dict)()
    except ValueError as error:
        raise EvaluationError(f"{contender}: {error}") from error
    free = {name: values for name, values in choices.items() if name not in contender.settings}
    return combinations(free) if free else []


def search(runner: Runner, contender: Contender, options: list[Parameters], folds: list[Fold]) -> Found:
    """Finds the settings that score best on the folds. Of those that score alike, the first wins."""
    began = time.perf_counter()
    outcomes = runner.run(Trial(contender.having(settings), fold) for settings in options for fold in folds)
    truth = runner.data.labels[np.concatenate([fold.test for fold in folds])]
    answers = np.concatenate([outcome.answers for outcome in outcomes]).reshape(len(options), -1)
    accuracies = 100 * (answers == truth).mean(axis=1)
    best, busy = int(accuracies.argmax()), sum(outcome.busy_seconds for outcome in outcomes)
    return Found(options[best], float(accuracies[best]), len(outcomes), time.perf_counter() - began, busy)
