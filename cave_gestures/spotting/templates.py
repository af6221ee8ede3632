"""Every gesture's patterns as flat arrays for the matcher, each with the odds that it starts from."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..geometry import Array
from . import scoring
from .patterns import Pattern, kind_of, patterns_of, straightness
from .strokes import DIRECTION, FACTS, STEPS, WIDTH, follow_through, shape_distance
from .trail import BOTH
from .trimming import Movement

USUAL_SPREAD, LEAST_SPREAD, MOST_SPREAD = 0.06, 0.02, 0.25  # shape distances between takes
LEAST_CORE = 0.2  # of a template; with less, an event describes all of it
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

    def frozen(self) -> "Templates":
        for array in self:
            array.flags.writeable = False
        return self


def _spread(pattern: Pattern, siblings: Sequence[Pattern]) -> float:
    """The log of how far off the nearest other take lies. A take added twice is not its own sibling."""
    distances = (shape_distance(pattern.stroke, other.stroke) for other in siblings)
    nearest = min((distance for distance in distances if distance > 0), default=USUAL_SPREAD)
    return math.log(min(max(nearest, LEAST_SPREAD), MOST_SPREAD) / USUAL_SPREAD)


def _traits(own: Sequence[Pattern]) -> Iterator[list[float]]:
    """People whose takes vary more are allowed more, and so is a take that stands for a way of its own."""
    kinds = defaultdict[object, list[Pattern]](list)
    for pattern in own:
        if not pattern.variant and not pattern.mean:
            kinds[kind_of(pattern)].append(pattern)
    spreads = {kind: {each.movement.trail: _spread(each, group) for each in group} for kind, group in kinds.items()}

    for pattern in own:
        movement, by_take = pattern.movement, spreads[kind_of(pattern)]
        spread, outside_core = statistics.median(by_take.values()), 1 - (pattern.core[1] - pattern.core[0])
        traits = {
            "constant": 1.0,
            "straight": straightness(pattern),
            "spread": spread,
            "lone_spread": 0.0 if movement.trail.body.anchored else spread,
            "odd": 0.0 if pattern.mean else max(by_take[movement.trail] - spread, 0),
            "mean": pattern.mean,
            "two_handed": movement.channel == BOTH,
            "one_arm_raising": outside_core if movement.from_rest and movement.channel != BOTH else 0.0,
            "variant": pattern.variant,
            pattern.cut: 1.0,
        }
        yield [float(traits.get(name, 0)) for name in scoring.TRAITS]


def _follow_through(pattern: Pattern) -> tuple[float, float]:
    trail = pattern.movement.trail
    return follow_through(trail.samples, trail.count, pattern.movement.channel, pattern.stroke.facts)


def build_templates(takes: list[Movement]) -> Templates:
    """Of one gesture. With no takes there are no rows."""
    rows = patterns_of(takes)
    traits = np.reshape(list(_traits(rows)), (-1, len(scoring.TRAITS)))
    shapes = np.array([row.stroke.shape for row in rows], np.float32).reshape(-1, STEPS, WIDTH)
    share = np.array([row.share for row in rows])
    straight, channel = (
        np.array([straightness(row) for row in rows]),
        np.array([row.movement.channel for row in rows], int),
    )
    mixture = np.where(channel[:, None] == BOTH, (0, 0, 1), np.c_[1 - straight, straight, 0 * straight])
    return Templates(
        shapes=shapes,
        outlines=shapes[:, OUTLINE_EVERY // 2 :: OUTLINE_EVERY, :DIRECTION].reshape(
            -1, STEPS // OUTLINE_EVERY * DIRECTION
        ),
        facts=np.reshape([row.stroke.facts for row in rows], (-1, FACTS)),
        follow_through=np.reshape([_follow_through(row) for row in rows], (-1, 2)),
        traits=traits,
        odds=traits @ list(scoring.TRAITS.values()),
        straightness=straight,
        mixture=mixture,
        weights=mixture @ scoring.WEIGHTS,
        core=np.reshape([row.core if row.core[1] - row.core[0] > LEAST_CORE else (0, 1) for row in rows], (-1, 2)),
        gesture=np.zeros(len(rows), int),
        group=(share < 1).astype(int),
        channel=channel,
        anchored=np.array([row.movement.trail.body.anchored for row in rows], bool),
        share=share,
    ).frozen()


def joined(gestures: Sequence[Templates]) -> Templates:
    """One gesture after another, numbered in that order."""
    gestures = gestures or [build_templates([])]
    together = Templates(*map(np.concatenate, zip(*gestures, strict=True)))
    gesture = np.repeat(np.arange(len(gestures)), [len(each.odds) for each in gestures])
    return together._replace(gesture=gesture, group=2 * gesture + together.group).frozen()
