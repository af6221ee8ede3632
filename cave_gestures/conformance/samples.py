"""Synthetic paths, postures and signs, in three classes each."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

import cv2
import numpy as np

from ..geometry import Array
from ..gesture_types import GestureType

Labelled = tuple[list[Array], Array]
Random = np.random.Generator

_T = np.linspace(0, 1, 200)[:, None]
SHAPES = {
    "circle": np.hstack([np.sin(2 * np.pi * _T), 0 * _T, np.cos(2 * np.pi * _T)]) / 2,
    "line": _T * (1, 0, 0),
    "vee": np.hstack([_T, 0 * _T, abs(2 * _T - 1)]),
}


class Maker(Protocol):
    def __call__(self, takes: int, seed: int = 0) -> Labelled: ...


def _labelled(make: Callable[[Any, Random], Array], kinds: Mapping[str, Any], takes: int, seed: int) -> Labelled:
    rng = np.random.default_rng(seed)
    labels = np.repeat(list(kinds), takes)
    return [make(kinds[label], rng) for label in labels], labels


def paths(takes: int, seed: int = 0) -> Labelled:
    def drawn(shape: Array, rng: Random) -> Array:
        path = shape[:: rng.integers(4, 9)] * rng.uniform(0.2, 0.5) * rng.uniform(0.9, 1.1, 3)
        return np.asarray(path + rng.normal(0, 0.001, path.shape) + rng.normal(size=3))

    return _labelled(drawn, SHAPES, takes, seed)


def hand(fingers: int, side: int = 48, turn: float = 0.0) -> Array:
    """A depth image in millimetres."""
    mask, centre = np.zeros((side, side), np.uint8), np.array([0.5, 0.62]) * side
    cv2.ellipse(mask, (centre.tolist(), (0.36 * side, 0.46 * side), 0), 1, -1)
    for angle in turn + 0.55 * (np.arange(fingers) - (fingers - 1) / 2):
        tip = centre + 0.5 * side * np.array([np.sin(angle), -np.cos(angle)])
        cv2.line(mask, centre.round().astype(int).tolist(), tip.round().astype(int).tolist(), 1, 3)
    return mask * np.uint16(1500)


def postures(takes: int, seed: int = 0) -> Labelled:
    def held(fingers: int, rng: Random) -> Array:
        return hand(fingers, int(rng.integers(46, 54)), rng.normal(0, 0.03))

    return _labelled(held, {"fist": 0, "open": 5, "point": 1}, takes, seed)


def signs(takes: int, seed: int = 0) -> Labelled:
    def made(fingers: tuple[int, int], rng: Random) -> Array:
        side = int(rng.integers(46, 54))
        return np.array([hand(count, side, rng.normal(0, 0.03)) for count in np.repeat(fingers, rng.integers(4, 8, 2))])

    return _labelled(made, {"grab": (5, 0), "pinch": (2, 1), "spread": (3, 4)}, takes, seed)


SAMPLES: dict[GestureType, Maker] = {"path": paths, "posture": postures, "sign": signs}
