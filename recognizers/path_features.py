"""Describes a hand's path by three unit vectors that ignore where it is and how large."""

import math
from itertools import product

import numpy as np

from .compiled import Array, compiled
from .resampling import distances_along, resampled

STEPS = 48
TIME_SHARE = 0.25  # steps are spaced mostly by distance and partly by time, which keeps a trace of the rhythm
LAGS = (2, 5, 11, 22)
PHASES = 5
LANDMARKS = 12
SHARPNESS = 7.5
SHORT_STEP = 0.3
FAINT = 0.012  # turns fainter than this are dropped, which leaves most of them zero

_CORNERS = np.array([corner for corner in product((-1, 0, 1), repeat=3) if any(corner)], np.float32)
COMPASS = np.ascontiguousarray((_CORNERS / np.linalg.norm(_CORNERS, axis=1, keepdims=True)).T)
BINS = COMPASS.shape[1]
_PHASE_SHARES = np.exp(-((np.linspace(0, PHASES - 1, STEPS)[:, None] - np.arange(PHASES)) ** 2) / 0.72).astype(
    np.float32
)

# Where each of the three begins and ends in a row of features.
BOUNDS = np.cumsum([0, len(LAGS) * BINS * BINS, PHASES * BINS, LANDMARKS * LANDMARKS])


@compiled
def _headings(points: Array) -> Array:
    """For each step, how nearly it points along each direction of the compass. A pause points nowhere."""
    stride = math.sqrt(((points[1:] - points[:-1]) ** 2).sum() / STEPS) + 1e-300
    headings = np.empty((STEPS, BINS), np.float32)
    floor, slope = np.float32(1 - SHARPNESS / 16), SHARPNESS / 16
    for step in range(STEPS):
        x, y, z = (
            points[step + 1, 0] - points[step, 0],
            points[step + 1, 1] - points[step, 1],
            points[step + 1, 2] - points[step, 2],
        )
        length = math.sqrt(x * x + y * y + z * z) + 1e-300
        weight, scale = np.float32(min(length / (SHORT_STEP * stride), 1)), slope / length
        along = np.float32(x * scale), np.float32(y * scale), np.float32(z * scale)
        for way in range(BINS):
            near = floor + along[0] * COMPASS[0, way] + along[1] * COMPASS[1, way] + along[2] * COMPASS[2, way]
            fourth = (near * near) * (near * near)  # exp() by squaring, which vectorises
            headings[step, way] = weight * (fourth * fourth) * (fourth * fourth) if near > 0.4 else np.float32(0)
    return headings


@compiled
def describe(path: Array, row: Array) -> bool:
    """Fills `row` from a (frames, 3) path of at least two frames, unless it is not finite.

    Turns: which direction follows which, wherever in the path, so that it matters little where a shape was begun.
    Phases: which directions occur early, midway and late. Layout: the distances between points along the path.
    """
    if not math.isfinite(path.sum()):
        return False
    along = distances_along(path)
    along = (1 - TIME_SHARE) * along / (along[-1] + 1e-300) + TIME_SHARE * np.linspace(0, 1, len(path))
    points = resampled(path, along, STEPS + 1)
    headings = _headings(points)
    turns = row[: BOUNDS[1]].reshape(len(LAGS), BINS, BINS)
    for n, lag in enumerate(LAGS):
        np.dot(headings[:-lag].T, headings[lag:], turns[n])
    np.dot(_PHASE_SHARES.T, headings, row[BOUNDS[1] : BOUNDS[2]].reshape(PHASES, BINS))
    for feature in range(BOUNDS[2]):
        row[feature] = math.sqrt(row[feature])

    every = STEPS // LANDMARKS
    landmarks, layout = (points[:-1:every] + points[every::every]) / 2, row[BOUNDS[2] :]
    for a in range(LANDMARKS):
        for b in range(LANDMARKS):
            distance = 0.0
            for axis in range(3):
                distance += (landmarks[a, axis] - landmarks[b, axis]) ** 2
            layout[a * LANDMARKS + b] = math.sqrt(distance)
    layout -= layout.mean()
    for part in range(3):
        values = row[BOUNDS[part] : BOUNDS[part + 1]]
        scale = np.float32(1 / (math.sqrt(np.dot(values, values)) + 1e-20))
        for feature in range(len(values)):
            values[feature] *= scale
    for feature in range(BOUNDS[1]):
        row[feature] = row[feature] if row[feature] > np.float32(FAINT) else np.float32(0)
    return True
