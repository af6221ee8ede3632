"""Recognisers and their settings, as they are typed: TrajectorySVM:kernel=linear/rbf,C=10."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

import recognizers

from ..errors import nearest_name
from ..events import RECOGNISERS, GestureType
from .dataset import EvaluationError

MOST_COMBINATIONS = 1000
WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
Settings = dict[str, Any]
Choices = Mapping[str, Sequence[Any]]


class Contender(NamedTuple):
    recogniser: str
    settings: Settings

    def __str__(self) -> str:
        return f"{self.recogniser} {describe(self.settings)}".strip()

    def estimator(self) -> Any:
        return getattr(recognizers, self.recogniser)(**self.settings)

    def having(self, settings: Settings) -> "Contender":
        return Contender(self.recogniser, self.settings | settings)

    @property
    def parameters(self) -> Settings:
        return dict(self.estimator().get_params())


def describe(settings: Settings) -> str:
    return ", ".join(f"{name}={str(value).lower()}" for name, value in settings.items())


def parse_contenders(texts: Iterable[str], type: GestureType) -> list[Contender]:
    """With no texts, every recogniser of the type. Alternative values give one contender for each combination."""
    found: dict[str, Contender] = {}
    known = {name.lower(): name for name in RECOGNISERS[type] if name in recognizers.__all__}
    for text in list(texts) or known:
        typed, _, rest = text.partition(":")
        if (name := known.get(typed.strip().lower().replace("-", "").replace("_", ""))) is None:
            raise EvaluationError(f"the recognisers for {type}s are {' and '.join(known.values())}, not {typed!r}")
        choices = parse_choices(rest)
        check_names(choices, Contender(name, {}).parameters, name)
        found |= {str(each): each for each in (Contender(name, settings) for settings in combinations(choices))}
    return list(found.values())


def check_names(names: Iterable[str], known: Iterable[str], owner: str) -> None:
    known = sorted(known)
    for name in (name for name in names if name not in known):
        raise EvaluationError(
            f"{owner} has no parameter {name!r}; the nearest is {nearest_name(name, known)}, among {', '.join(known)}"
        )


def parse_choices(text: str) -> dict[str, list[Any]]:
    choices: dict[str, list[Any]] = {}
    for part in filter(str.strip, text.split(",")):
        name, _, values = map(str.strip, part.partition("="))
        if not all((name, *map(str.strip, values.split("/")))):
            raise EvaluationError(f"write settings as NAME=VALUE,NAME=ONE/ANOTHER; {part!r} in {text!r} is not so")
        if name in choices:
            raise EvaluationError(f"{name} is set twice in {text!r}; write alternatives as {name}=ONE/ANOTHER")
        choices[name] = [_value(value.strip().lower()) for value in values.split("/")]
    return choices


def _value(text: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return WORDS.get(text, text)


def combinations(choices: Choices) -> list[Settings]:
    if (count := math.prod(map(len, choices.values()))) > MOST_COMBINATIONS:
        raise EvaluationError(f"these settings have {count} combinations, and the limit is {MOST_COMBINATIONS}")
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def parse_sweep(text: str) -> list[int]:
    """As in 1-49, or 1-8,16,32."""
    sizes: set[int] = set()
    for part in text.split(","):
        ends = [end.strip() for end in part.split("-")]
        if len(ends) > 2 or not all(map(str.isdecimal, ends)) or not 1 <= float(ends[0]) <= float(ends[-1]) <= 1000:
            raise EvaluationError(f"--sweep takes dimensions from 1 to 1000, as in 1-49 or 4,8,16, not {text!r}")
        sizes.update(range(int(ends[0]), int(ends[-1]) + 1))
    return sorted(sizes)
