"""Finds the gesture inside untrimmed takes: which hands make it, and where it begins and ends."""

import math
from functools import partial
from itertools import pairwise, product
from typing import Literal, NamedTuple

import numpy as np

from ..body_frame import HANGING
from ..errors import LibraryError
from ..geometry import Array
from .strokes import SIZE, Stroke, shape_distance, stroke
from .trail import BOTH, HANDS, TIME, Trail, hand_rows

SMALLEST_MOVEMENT = 0.04
SECOND_HAND = 0.5  # of the busier hand's range, to count as taking part
SPACING = 0.015
LIFT = 0.2  # this far above rest, an arm is clearly on its way up
LEVELLING_OFF = 0.58  # a raise has ended once it gains less height than this for its distance
SLOWING = 0.5
STEP_BETWEEN_PAUSES = 1.4  # a pause is this many times slower than the movement on both sides
LONGEST_STUB, STUB_SHARE = 0.2, 0.5  # of the longest stroke
SHORTEST_CORE = 0.12  # with less than this left, raising the arm is the gesture
MOST_CUTS = 3
MOST_COMPARED = 4  # siblings that a take is trimmed against
KEEPING = (1.5, 0.45)  # what the core and the gist must gain in agreement for what they throw away
UNLIKE = 0.8  # a shape distance past which two takes are different ways of making the gesture

Span = tuple[float, float]  # distances travelled
Cut = Literal["core", "with_raise", "whole", "gist"]


class Movement(NamedTuple):
    """`core` is the gesture alone; `raised` adds the upper part of raising and lowering the arm, or any lead-in."""

    trail: Trail
    channel: int
    core: Span
    raised: Span
    from_rest: bool
    pauses: Array
    gist: Span | None = None  # a bolder cut than the core

    @property
    def cuts(self) -> dict[Cut, Span]:
        """The ways in which it may be performed, the likeliest first."""
        (start, end), (lifted, dropped) = self.core, self.raised
        if not self.from_rest:
            core: dict[Cut, Span] = {"core": (start, max(end, start + 0.01))}
            return core | {"gist": self.gist} if self.gist else core
        parts: dict[Cut, Span] = {"core": (start, end), "with_raise": (lifted, max(start, end))}
        long_enough = {cut: (a, b) for cut, (a, b) in parts.items() if b - a >= SHORTEST_CORE}
        return long_enough | {"whole": (lifted, max(dropped, lifted + 0.01))}

    @property
    def gesture(self) -> Span:
        return next(iter(self.cuts.values()))

    @property
    def seconds(self) -> tuple[float, float]:
        """When the gesture begins and ends."""
        start, end = self.trail.between(self.channel, *self.gesture, 2)[TIME].tolist()
        return start, end


def find_movement(trail: Trail) -> Movement:
    channel = _moving_hands(trail)
    stretches = pairwise([*np.sort(trail.breaks[:, channel]).tolist(), trail.travel(channel)])
    start, end = max(stretches, key=lambda span: span[1] - span[0])
    if end - start < 0.75 * trail.travel(channel):
        raise LibraryError("the hand was lost in the middle of this take; record it again")
    count = max(int((end - start) / SPACING), 80)
    stops, travel = trail.between(channel, start, end, count), np.linspace(start, end, count)
    first, width = hand_rows(channel)
    forward, height = (stops[first + axis : first + width : 3].mean(axis=0) for axis in (1, 2))
    slowness = np.convolve(np.pad(np.gradient(stops[TIME]), 2, "edge"), np.ones(5) / 5, "valid") + 1e-9

    def raising(order: slice) -> tuple[int, int]:
        up, ahead = height[order] - height[order][0], forward[order] - forward[order][0]
        if trail.body.anchored:
            hanging = height[order][0] < HANGING and up.max() > 0.25
        else:  # a lone hand hangs if it leaves its lowest point for somewhere well above and in front, and returns
            hanging = abs(up[-1]) < 0.1 and up.min() > -0.08 and up.max() > 0.45 and ahead[up.argmax()] > 0.08
        return _raise_ends(up, slowness[order], travel[1] - travel[0]) if hanging else (0, 0)

    (lifted, up), (dropped, down) = raising(slice(None)), raising(slice(None, None, -1))
    core, raised = (travel[up], travel[-1 - down]), (travel[lifted], travel[-1 - dropped])
    pauses = travel[_pauses(slowness)]
    return Movement(trail, channel, _without_stubs(core, pauses) if up else core, raised, up > 0, pauses)


def _without_stubs(core: Span, pauses: Array) -> Span:
    """An arm often hooks a little between its raising and the gesture, and again before it drops."""
    start, end = core
    strokes = np.diff([start, *pauses[(pauses > start) & (pauses < end)], end])
    stub = min(LONGEST_STUB, STUB_SHARE * strokes.max())
    return max([start, *pauses[pauses < start + stub]]), min([end, *pauses[pauses > end - stub]])


def _moving_hands(trail: Trail) -> int:
    ranges = []
    for hand in range(2):
        since_seen = trail.samples[HANDS + 3 * hand : HANDS + 3 * hand + 3, : trail.count]
        since_seen = since_seen[:, since_seen.any(axis=0)]
        ranges.append(math.hypot(*np.ptp(since_seen, axis=1)) if since_seen.size else 0.0)
    if not np.isfinite(trail.last_seen).any():
        raise LibraryError("no hand is seen in this take")
    if max(ranges) < SMALLEST_MOVEMENT:
        raise LibraryError(f"no hand moves in this take: a gesture must span at least {SMALLEST_MOVEMENT * 100:.0f} cm")
    return BOTH if min(ranges) > SECOND_HAND * max(ranges) else int(np.argmax(ranges))


def _raise_ends(height: Array, slowness: Array, spacing: float) -> tuple[int, int]:
    """Where an arm that starts at rest is clearly lifted, and where it levels off or pauses."""
    lifted = int(np.argmax(height > min(LIFT, height.max() / 2)))
    climb, quickest = np.gradient(height) / spacing, np.minimum.accumulate(slowness)
    for stop in range(lifted, len(height) - 2):
        pauses = slowness[stop] * SLOWING > quickest[stop] and slowness[stop + 1] < slowness[stop]
        if pauses or climb[stop : stop + 2].mean() < LEVELLING_OFF:
            return lifted, stop
    return lifted, len(height) - 1


def _pauses(slowness: Array) -> Array:
    peaks = np.flatnonzero((slowness[1:-1] > slowness[:-2]) & (slowness[1:-1] >= slowness[2:])) + 1
    around = [max(slowness[max(peak - 8, 0) : peak].min(), slowness[peak : peak + 9].min()) for peak in peaks]
    return np.compress(slowness[peaks] > STEP_BETWEEN_PAUSES * np.array(around), peaks)


class _Cut(NamedTuple):
    span: Span
    kept: float
    stroke: Stroke


def _cuts(movement: Movement) -> list[_Cut]:
    """The whole core first, then parts of it, cut at its pauses and at a few other places."""
    start, end = movement.core
    along = (movement.pauses - start) / (end - start)
    starts = start + (end - start) * np.r_[0, along[(along > 0.04) & (along < 0.5)][:MOST_CUTS], 0.15, 0.3]
    ends = start + (end - start) * np.r_[1, along[(along > 0.35) & (along < 0.96)][-MOST_CUTS - 1 :], 0.75]
    spans = [(a, b) for a, b in product(starts, ends) if b - a > 0.25 * (end - start)]
    # What is done briskly is meant; leading in and out is slower, and costs less to cut.
    vigour = (np.diff(movement.trail.between(movement.channel, start, end, 101)[TIME]) + 1e-6) ** -1.5
    spent = partial(np.interp, xp=np.linspace(start, end, 101), fp=np.r_[0, vigour.cumsum() / vigour.sum()])
    return [
        _Cut((a, b), float(spent(b) - spent(a)) + 1e-6, stroke(movement.trail, movement.channel, a, b))
        for a, b in spans
    ]


def _disagreement(a: _Cut, b: _Cut) -> float:
    distance = shape_distance(a.stroke, b.stroke) + 0.1 * math.log(a.stroke.facts[SIZE] / b.stroke.facts[SIZE]) ** 2
    return math.log(min(distance, UNLIKE) + 0.05)


def keep_shared_part(movements: list[Movement]) -> list[Movement]:
    """Cuts off whatever leads into or out of one take and not its siblings."""
    cuts = {n: _cuts(each) for n, each in enumerate(movements) if not each.from_rest and each.core[1] > each.core[0]}
    trimmed = list(movements)
    for n, own in cuts.items():
        two_handed = movements[n].channel == BOTH
        siblings = [other for m, other in cuts.items() if m != n and (movements[m].channel == BOTH) == two_handed]
        costs = np.zeros((2, len(own)))
        for other in siblings[:MOST_COMPARED]:
            apart = np.array([[_disagreement(a, b) for b in other] for a in own])
            lost = -np.log(np.outer([cut.kept for cut in own], [cut.kept for cut in other]))
            costs += [(apart + keeping * lost).min(axis=1) for keeping in KEEPING]
        core, gist = (own[index].span for index in costs.argmin(axis=1))
        trimmed[n] = movements[n]._replace(core=core, gist=gist if gist != core else None)
    return trimmed
