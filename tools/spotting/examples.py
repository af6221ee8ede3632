"""Runs lessons through the search, and sorts its proposals into bags that should fire and bags that should not.

Nobody marks which proposal within a performance is the right one, so a bag is scored by its best.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from cave_gestures.geometry import Array
from recognizers.spotting.evidence import COST, LATE
from recognizers.spotting.features import steps_of
from recognizers.spotting.learning import learn
from recognizers.spotting.proposals import CUT, GESTURE, LAST, SPARE
from recognizers.spotting.search import CELL, END, MEMORY, OTHER_HAND, SHARE, START, TEMPLATE, Search
from recognizers.spotting.segmentation import WHOLE, Movement, NoGestureError, find_movement
from recognizers.spotting.templates import Templates, laid_out

from .augmenting import Clip
from .lessons import Lesson
from .motion import RATE

LARGEST_BAG, WINDOW = 6, 3.0  # proposals, and the seconds of stream that one silent bag covers
BEGINNING_WEIGHT, LATE_WEIGHT, BEGINNINGS_KEPT = 0.25, 0.5, 0.35


class Examples(NamedTuple):
    """Bags of proposals. `evidence` holds one bag's rows after another, and the rest have an entry for each bag."""

    evidence: Array
    sizes: Array
    fires: Array
    weights: Array


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _steps(clip: Clip) -> tuple[Array, Array]:
    held = np.concatenate([clip.frames, np.repeat(clip.frames[-1:], RATE // 2, axis=0)])
    return steps_of(np.arange(len(held)) / RATE, held)


def proposed(templates: Templates, steps: Array) -> tuple[Array, Array]:
    """Every proposal in a whole clip, and its evidence."""
    search = Search(templates, min(len(steps) + SPARE + 1, MEMORY))
    proposals, evidence = [search.proposals[:0]], [search.evidence[:0]]
    for now in range(len(steps)):
        count = search.advance(steps, now)
        proposals.append(search.proposals[:count].copy())
        evidence.append(search.evidence[:count].copy())
    return np.concatenate(proposals), np.concatenate(evidence)


def bags(lesson: Lesson, rng: np.random.Generator) -> Iterator[Examples]:
    taught = defaultdict[str, list[Movement]](list)
    for take in lesson.takes:
        with suppress(NoGestureError):  # such as a left-handed action with only the right hand tracked
            movement = find_movement(_steps(take)[1])
            taught[take.label].append(movement)
    templates = laid_out([learn(movements) for movements in taught.values()])
    for stream in lesson.streams:
        yield from _bags_in(stream, templates, list(taught), rng)


def _bags_in(stream: Clip, templates: Templates, names: list[str], rng: np.random.Generator) -> Iterator[Examples]:
    times, steps = _steps(stream)
    proposals, evidence = proposed(templates, steps)
    kept = times[proposals[:, START]] >= stream.begins
    proposals, evidence = proposals[kept], evidence[kept]
    entries = templates.table[proposals[:, TEMPLATE]]
    whole, middle = proposals[:, CELL] == entries[:, LAST], times[proposals[:, [START, END]]].mean(axis=1)
    begins, ends = stream.during
    own = entries[:, GESTURE] == (names.index(stream.label) if stream.label in names else -1)
    order = np.argsort(evidence[:, COST])

    def bag(members: Array, fires: bool, weight: float) -> Iterator[Examples]:
        if len(chosen := order[members[order]][:LARGEST_BAG]):
            yield Examples(
                evidence[chosen].astype(np.float16), np.array([len(chosen)]), np.array([fires]), np.array([weight])
            )

    right = own & (middle > begins) & (middle < ends)
    late = evidence[:, LATE] > 0
    rare = 2 if right.any() and evidence[right, OTHER_HAND].mean() > 0.8 else 1
    yield from bag(right & whole & ~late & (entries[:, CUT] != WHOLE), True, 0.6 * rare)
    yield from bag(right & late & (entries[:, CUT] != WHOLE), True, 0.6 * rare)
    yield from bag(right & late, True, LATE_WEIGHT * rare)
    keys = entries[:, GESTURE] + len(names) * (middle // WINDOW) * (not stream.label)
    for key in np.unique(keys[~own & whole]):
        look = late == (rng.random() < 0.65)
        yield from bag(~own & whole & look & (keys == key), False, 1.2 if stream.label else 3.5)
    # A beginning is right or wrong at every step, so each third of the way is a bag.
    thirds = (3 * evidence[:, SHARE]).astype(int)
    for key, third in {*zip(keys[~whole].tolist(), thirds[~whole].tolist(), strict=True)}:
        members = ~whole & (keys == key) & (thirds == third)
        yield from bag(members & right, True, BEGINNING_WEIGHT)
        if rng.random() < BEGINNINGS_KEPT:
            yield from bag(members & ~own, False, BEGINNING_WEIGHT / BEGINNINGS_KEPT / 2)
