"""The strokes that a take teaches: its core, looser cuts of it, and its beginnings."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..geometry import Array
from . import scoring, variants
from .strokes import DIRECTION, LENGTH, SIZE, Stroke, follow_through, shape_distance, stroke
from .trail import BOTH
from .trimming import Movement, Span, keep_shared_part

Cut = Literal["core", "with_raise", "whole", "gist"]

SHORTEST_CORE = 0.12  # with less than this left, raising the arm is the gesture
BEGINNINGS = (0.25, 0.4, 0.55, 0.7, 0.85)
USUAL_SPREAD, LEAST_SPREAD, MOST_SPREAD = 0.06, 0.02, 0.25
LEAST_CORE = 0.2
ALIKE = 0.5
STRAIGHT = math.sqrt(12)  # the length of a straight line over its size
OUTLINE_EVERY = 4


class Templates(NamedTuple):
    """One row a template. Those that share a `group` compete, and only the best is reported."""

    shapes: Array
    outlines: Array  # a few positions of each shape, for a first look
    facts: Array
    follow_through: Array
    traits: Array
    odds: Array
    straightness: Array
    mixture: Array  # of the three sets of weights
    weights: Array
    core: Array  # the part of it that an event describes, as shares of its length
    gesture: Array
    group: Array
    channel: Array
    anchored: Array
    share: Array  # of the gesture: below 1 for a beginning


class _Template(NamedTuple):
    stroke: Stroke
    movement: Movement
    cut: Cut
    share: float
    core: Span  # as shares of its length
    variant: bool = False
    mean: bool = False


def _cuts(movement: Movement) -> Iterator[tuple[Cut, float, float]]:
    (start, end), (lifted, dropped) = movement.core, movement.raised
    if not movement.from_rest:
        yield "core", start, max(end, start + 0.01)
        if movement.gist:
            yield "gist", *movement.gist
        return
    if end - start >= SHORTEST_CORE:
        yield "core", start, end
    if max(start, end) - lifted >= SHORTEST_CORE:
        yield "with_raise", lifted, max(start, end)
    yield "whole", lifted, max(dropped, lifted + 0.01)


def _taught_by(movement: Movement) -> Iterator[_Template]:
    def part(cut: Cut, start: float, end: float, share: float = 1.0) -> _Template:
        shape = stroke(movement.trail, movement.channel, start, start + share * (end - start))
        first, last = np.clip((np.array(movement.core) - start) / (end - start), 0, 1).tolist()
        return _Template(shape, movement, cut, share, (first, max(first, last)))

    cuts = list(_cuts(movement))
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


def _straightness(template: _Template) -> float:
    """1 for a line, 0.55 for a circle, and less for a scribble."""
    return min(float(STRAIGHT * template.stroke.facts[SIZE] / template.stroke.facts[LENGTH]), 1.0)


def _kind(template: _Template) -> tuple[object, ...]:
    return template.cut, template.share, template.movement.channel == BOTH


def _means(own: Sequence[_Template]) -> list[_Template]:
    """Where takes are alike, their mean is nearer to the next performance than any one of them."""
    means = []
    for kind in dict.fromkeys(_kind(template) for template in own if template.share == 1):
        group = [template for template in own if _kind(template) == kind and not template.variant]
        distances = np.array([[shape_distance(a.stroke, b.stroke) for b in group] for a in group])
        middle = int(np.minimum(distances, ALIKE).sum(axis=1).argmin())
        alike = [each.stroke for each, distance in zip(group, distances[middle], strict=True) if distance < ALIKE]
        if len(alike) > 1:
            shape, facts = (np.mean(parts, axis=0) for parts in zip(*alike, strict=True))
            facts[:LENGTH] = group[middle].stroke.facts[:LENGTH]  # its times are those of the take that it borrows
            means.append(group[middle]._replace(stroke=Stroke(shape, facts), mean=True))
    return means


def _traits(own: Sequence[_Template]) -> Iterator[list[float]]:
    """People whose takes vary more are allowed more, and so is a take that stands for a way of its own."""
    siblings = defaultdict[object, list[_Template]](list)
    nearest = defaultdict[object, dict[int, float]](dict)
    for template in (template for template in own if not template.variant and not template.mean):
        siblings[_kind(template)].append(template)
    for kind, group in siblings.items():
        for template in group:
            distances = (shape_distance(template.stroke, other.stroke) for other in group if other is not template)
            closest = min(
                (distance for distance in distances if distance > 0), default=USUAL_SPREAD
            )  # 0: the same take twice
            nearest[kind][id(template.movement)] = math.log(min(max(closest, LEAST_SPREAD), MOST_SPREAD) / USUAL_SPREAD)

    for template in own:
        spreads, movement = nearest[_kind(template)], template.movement
        spread, anchored = statistics.median(spreads.values()), movement.trail.body.anchored
        traits = {
            "constant": 1.0,
            "straight": _straightness(template),
            "spread": spread,
            "lone_spread": spread * (not anchored),
            "odd": 0.0 if template.mean else max(spreads[id(movement)] - spread, 0),
            "mean": template.mean,
            "two_handed": movement.channel == BOTH,
            "anchored": anchored,
            "one_arm_raising": (1 - template.core[1] + template.core[0])
            * (movement.from_rest and movement.channel != BOTH),
            "variant": template.variant,
            template.cut: 1.0,
        }
        yield [float(traits.get(name, 0)) for name in scoring.TRAITS]


def outline(shapes: Array) -> Array:
    return np.ascontiguousarray(shapes[:, OUTLINE_EVERY // 2 :: OUTLINE_EVERY, :DIRECTION]).reshape(len(shapes), -1)


def build_templates(gestures: Mapping[str, list[Movement]]) -> Templates:
    rows: list[_Template] = []
    numbers: list[int] = []
    traits: list[list[float]] = []
    for number, movements in enumerate(gestures.values()):
        own = [template for movement in keep_shared_part(movements) for template in _taught_by(movement)]
        own += _means(own)
        rows += own
        numbers += [number] * len(own)
        traits += _traits(own)
    shapes, gesture = np.array([row.stroke.shape for row in rows]), np.array(numbers)
    share, taught = np.array([row.share for row in rows]), [row.movement for row in rows]
    straightness = np.array([_straightness(row) for row in rows])
    channel = np.array([movement.channel for movement in taught])
    mixture = np.where(channel[:, None] == BOTH, (0, 0, 1), np.c_[1 - straightness, straightness, 0 * channel])
    return Templates(
        shapes=shapes,
        outlines=outline(shapes),
        facts=np.array([row.stroke.facts for row in rows]),
        follow_through=np.array(
            [
                follow_through(m.trail.samples, m.trail.count, m.channel, r.stroke.facts)
                for r, m in zip(rows, taught, strict=True)
            ]
        ),
        traits=np.array(traits),
        odds=np.array(traits) @ list(scoring.TRAITS.values()),
        straightness=straightness,
        mixture=mixture,
        weights=mixture @ scoring.WEIGHTS,
        core=np.array([row.core if row.core[1] - row.core[0] > LEAST_CORE else (0, 1) for row in rows]),
        gesture=gesture,
        group=2 * gesture + (share < 1),
        channel=channel,
        anchored=np.array([movement.trail.body.anchored for movement in taught]),
        share=share,
    )
