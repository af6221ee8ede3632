"""Shares out the pixels of bodies that touch each other or furniture.

Each known person claims the pixels about their last skeleton, and whatever else stands upright claims its own column.
The claims then spread over smooth surfaces until they meet.
"""

import math

import numpy as np

from recognizers.compiled import compiled

from ..geometry import Array

NOTHING, UNCLAIMED = -2, -1

# The columns of a table of bones. A person's first two run from the head to the neck, and on to the middle of the body.
START, END, RADIUS, SPREAD = 0, 3, 6, 7
FAR, NEARBY = 1000, 3  # pixels over which a claim spreads: an arm's must not run down whatever the hand touches
REACH = 1.15  # metres, along the floor

FARTHEST = 6.0
CELL, LAYER, LAYERS = 0.08, 0.1, 62  # the plan of the room is a grid of cells, each a stack of layers
CELLS = int(2 * FARTHEST / CELL) + 4
COLUMN_AREA, COLUMN_LAYERS = 0.1, 8  # a child has this much above three cells square, and an arm does not
COLUMN_RADIUS, COLUMNS_APART, MOST_COLUMNS = 0.13, 0.36, 20
LEGS_WITHIN, LEGS_BELOW = 0.48, 0.5  # of the middle of a body that bends or lunges: along the floor, and above it


def claim(points: Array, owners: Array, bones: Array, axes: Array, angle: float) -> int:
    """Turns `owners` from UNCLAIMED into the number of a person in `bones` or, above those, of a column.

    `points` and `bones`, (people, bones, 8), are in the sensor's frame, which `axes` levels. It returns the number
    of claimants.
    """
    spreads = _claim_skeletons(points, owners, bones)
    places = np.zeros((len(bones) + MOST_COLUMNS, 3))
    places[: len(bones)], middles = (bones[:, n, END : END + 3] @ axes.T for n in (0, 1))
    count = _claim_columns(points, owners, spreads, axes, angle, places, middles)
    _spread(points, owners, spreads, axes, angle, places)
    return count


def without_people(points: Array, bones: Array) -> Array:
    """For a survey, which would take somebody who stands flush with a cupboard for more of the cupboard."""
    owners = np.full(points.shape[:2], UNCLAIMED, np.int32)
    _claim_skeletons(points, owners, bones)
    cleared = points.copy()
    cleared[owners >= 0] = 0
    return cleared


def _claim_skeletons(points: Array, owners: Array, bones: Array) -> Array:
    """It returns how far each pixel's claim may spread."""
    spreads = np.zeros(owners.shape, np.int32)
    if len(bones):
        ends, margin = bones[..., :RADIUS].reshape(len(bones), -1, 3), bones[..., RADIUS].max()
        _claim_bones(points, owners, spreads, bones, np.hstack([ends.min(axis=1) - margin, ends.max(axis=1) + margin]))
    return spreads


@compiled
def are_joined(depth: float, other: float, angle: float) -> bool:
    """Whether two neighbouring pixels lie on one smooth surface."""
    return abs(other - depth) < 0.03 + 2.5 * angle * depth


@compiled
def along(axes: Array, axis: int, x: float, depth: float, z: float) -> float:
    return float(axes[axis, 0] * x + axes[axis, 1] * depth + axes[axis, 2] * z)


@compiled
def _claim_bones(points: Array, owners: Array, spreads: Array, bones: Array, boxes: Array) -> None:
    """`boxes` has the low and high corners of all that each person's bones could claim."""
    for row in range(owners.shape[0]):
        for column in range(owners.shape[1]):
            if owners[row, column] == NOTHING:
                continue
            x, depth, z, best = points[row, column, 0], points[row, column, 1], points[row, column, 2], 1.0
            for person in range(len(bones)):
                if not (boxes[person, 0] < x < boxes[person, 3] and boxes[person, 1] < depth < boxes[person, 4]):
                    continue
                for n in range(bones.shape[1]):
                    ends, radius = (bones[person, n, START + 2], bones[person, n, END + 2]), bones[person, n, RADIUS]
                    if not min(ends) - radius < z < max(ends) + radius:
                        continue
                    a, b, c = bones[person, n, START], bones[person, n, START + 1], bones[person, n, START + 2]
                    u, v, w = bones[person, n, END] - a, bones[person, n, END + 1] - b, bones[person, n, END + 2] - c
                    a, b, c = x - a, depth - b, z - c
                    share = min(max((a * u + b * v + c * w) / (u * u + v * v + w * w + 1e-9), 0.0), 1.0)
                    distance = (a - share * u) ** 2 + (b - share * v) ** 2 + (c - share * w) ** 2
                    if distance < best * radius**2:
                        best = distance / radius**2
                        owners[row, column], spreads[row, column] = person, bones[person, n, SPREAD]


@compiled
def _longest_run(layers: int) -> tuple[int, int]:
    """The lowest layer of the longest unbroken stack in a set of bits, and its length."""
    lowest, longest, length = 0, 0, 0
    for layer in range(LAYERS):
        length = length + 1 if layers >> layer & 1 else 0
        if length > longest:
            lowest, longest = layer + 1 - length, length
    return lowest, longest


@compiled
def _claim_columns(
    points: Array, owners: Array, spreads: Array, axes: Array, angle: float, places: Array, middles: Array
) -> int:
    """The densest columns first, each clear of the `places` so far, which it joins."""
    areas, stacks = np.zeros((CELLS, CELLS), np.float32), np.zeros((CELLS, CELLS), np.int64)
    free, count = np.empty((owners.size, 5), np.float32), 0  # row, column, and place in cells and layers
    for row in range(owners.shape[0]):
        for column in range(owners.shape[1]):
            if owners[row, column] != UNCLAIMED:
                continue
            x, depth, z = points[row, column, 0], points[row, column, 1], points[row, column, 2]
            u, v = along(axes, 0, x, depth, z) / CELL + CELLS / 2, along(axes, 1, x, depth, z) / CELL + CELLS / 2
            layer = along(axes, 2, x, depth, z) / LAYER + LAYERS / 2
            if 1 <= u < CELLS - 1 and 1 <= v < CELLS - 1 and 0 <= layer < LAYERS:
                free[count, 0], free[count, 1], free[count, 2], free[count, 3], free[count, 4] = (
                    row,
                    column,
                    u,
                    v,
                    layer,
                )
                count += 1
                for i in range(int(u) - 1, int(u) + 2):
                    for j in range(int(v) - 1, int(v) + 2):
                        areas[i, j] += (depth * angle) ** 2
                        stacks[i, j] |= 1 << int(layer)

    known = len(middles)
    dense = [(i, j) for i in range(CELLS) for j in range(CELLS) if areas[i, j] >= COLUMN_AREA]
    while dense and known < len(places):
        best = 0
        for n in range(len(dense)):
            best = n if areas[dense[n]] > areas[dense[best]] else best
        i, j = dense.pop(best)
        x, y = (i + 0.5 - CELLS / 2) * CELL, (j + 0.5 - CELLS / 2) * CELL
        clear = True
        for other in range(known):
            clear &= math.hypot(x - places[other, 0], y - places[other, 1]) >= COLUMNS_APART
        lowest, length = _longest_run(stacks[i, j]) if clear else (0, 0)
        top = (lowest + length - LAYERS / 2) * LAYER
        for other in range(len(middles)):
            beside = math.hypot(x - middles[other, 0], y - middles[other, 1]) < LEGS_WITHIN
            clear &= not (beside and top < middles[other, 2] + LEGS_BELOW)
        if length < COLUMN_LAYERS or not clear:
            continue
        for n in range(count):
            inside = (free[n, 2] - i - 0.5) ** 2 + (free[n, 3] - j - 0.5) ** 2 < (COLUMN_RADIUS / CELL) ** 2
            if inside and lowest <= free[n, 4] < lowest + length:
                owners[int(free[n, 0]), int(free[n, 1])], spreads[int(free[n, 0]), int(free[n, 1])] = known, FAR
        places[known, 0], places[known, 1] = x, y
        known += 1
    return known


@compiled
def _spread(points: Array, owners: Array, spreads: Array, axes: Array, angle: float, places: Array) -> None:
    rows, columns = owners.shape
    queue, first, last = np.empty((owners.size, 2), np.int64), 0, 0
    for row in range(rows):
        for column in range(columns):
            if owners[row, column] >= 0:
                queue[last, 0], queue[last, 1], last = row, column, last + 1
    while first < last:
        row, column, first = queue[first, 0], queue[first, 1], first + 1
        owner = owners[row, column]
        for i, j in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if not (spreads[row, column] and 0 <= i < rows and 0 <= j < columns and owners[i, j] == UNCLAIMED):
                continue
            x, depth, z = points[i, j, 0], points[i, j, 1], points[i, j, 2]
            u, v = along(axes, 0, x, depth, z) - places[owner, 0], along(axes, 1, x, depth, z) - places[owner, 1]
            if are_joined(depth, points[row, column, 1], angle) and u * u + v * v < REACH**2:
                owners[i, j], spreads[i, j] = owner, spreads[row, column] - 1
                queue[last, 0], queue[last, 1], last = i, j, last + 1
