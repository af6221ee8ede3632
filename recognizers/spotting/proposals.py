"""Running subsequence time warping: one column a step aligns every template with whatever the stream ends in.

Templates lie end to end as cells, so that a column is a few passes over flat arrays. Guard cells before each
template let a match begin at any step.
"""

import math

import numpy as np

from ..compiled import Array, compiled
from .features import ARM, ARM_FEATURES, FRAME, VELOCITY, arms_of

GUARDS = 3
WARP_PENALTY = 0.04  # for each step that is skipped or repeated
FAR = np.float32(1e6)
SPARE = 16  # steps of a ring that a match may not fill, so that its context is still there
_BLOCK = 1024  # cells whose distances stay in the processor's cache

# The columns of a template's row in the table. Its cells run from FIRST to LAST, and its steps from ROW. The gesture
# itself lies between its cells number CORE_FIRST and CORE_LAST.
FIRST, LAST, ROW, CHANNEL, GESTURE, CUT, TAKE, CORE_FIRST, CORE_LAST = COLUMNS = range(9)


@compiled
def advance(cells: Array, bounds: Array, table: Array, step: Array, cost: Array, work: Array, moves: Array) -> None:
    """Moves `cost`, the best alignment that ends in each cell, on by one step of the stream.

    `cells` is (features, cells), and `bounds` divides them into channels. `moves` receives the number of cells by which
    each alignment advanced. `work` is (2, cells) of scratch space.
    """
    distance, before = work[0], work[1]
    for n in range(len(cost)):
        before[n] = cost[n]
    for template in range(len(table)):
        first = table[template, FIRST]
        before[first - 3], before[first - 2], before[first - 1] = FAR, FAR, 0
    for channel in range(3):
        begin, end = bounds[channel], bounds[channel + 1]
        first, arms = arms_of(channel)
        features, seen, speed = step[FRAME + ARM_FEATURES * first :], True, 0.0
        for arm in range(arms):
            seen = seen and not math.isnan(step[ARM * (first + arm)])
            for axis in range(3):
                speed += features[ARM_FEATURES * arm + VELOCITY + axis] ** 2 / arms
        if not seen or begin == end:
            cost[begin:end] = FAR
            continue
        for block in range(begin, end, _BLOCK):
            _distances(cells, features, arms, block, distance[block : min(block + _BLOCK, end)])
        _warp(distance[begin:end], before[begin:end], np.float32(math.sqrt(speed)), cost[begin:end], moves[begin:end])


@compiled
def _square(difference: np.float32) -> np.float32:
    square = difference * difference
    return square if square > 0 else np.float32(0)  # what either lacks is NaN, and costs nothing


@compiled
def _distances(cells: Array, features: Array, arms: int, begin: int, out: Array) -> None:
    out[:] = 0
    end = begin + len(out)
    for first in range(0, ARM_FEATURES * arms, 3):  # a vector at a time, which saves passes over `out`
        x, y, z = features[first], features[first + 1], features[first + 2]
        xs, ys, zs = cells[first, begin:end], cells[first + 1, begin:end], cells[first + 2, begin:end]
        for n in range(len(out)):
            out[n] += _square(xs[n] - x) + _square(ys[n] - y) + _square(zs[n] - z)
    share = np.float32(1 / arms)
    for n in range(len(out)):
        out[n] = np.sqrt(out[n] * share)


@compiled
def _warp(distance: Array, before: Array, speed: np.float32, cost: Array, moves: Array) -> None:
    penalty, half = np.float32(WARP_PENALTY), np.float32(0.5)
    here, skipped, leapt, out, moved = distance[3:], distance[2:], distance[1:], cost[3:], moves[3:]
    same, previous, earlier = before[3:], before[2:], before[1:]
    for n in range(len(out)):
        stay = same[n] + half * min(here[n], speed) + penalty  # a pause costs little
        go = previous[n] + here[n]
        skip = earlier[n] + skipped[n] + here[n] + penalty
        leap = before[n] + leapt[n] + skipped[n] + here[n] + np.float32(4) * penalty
        out[n] = best = min(min(stay, go), min(min(skip, leap), FAR))
        moved[n] = np.int8(0 if best == stay else 2 if best == skip else 3 if best == leap else 1)


@compiled
def trace(moves: Array, first: int, last: int, end: int, path: Array) -> bool:
    """Fills `path` with the stream's step for each cell from `first` to `last`, in the alignment that ends at `end`.

    `moves` is a ring of columns. It returns False if the alignment begins before the oldest.
    """
    cell, step = last, end
    path[last - first] = end
    while cell >= first:
        if step < max(end - len(moves) + SPARE, 0):
            return False
        move = moves[step % len(moves), cell]
        for passed in range(max(cell - move + 1, first), cell + (cell < last)):
            path[passed - first] = step
        cell, step = cell - move, step - 1
    return True
