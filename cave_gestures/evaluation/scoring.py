"""Turns a recogniser's answers into figures."""

from collections import Counter, defaultdict
from statistics import fmean, median, pstdev

import numpy as np

from ..plugins.classifiers import Choice
from . import intervals
from .contenders import Contender
from .dataset import Dataset
from .protocols import Fold
from .results import Mistake, Result, Search
from .trials import Outcome
from .tuning import Found


def score(
    data: Dataset, contender: Contender, folds: list[Fold], outcomes: list[Outcome], found: list[Found]
) -> Result:
    tested = np.concatenate([fold.test for fold in folds])
    truth, answers = data.labels[tested], np.concatenate([outcome.answers for outcome in outcomes])
    confusion = np.zeros((len(data.classes),) * 2, int)
    np.add.at(confusion, (truth, answers), 1)
    groups: dict[str, list[bool]] = defaultdict(list)
    for fold, outcome in zip(folds, outcomes, strict=True):
        groups[fold.group] += (outcome.answers == data.labels[fold.test]).tolist()
    scores = {group: 100 * fmean(right) for group, right in groups.items()}
    accuracy, tests = 100 * float((truth == answers).mean()), np.bincount(tested)
    wrong = Counter(zip(tested[truth != answers].tolist(), answers[truth != answers].tolist(), strict=True))
    choices = Counter(str(Choice(contender.recogniser, contender.settings | each.settings)) for each in found)
    return Result(
        name=str(contender),
        recogniser=contender.recogniser,
        parameters=contender.parameters,
        accuracy=accuracy,
        interval=intervals.of_share(accuracy / 100, int(np.count_nonzero(tests))),
        deviation=pstdev(scores.values()),
        scores=scores,
        confusion=confusion.tolist(),
        mistakes=[
            Mistake(take, data.takes[take].name, data.takes[take].label, data.classes[answer], times, int(tests[take]))
            for (take, answer), times in wrong.most_common()
        ],
        fit_seconds=median(outcome.fit_seconds for outcome in outcomes),
        query_seconds=median(seconds for outcome in outcomes for seconds in outcome.query_seconds),
        search=_search(found, accuracy) if found else None,
        choice=max(choices, key=choices.__getitem__, default=str(Choice(contender.recogniser, contender.settings))),
    )


def _search(found: list[Found], test_accuracy: float) -> Search:
    chosen, accuracies, fits, seconds, busy = zip(*found, strict=True)
    return Search(
        fmean(accuracies), fmean(accuracies) - test_accuracy, list(chosen), sum(fits), sum(seconds), sum(busy)
    )
