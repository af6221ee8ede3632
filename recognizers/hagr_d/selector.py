"""Brings signatures, whose lengths differ from frame to frame, to one size."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..compiled import Array

SELECTIONS = ("window", "even")


@lru_cache(maxsize=4096)
def positions(length: int, size: int, selection: str, seed: int) -> Array:
    """Which of `length` values are kept, in order. A given length always gives the same ones.

    "window" is the paper's selector: one value in every window, and random others until there are `size`. A vector
    that is too short is kept whole. "even" spreads them evenly, and repeats those of a short vector.
    """
    if selection == "even" and length:
        return np.arange(size) * length // size
    if length <= size:
        return np.arange(length)
    regular = np.arange(0, length, -(-length // size))
    others = np.random.default_rng([seed, length]).permutation(np.setdiff1d(np.arange(length), regular))
    return np.sort(np.concatenate([regular, others[: size - len(regular)]]))


def select(signatures: Sequence[Array], size: int, selection: str, seed: int) -> Array:
    """(signatures, size), filled out with zeros."""
    rows = np.zeros((len(signatures), size))
    for row, signature in zip(rows, signatures, strict=True):
        kept = positions(len(signature), size, selection, seed)
        row[: len(kept)] = signature[kept]
    return rows


def pad(signatures: Sequence[Array], corners: int) -> Array:
    """(signatures, 2 * corners): every angle and every distance, each set filled out with zeros or cut short."""
    rows = np.zeros((len(signatures), 2, corners))
    for row, signature in zip(rows, signatures, strict=True):
        row[:, : len(signature) // 2] = signature.reshape(2, -1)[:, :corners]
    return rows.reshape(len(rows), -1)
