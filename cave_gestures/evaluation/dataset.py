"""Labelled takes of one type."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import CaveError
from ..geometry import Array
from ..gesture_types import GestureType

MOST_TAKES, MOST_CLASSES, MOST_BYTES = 10_000, 200, 4 * 2**30


class EvaluationError(CaveError, ValueError):
    """A data set cannot be read, or cannot be evaluated as was asked."""


class Take(NamedTuple):
    name: str
    label: str
    subject: str | None
    sample: Array  # a path (frames, 3), a sign (frames, height, width) or a posture (height, width)


@dataclass(frozen=True, eq=False)
class Dataset:
    """`labels` index `classes`. `subjects` is None when nobody knows who performed what."""

    name: str
    type: GestureType
    takes: Sequence[Take]
    classes: list[str]
    labels: Array
    subjects: Array | None
    notes: list[str]

    @classmethod
    def of(cls, name: str, type: GestureType, found: Iterable[Take], notes: Sequence[str] = ()) -> Dataset:
        takes: list[Take] = []
        empty, size = [], 0
        for take in found:
            check_size(len(takes) + 1, size := size + take.sample.nbytes)
            if len(take.sample) > 1 if type == "path" else take.sample.any():
                takes.append(take)
            else:
                empty.append(take.name)
        classes, labels = np.unique([take.label for take in takes], return_inverse=True)
        if not 2 <= len(classes) <= MOST_CLASSES:
            raise EvaluationError(
                f"a comparison needs 2 to {MOST_CLASSES} classes, and its {len(takes)} {type}s have {len(classes)}"
            )
        if empty:
            notes = [*notes, f"Left out, since they hold no {type}: {listing(empty)}."]
        subjects = [take.subject for take in takes]
        known = None if None in subjects else np.array(subjects)
        return cls(name, type, takes, classes.tolist(), labels, known, list(notes))

    def samples(self, indices: Iterable[int]) -> list[Array]:
        return [self.takes[index].sample for index in indices]


def check_size(takes: int, size: int = 0) -> None:
    if takes > MOST_TAKES or size > MOST_BYTES:
        raise EvaluationError(f"a data set may hold at most {MOST_TAKES} takes and {MOST_BYTES // 2**30} GB")


def listing(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def seen(path: Array) -> Array:
    """Returns a (frames, 3) path without the frames in which the hand was lost."""
    return np.asarray(path[np.isfinite(path).all(axis=1)], float)
