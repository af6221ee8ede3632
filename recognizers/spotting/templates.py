"""What takes teach: a template for each cut and variant, laid end to end for the search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..compiled import Array, compiled
from .evidence import AFTER, BEFORE, SEEN
from .features import ARM_FEATURES, FRAME, VELOCITY, WIDTH, arms_of
from .proposals import CHANNEL, COLUMNS, FIRST, GUARDS, LAST, ROW
from .segmentation import Movement, Span

PAUSED, LONGEST_PAUSE = 0.55, 2  # a share of a template's mean speed, and the steps below it that are kept in a row
LEAST_SCALE = 0.12  # added to how much a template moves, so that a slight one is not judged on its place alone


# What is known of a template, after the differences between its gesture's takes.
TRAITS = (
    *("core", "raised", "whole", "part", "other_hand", "variant", "repeats"),
    *("extent", "alone", "takes", "odd", "spread", "length", "common"),
)
NO_TRAITS = np.zeros(SEEN + len(TRAITS))


class Template(NamedTuple):
    """`steps` holds a cut of a take between its context, and `core` says which of the cut's steps are the gesture."""

    steps: Array
    channel: int
    cut: int
    take: int
    core: Span
    traits: Array = NO_TRAITS


class Templates(NamedTuple):
    """Templates as flat arrays, in order of channel, gesture and cut.

    `table` and `traits` have a row for each template. `cells` is (features, cells), and `bounds` divides the cells
    into channels. `scales` turns the cost of an alignment that ends in a cell into one of about 1 for a still hand.
    """

    table: Array
    traits: Array
    steps: Array
    cells: Array
    bounds: Array
    scales: Array


def template_of(movement: Movement, cut: int, take: int = 0) -> Template:
    """A cut with its pauses shortened, and its context, which is NaN where the take has none."""
    steps, kept = _cut_out(movement.steps, movement.channel, *movement.cuts[cut])
    first, last = np.searchsorted(kept[BEFORE:-AFTER], movement.span).tolist()
    count = len(steps) - BEFORE - AFTER
    core = (first, min(last, count - 1)) if min(last, count - 1) - first > 1 else (0, count - 1)
    return Template(steps, movement.channel, cut, take, core)


@compiled
def _speed(step: Array, channel: int) -> float:
    first, arms = arms_of(channel)
    total = 0.0
    for arm in range(first, first + arms):
        for column in range(FRAME + ARM_FEATURES * arm + VELOCITY, FRAME + ARM_FEATURES * (arm + 1)):
            total += step[column] ** 2 / arms
    return float(np.sqrt(total))


@compiled
def _cut_out(steps: Array, channel: int, first: int, last: int) -> tuple[Array, Array]:
    """The steps that are kept, and their numbers."""
    most, count, paused, usual = last - first + 1 + BEFORE + AFTER, 0, 0, 0.0
    kept, numbers = np.empty((most, WIDTH), np.float32), np.empty(most, np.int64)
    for n in range(first, last + 1):
        usual += _speed(steps[n], channel) / (last - first + 1)
    for n in range(first - BEFORE, last + AFTER + 1):
        paused = paused + 1 if first < n < last and _speed(steps[n], channel) < PAUSED * usual else 0
        if paused <= LONGEST_PAUSE:
            for column in range(WIDTH):
                absent = 0.0 if column >= FRAME and (column - FRAME) % ARM_FEATURES >= VELOCITY else np.nan
                kept[count, column] = steps[n, column] if 0 <= n < len(steps) else absent
            numbers[count], count = n, count + 1
    return kept[:count], numbers[:count]


def laid_out(gestures: Sequence[Sequence[Template]]) -> Templates:
    """Gestures are numbered in the order given."""
    numbered = [(each.channel, gesture, each.cut, each) for gesture, own in enumerate(gestures) for each in own]
    numbered.sort(key=lambda entry: entry[:3])
    rows = np.array([len(each.steps) for *_, each in numbered], int)
    lengths = rows - BEFORE - AFTER
    table = np.empty((len(rows), len(COLUMNS)), np.int32)
    table[:, LAST], table[:, ROW] = (lengths + GUARDS).cumsum() - 1, rows.cumsum() - rows
    table[:, FIRST] = table[:, LAST] - lengths + 1
    table[:, CHANNEL:] = np.reshape(
        [(*key, each.take, *each.core) for *key, each in numbered], table[:, CHANNEL:].shape
    )
    steps = np.concatenate([np.empty((0, WIDTH), np.float32), *(each.steps for *_, each in numbered)])
    bounds = np.r_[0, np.bincount(table[:, CHANNEL], lengths + GUARDS, 3).cumsum()].astype(int)
    cells, scales = np.zeros((2 * ARM_FEATURES, bounds[-1]), np.float32), np.zeros(bounds[-1], np.float32)
    _fill(table, steps, cells, scales)
    traits = np.array([each.traits for *_, each in numbered], np.float32).reshape(-1, len(NO_TRAITS))
    templates = Templates(table, traits, steps, cells, bounds, scales)
    for array in templates:
        array.flags.writeable = False
    return templates


@compiled
def _fill(table: Array, steps: Array, cells: Array, scales: Array) -> None:
    for entry in table:
        first, arms = arms_of(entry[CHANNEL])
        moved = 0.0
        for cell in range(entry[FIRST], entry[LAST] + 1):
            step = steps[entry[ROW] + BEFORE + cell - entry[FIRST]]
            for feature in range(ARM_FEATURES * arms):
                cells[feature, cell] = step[FRAME + ARM_FEATURES * first + feature]
            moved += _speed(step, entry[CHANNEL]) + LEAST_SCALE
            scales[cell] = 1 / moved
