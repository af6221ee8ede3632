"""Describes a path, a posture or a sign by a row of fixed length, so that any scikit-learn classifier can take it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from .compiled import Array
from .hand_features import describe_hand
from .resampling import distances_along, resampled
from .sign_features import describe_sign

PATH_POINTS = 32


def describe_path(path: Array) -> Array:
    """Points at even steps along a (frames, 3) path, about their mean and of size 1."""
    points = np.ascontiguousarray(path, float)
    even = resampled(points, distances_along(points), PATH_POINTS)
    even -= even.mean(axis=0)
    return np.asarray(even.ravel() / (np.linalg.norm(even) + 1e-9))


DESCRIBERS: dict[str, Callable[[Array], Array]] = {
    "path": describe_path,
    "posture": describe_hand,
    "sign": describe_sign,
}


def rows_of(samples: Sequence[Array], type: str) -> Array:
    return np.array([DESCRIBERS[type](sample) for sample in samples])


def on_features(classifier: Any, type: str) -> Any:
    """An estimator that gives the classifier a row for each sample of that type."""
    return make_pipeline(FunctionTransformer(rows_of, kw_args={"type": type}), classifier)
