"""Recognisers and their settings, as they are typed: TrajectorySVM:kernel=linear/rbf,C=10."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from ..errors import PluginError, nearest_name
from ..gesture_types import SPOTTER, TYPES, GestureType
from ..plugins import classifiers
from ..plugins.classifiers import Choice, describe
from .dataset import EvaluationError

MOST_COMBINATIONS = 1000
Parameters = dict[str, Any]
Choices = Mapping[str, Sequence[Any]]


class Contender(NamedTuple):
    """A recogniser with settings, for gestures of a type. `folder` is where a module:Class was found."""

    recogniser: str
    settings: Parameters
    type: GestureType = "path"
    folder: str | None = None

    def __str__(self) -> str:
        return f"{self.recogniser} {describe(self.settings)}".strip()

    def estimator(self) -> Any:
        return Choice(self.recogniser, self.settings).estimator(self.type, self.folder)

    def unfitted(self) -> Any:
        """The recogniser itself, without what describes samples for it."""
        return Choice(self.recogniser, self.settings).unfitted(self.folder)

    def having(self, settings: Parameters) -> Contender:
        return self._replace(settings=self.settings | settings)

    @property
    def parameters(self) -> Parameters:
        """All of its parameters, with text for the values that JSON cannot hold."""
        known = self.unfitted().get_params(deep=False).items()
        return {name: value if isinstance(value, str | int | float | None) else repr(value) for name, value in known}


def parse_contenders(texts: Iterable[str], type: GestureType) -> list[Contender]:
    """With no texts, every built-in recogniser of the type. Each combination of values gives a contender."""
    found: dict[str, Contender] = {}
    built_in = [name for name in TYPES[type].recognisers if name != SPOTTER]
    for text in list(texts) or built_in:
        try:
            name, choices = classifiers.split(text, type)
            classifiers.check_known(name, type)
            if name == SPOTTER:
                raise PluginError("it finds gestures in streams, and names no cut-out take")
            plain = Contender(name, {}, type, classifiers.find_folder(name))
            plain.estimator()
        except PluginError as error:
            raise EvaluationError(
                f"{text!r}: {error}; the recognisers for {type}s are {' and '.join(built_in)}, or a plug-in"
            ) from error
        check_names(choices, plain.parameters, name)
        found |= {str(each): each for each in map(plain.having, combinations(choices))}
    return list(found.values())


def check_names(names: Iterable[str], known: Iterable[str], owner: str) -> None:
    known = sorted(known)
    for name in (name for name in names if name not in known):
        raise EvaluationError(
            f"{owner} has no parameter {name!r}; the nearest is {nearest_name(name, known)}, among {', '.join(known)}"
        )


def parse_choices(text: str) -> dict[str, list[Any]]:
    try:
        return classifiers.parse_values(text)
    except PluginError as error:
        raise EvaluationError(str(error)) from error


def combinations(choices: Choices) -> list[Parameters]:
    if (count := math.prod(map(len, choices.values()))) > MOST_COMBINATIONS:
        raise EvaluationError(f"these settings have {count} combinations, and the limit is {MOST_COMBINATIONS}")
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def parse_sweep(text: str) -> list[int]:
    """Reads a list of dimensions such as 1-49 or 1-8,16,32."""
    sizes: set[int] = set()
    for part in text.split(","):
        ends = [end.strip() for end in part.split("-")]
        if len(ends) > 2 or not all(map(str.isdecimal, ends)) or not 1 <= float(ends[0]) <= float(ends[-1]) <= 1000:
            raise EvaluationError(f"--sweep takes dimensions from 1 to 1000, as in 1-49 or 4,8,16, not {text!r}")
        sizes.update(range(int(ends[0]), int(ends[-1]) + 1))
    return sorted(sizes)
