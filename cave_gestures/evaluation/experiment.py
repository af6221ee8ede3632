"""Runs every recogniser through one protocol, with tuning and a sweep if they are asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from .contenders import Choices, Contender, Parameters, check_names
from .dataset import Dataset, EvaluationError
from .protocols import Fold, Protocol, plan, tuning_folds
from .results import Evaluation, Result, SweepPoint
from .scoring import score
from .trials import Runner, Trial, attempt
from .tuning import candidates, search

Tuning = Literal["nested", "once"]
TIMED_QUERIES = 30
PATH_SWEEP = (1, 2, 4, 8, 16, 32, 64, 120)  # cheap enough to be part of a first look at any paths
TUNING_NOTES = {
    "nested": "Settings were chosen again for each fold, from its teaching takes alone.",
    "once": "Settings were chosen once, on one 5-fold division of all the takes, which flatters the test a little.",
}


@dataclass(frozen=True)
class Design:
    protocol: Protocol = field(default_factory=Protocol)
    tuning: Tuning | None = None
    grid: Choices = field(default_factory=dict)
    sweep: Sequence[int] = ()
    jobs: int = 1


def _one_of_each_value(options: list[Parameters]) -> list[Parameters]:
    return [dict([pair]) for pair in dict.fromkeys(pair for settings in options for pair in settings.items())]


class Experiment:
    """Making one checks the design, so that a mistake does not come to light after an hour."""

    def __init__(self, data: Dataset, contenders: Sequence[Contender], design: Design) -> None:
        self._data, self._design, self._plan = data, design, plan(data, design.protocol)
        self._entries = [(contender, self._swept(contender)) for contender in contenders]
        check_names(design.grid, {name for each in contenders for name in each.parameters}, "--grid: each recogniser")
        if design.sweep and not any(swept for _, swept in self._entries):
            raise EvaluationError("--sweep needs a recogniser with dimensions to vary: TrajectorySVM or HagrD")
        if design.tuning and not any(candidates(contender, design.grid) for contender in contenders):
            raise EvaluationError("there is nothing to tune; name parameters and values, as in --grid ridge=0.01/0.1")

        self._tuning_folds: list[list[Fold]] = []
        if design.tuning == "once":
            self._tuning_folds = [tuning_folds(data, np.arange(len(data.labels)), False, design.protocol.seed)]
        elif design.tuning == "nested":
            self._tuning_folds = [
                tuning_folds(data, fold.train, self._plan.by_subject, design.protocol.seed) for fold in self._plan.folds
            ]
        few = np.unique(data.labels, return_index=True)[1][:3]
        for contender, swept in self._entries:  # this also compiles, which keeps that out of the timings
            tuned = map(contender.having, _one_of_each_value(candidates(contender, design.grid) if design.grid else []))
            for each in (contender, *swept[-1:], *tuned):
                attempt(data, Trial(each, Fold(few, few, "")))

    def _swept(self, contender: Contender) -> list[Contender]:
        sizes = self._design.sweep if "dimensions" in contender.parameters else ()
        return [contender.having({"dimensions": size}) for size in sizes]

    @property
    def fits(self) -> int:
        everyone = [each for contender, swept in self._entries for each in (contender, *swept)]
        settings = sum(len(candidates(each, self._design.grid)) for each in everyone)
        return len(everyone) * len(self._plan.folds) + settings * sum(map(len, self._tuning_folds))

    def run(
        self, on_contender: Callable[[str], None] = lambda _: None, on_fit: Callable[[], None] = lambda: None
    ) -> Evaluation:
        data, design, results = self._data, self._design, []
        runner = Runner(data, design.jobs, on_fit)
        for contender, swept in self._entries:
            on_contender(str(contender))
            results.append(self._measure(runner, contender))
            points = (self._measure(runner, each) for each in swept)
            results[-1].sweep = [
                SweepPoint(p.parameters["dimensions"], p.accuracy, p.search, p.interval) for p in points
            ]
        return Evaluation(
            dataset=data.name,
            type=data.type,
            takes=len(data.takes),
            classes=data.classes,
            subjects=None if data.subjects is None else len(set(data.subjects)),
            protocol=self._plan.name,
            description=self._plan.description,
            seed=design.protocol.seed,
            tuning=design.tuning,
            jobs=design.jobs,
            notes=[*data.notes, *self._plan.notes, *([TUNING_NOTES[design.tuning]] if design.tuning else [])],
            results=results,
        )

    def _measure(self, runner: Runner, contender: Contender) -> Result:
        folds, options = self._plan.folds, candidates(contender, self._design.grid)
        found = [search(runner, contender, options, inner) for inner in self._tuning_folds if options]
        outcomes = runner.run(
            Trial(
                contender.having(found[n % len(found)].settings) if found else contender, fold, TIMED_QUERIES * (not n)
            )
            for n, fold in enumerate(folds)
        )
        return score(self._data, contender, folds, outcomes, found)
