"""Describes a sign by the hand's shape in each phase, by how that varies and changes, and by the hand's movement."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from .compiled import Array
from .hand_features import histograms, moments, patch

SIZE, CELLS = 32, 4
STEPS = 32  # frames that are looked at, evenly spaced among those that are not empty
LAG = 2  # steps over which a change or a movement is measured
TURN_LAGS = (1, 4, 8)
SECOND_HAND = 0.4  # the least area of a second hand, as a share of the larger one's
SECOND_WEIGHT = 0.5  # so that a missing hand differs about as much as another shape does
LONGEST_MOVE = 1.2  # in hand widths; a longer one is a jump from one hand to the other
STILL = 0.03  # in hand widths; movements much smaller than this count for little
_ANGLES = np.arange(8) * math.tau / 8
_COMPASS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_GAP = np.ones((3, 3), np.uint8)

Histograms = Callable[[Array], tuple[Array, Array]]


class _Hand(NamedTuple):
    outline: Array
    relief: Array
    place: tuple[float, ...]  # column, row, area and depth


def _histograms(image: Array) -> tuple[Array, Array]:
    return histograms(patch(image, SIZE, 0.0), CELLS)  # never set upright, since a sign may be a tilt


def describe_sign(frames: Array, describe: Histograms = _histograms) -> Array:
    """A float32 row of about unit length, for (frames, height, width) with 0 for background."""
    filled = np.flatnonzero(frames.max(axis=(1, 2), initial=0) > 0)
    if not len(filled):
        return np.zeros_like(describe_sign(np.ones((1, 1, 1)), describe))
    chosen = filled[np.linspace(0, len(filled) - 1, STEPS).round().astype(int)].tolist()
    found = {n: _hands(frames[n], describe) for n in set(chosen)}
    outlines, reliefs, places = (np.array(part) for part in zip(*(found[n][0] for n in chosen), strict=True))

    parts = []
    for shapes in (outlines, reliefs):
        change = shapes[LAG:] - shapes[:-LAG]
        changes = _phases(np.hstack([np.maximum(change, 0), np.maximum(-change, 0)]), 2)
        parts += [_unit(_phases(shapes, 3)), _unit(shapes.std(axis=0), 0.03), _unit(np.sqrt(changes), 1.0)]
    moves = _moves(places)
    turns = np.array([moves[:-lag].T @ moves[lag:] for lag in TURN_LAGS])
    parts += [_unit(np.sqrt(_phases(moves, 4))), _unit(np.sqrt(turns))]
    second = sum((hand.outline for n in chosen for hand in found[n][1:]), np.zeros_like(outlines[0]))
    parts.append(SECOND_WEIGHT * second / STEPS)
    return np.concatenate(parts, dtype=np.float32) / math.sqrt(len(parts) - 1)


def _hands(frame: Array, describe: Histograms) -> list[_Hand]:
    """One or two, from the image's left. A finger that a pixel or two of background cuts off stays with its hand."""
    mask = np.ascontiguousarray(frame > 0).view(np.uint8)
    first, top, width, height = cv2.boundingRect(mask)
    box = np.s_[top : top + height, first : first + width]
    count, labels = cv2.connectedComponents(cv2.dilate(mask[box], _GAP))
    image = np.ascontiguousarray(frame[box], np.float32)
    pieces = [image]
    if count > 2:
        areas = np.bincount(labels[image > 0].astype(int), minlength=count)
        pieces = [image * (labels == n) for n in np.argsort(-areas)[:2] if areas[n] >= SECOND_HAND * areas.max()]
    hands = []
    for piece in pieces:
        column, row, depth = moments(piece)[:3]
        place = first + column, top + row, int(np.count_nonzero(piece > 0)), depth
        hands.append(_Hand(*describe(piece), place))
    return sorted(hands, key=lambda hand: hand.place)


def _moves(places: Array) -> Array:
    """For each step: how far the hand goes in each direction, recedes or nears, and grows or shrinks."""
    before, after = places[:-LAG], places[LAG:]
    steps = (after[:, :2] - before[:, :2]) / math.sqrt(np.median(places[:, 2]))
    lengths = np.linalg.norm(steps, axis=1, keepdims=True)
    headings = np.exp(3 * (steps @ _COMPASS / (lengths + 1e-9) - 1)) * lengths * (lengths < LONGEST_MOVE)
    deeper = after[:, 3] - before[:, 3]
    deeper *= STILL / (np.abs(deeper).mean() + 1e-4 * places[0, 3])  # the unit of depth is not known
    growth = np.log(after[:, 2] / before[:, 2]).clip(-0.5, 0.5) / 2
    return np.column_stack([headings, deeper, -deeper, growth, -growth, np.full(len(steps), STILL)]).clip(0)


def _phases(rows: Array, count: int) -> Array:
    """Sums over overlapping stretches of time."""
    distance = np.linspace(0, count, len(rows), dtype=np.float32) - 0.5 - np.arange(count, dtype=np.float32)[:, None]
    return np.asarray(np.exp(-2 * distance**2) @ rows)


def _unit(values: Array, faint: float = 1e-12) -> Array:
    """Flat, and of length 1 unless it is as faint as noise."""
    return np.asarray(values.ravel() / math.hypot(np.linalg.norm(values), faint))
