"""Other ways of making a gesture that people take for the same one."""

from collections.abc import Iterator

import numpy as np

from ..geometry import Array
from .strokes import DIRECTION, LENGTH, SIZE, SPEED, STEPS, Stroke

RESTARTS = 6
ACROSS = np.array([1.0, 0.0, 0.0])
POSITIONS, DIRECTIONS = slice(0, 3), slice(DIRECTION, DIRECTION + 3)


def _winding(stroke: Stroke) -> float:
    """3.5 for a line, 6.3 for a circle, and 10.4 for three strokes to and fro."""
    return float(stroke.facts[LENGTH] / stroke.facts[SIZE])


def made_otherwise(stroke: Stroke) -> Iterator[Stroke]:
    """People begin a round shape anywhere on it. A sweep or a circle tilts with the arm that makes it."""
    if _is_round(stroke):
        for restart in range(1, RESTARTS):
            shape = np.roll(stroke.shape, -STEPS * restart // RESTARTS, axis=0)
            shape[:, SPEED] = stroke.shape[:, SPEED]  # slow at the ends, wherever they are
            yield Stroke(shape, stroke.facts)
    if _is_round(stroke) or _is_sweep(stroke):
        backward = reflected(stroke, ACROSS).shape[::-1].copy()  # mirrored, and then reversed to go the same way
        backward[:, DIRECTIONS] *= -1
        yield Stroke(backward, stroke.facts)


def _is_round(stroke: Stroke) -> bool:
    positions, directions = stroke.shape[:, POSITIONS], stroke.shape[:, DIRECTIONS]
    radii = np.linalg.norm(positions, axis=1)
    closed = np.linalg.norm(positions[0] - positions[-1]) < 1.1 * radii.mean()
    smooth = (directions[5:-3] * directions[3:-5]).sum(axis=1).min() > 0.4 * (directions**2).sum(axis=1).mean()
    return bool(closed and smooth and 5 < _winding(stroke) < 8 and radii.std() < 0.27 * radii.mean())


def _is_sweep(stroke: Stroke) -> bool:
    """One stroke from side to side."""
    across = stroke.shape[-1, POSITIONS] - stroke.shape[0, POSITIONS]
    return _winding(stroke) < 4.3 and abs(across[0]) > 0.85 * np.linalg.norm(across)


def swing_axis(stroke: Stroke) -> Array | None:
    """The line along which a hand goes to and fro, if it does. Which way it goes first does not matter."""
    _, spreads, axes = np.linalg.svd(stroke.shape[:, POSITIONS], full_matrices=False)
    if _winding(stroke) < 8.5 or spreads[0] ** 2 < 0.7 * (spreads**2).sum():
        return None
    return ACROSS if abs(axes[0, 0]) > 0.8 else axes[0]


def reflected(stroke: Stroke, axis: Array) -> Stroke:
    shape = stroke.shape.copy()
    for part in (POSITIONS, DIRECTIONS):
        shape[:, part] -= 2 * np.outer(shape[:, part] @ axis, axis)
    return Stroke(shape, stroke.facts)
