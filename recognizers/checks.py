"""Checks on what an estimator is given. Each raises a ValueError that quotes the offending value."""

from collections.abc import Collection, Sized
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError

from .compiled import Array


def number_classes(samples: Sized, labels: ArrayLike) -> tuple[Array, Array]:
    """The sorted classes, and each sample's index among them."""
    labels = np.asarray(labels)
    if labels.shape != (len(samples),) or not len(samples):
        raise ValueError(
            f"fit needs one label for each of at least one sample, and got {labels.shape} for {len(samples)}"
        )
    classes, numbers = np.unique(labels, return_inverse=True)
    return classes, numbers


def check_fitted(estimator: object) -> None:
    if not hasattr(estimator, "classes_"):
        raise NotFittedError(f"call fit before asking this {type(estimator).__name__} anything")


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def check_count(name: str, value: object, least: int, most: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")


def check_number(name: str, value: object, above: float, most: float) -> None:
    if not isinstance(value, Real) or not above < float(value) <= most:
        raise ValueError(f"{name} must be a number above {above:g} and at most {most:g}, not {value!r}")


def check_seed(value: object) -> None:
    check_count("random_state", value, 0, 2**32 - 1)
