"""The strokes that takes teach: their cores, looser cuts, beginnings, variants and means."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from . import variants
from .strokes import LENGTH, SIZE, Stroke, shape_distance, stroke
from .trail import BOTH
from .trimming import Cut, Movement, Span

BEGINNINGS = (0.25, 0.4, 0.55, 0.7, 0.85)
ALIKE = 0.5  # a shape distance within which takes are averaged
STRAIGHT = math.sqrt(12)  # the length of a straight line over its size


class Pattern(NamedTuple):
    """`share` is below 1 for a beginning."""

    stroke: Stroke
    movement: Movement
    cut: Cut
    share: float
    core: Span  # as shares of its length
    variant: bool = False
    mean: bool = False


def _taught_by(movement: Movement) -> Iterator[Pattern]:
    def part(cut: Cut, start: float, end: float, share: float = 1.0) -> Pattern:
        shape = stroke(movement.trail, movement.channel, start, start + share * (end - start))
        first, last = np.clip((np.array(movement.core) - start) / (end - start), 0, 1).tolist()
        return Pattern(shape, movement, cut, share, (first, max(first, last)))

    cuts = [(cut, *span) for cut, span in movement.cuts.items()]
    taught = [part(*cut) for cut in cuts] + [part(*cuts[0], share) for share in BEGINNINGS]
    yield from taught
    if movement.channel == BOTH:
        return
    core = taught[0]
    others = [core._replace(stroke=each) for each in variants.made_otherwise(core.stroke)]
    if (axis := variants.swing_axis(core.stroke)) is not None:
        others += [
            each._replace(stroke=variants.reflected(each.stroke, axis))
            for each in taught
            if each.cut == "core" or axis is variants.ACROSS
        ]
    yield from (each._replace(variant=True) for each in others)


def straightness(pattern: Pattern) -> float:
    """1 for a line, 0.55 for a circle, and less for a scribble."""
    return min(float(STRAIGHT * pattern.stroke.facts[SIZE] / pattern.stroke.facts[LENGTH]), 1.0)


def kind_of(pattern: Pattern) -> tuple[object, ...]:
    return pattern.cut, pattern.share, pattern.movement.channel == BOTH


def _means(own: Sequence[Pattern]) -> list[Pattern]:
    """Where takes are alike, their mean is nearer to the next performance than any one of them."""
    means = []
    for kind in dict.fromkeys(kind_of(pattern) for pattern in own if pattern.share == 1):
        group = [pattern for pattern in own if kind_of(pattern) == kind and not pattern.variant]
        distances = np.array([[shape_distance(a.stroke, b.stroke) for b in group] for a in group])
        middle = int(np.minimum(distances, ALIKE).sum(axis=1).argmin())
        alike = [each.stroke for each, distance in zip(group, distances[middle], strict=True) if distance < ALIKE]
        if len(alike) > 1:
            shape, facts = (np.mean(parts, axis=0) for parts in zip(*alike, strict=True))
            facts[:LENGTH] = group[middle].stroke.facts[:LENGTH]  # its times are those of the take that it borrows
            means.append(group[middle]._replace(stroke=Stroke(shape, facts), mean=True))
    return means


def patterns_of(takes: list[Movement]) -> list[Pattern]:
    own = [pattern for movement in takes for pattern in _taught_by(movement)]
    return own + _means(own)
