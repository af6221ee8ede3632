"""The nearest sequences under unconstrained time warping. Pruning saves time and never changes the answer."""

import math
from collections.abc import Sequence

import numpy as np

from ..compiled import Array, compiled
from ..warping import warp

# Bounds are found in single precision. Shrinking the squared norms by this much for each value of a frame takes off
# more than rounding can add, as does shrinking a sum by this much for each of its terms, so they stay bounds.
ROUNDING = 4 * float(np.finfo(np.float32).eps)
LANES = 32  # sequences that are aligned side by side, in the processor's vector registers


class WarpingIndex:
    """Holds (frames, values) sequences. Their distance is the least sum of squared differences along an alignment.

    A tight lower bound on every distance prunes all but the few sequences that can be among the nearest. Those are
    aligned in double precision, and abandoned as soon as they cannot be.
    """

    def __init__(self, sequences: Sequence[Array]) -> None:
        self.frames = np.concatenate(sequences)
        lengths = np.array(list(map(len, sequences)))
        self.starts = np.cumsum([0, *lengths])
        self._middle = self.frames.mean(axis=0)
        self._order = np.argsort(-lengths, kind="stable")  # neighbours in a group then waste little on padding
        self._lengths = lengths[self._order]
        firsts = np.cumsum([0, *self._lengths[::LANES]])
        self._groups = np.zeros((firsts[-1], self.frames.shape[1] + 2, LANES), np.float32)
        for place, n in enumerate(self._order):
            centred, norms = self._centred(sequences[n])
            first = firsts[place // LANES]
            factors = np.column_stack([-2 * centred, norms, np.ones(len(norms))])
            self._groups[first : first + len(norms), :, place % LANES] = factors

    def _centred(self, frames: Array) -> tuple[Array, Array]:
        centred = frames - self._middle
        return centred, np.einsum("ij,ij->i", centred, centred) * (1 - ROUNDING * (frames.shape[1] + 2))

    def bounds(self, query: Array) -> Array:
        """For each sequence, a value that its distance from the query cannot be below."""
        factors, bounds = np.ones((len(query), query.shape[1] + 2), np.float32), np.empty(len(self._order))
        factors[:, :-2], factors[:, -1] = self._centred(query)
        bounds[self._order] = _bounds(self._groups, self._lengths, factors)
        return bounds

    def nearest(self, query: Array, count: int) -> Array:
        """The indices of the `count` nearest, nearest first. Of two as near, the earlier comes first."""
        bounds = self.bounds(query)
        return _search(self.frames, self.starts, query, bounds, bounds.argsort(), min(count, len(bounds)))


@compiled
def _bounds(groups: Array, lengths: Array, query: Array) -> Array:
    """Warps with costs that are rounded down. |a - b|^2 = |a|^2 + |b|^2 - 2ab makes them one matrix product."""
    bounds, frame = np.empty(len(lengths)), 0
    costs, totals = np.empty((len(query), LANES), np.float32), np.empty((2, (len(query) + 1) * LANES), np.float32)
    for first in range(0, len(lengths), LANES):
        totals[:] = np.inf
        totals[1, :LANES] = 0
        last = min(first + LANES, len(lengths)) - 1
        for step in range(lengths[first]):
            np.dot(query, groups[frame], costs)
            _advance(totals[1 - step % 2], totals[step % 2], costs.reshape(-1))
            totals[1, :LANES], frame = np.inf, frame + 1
            while last >= first and lengths[last] == step + 1:
                bounds[last] = totals[step % 2, last - first - LANES] * (1 - ROUNDING * (step + len(query)))
                last -= 1
    return bounds


@compiled
def _advance(before: Array, after: Array, costs: Array) -> None:
    """One column of every lane's matrix. The arrays are flat, which gives the compiler one long loop."""
    for n in range(len(costs)):
        diagonal, beside, above, cost = before[n], before[n + LANES], after[n], costs[n]
        least = diagonal if diagonal < beside else beside
        after[n + LANES] = (least if least < above else above) + (cost if cost > 0 else np.float32(0))


@compiled
def _search(frames: Array, starts: Array, query: Array, bounds: Array, order: Array, count: int) -> Array:
    best, distances = np.full(count + 1, len(order)), np.full(count + 1, math.inf)
    for n in order:
        if bounds[n] > distances[count - 1]:
            break
        stored, place = frames[starts[n] : starts[n + 1]], count
        found = warp(stored, query, len(stored) + len(query), 0.0, 1.0, distances[count - 1])
        while place and (found < distances[place - 1] or (found == distances[place - 1] and n < best[place - 1])):
            best[place], distances[place] = best[place - 1], distances[place - 1]
            place -= 1
        best[place], distances[place] = n, found
    return best[:count]
