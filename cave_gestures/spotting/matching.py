"""Compares every stroke that ends now with every template."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from recognizers.compiled import compiled
from recognizers.warping import warp

from ..geometry import Array
from . import strokes
from .scoring import (
    COUNT,
    ENDS,
    OTHER_MOVES,
    OTHER_RAISED,
    RUNS_ON,
    SHAPE,
    SLOW,
    SMALL,
    TILT,
    WANDERS_ON,
    compare_facts,
    ends_penalty,
    shape_allowed,
    shape_penalty,
)
from .strokes import BAND, DIRECTION, DURATION, FACTS, LENGTH, SIZE, STEPS, TOLL, WIDTH, align, describe
from .templates import OUTLINE_EVERY, Templates, joined
from .trail import BOTH, ROOM_HANDS, TIME, TRAVEL, Moment, Trail

# Strokes are tried at lengths that rise by a fixed ratio, from 3 cm to about 20 m.
SHORTEST, RATIO, RUNGS = 0.03, 1.07, 96
RUNGS_BELOW, RUNGS_ABOVE = 15, 12
SLOWEST = 6.0  # times the take's duration
WORST_OUTLINE = 0.4
WARP_GAIN = 0.3  # warping seldom brings a shape closer than this share of its outline's distance
LEAST_TRAVEL = 5e-4
SHORTEST_INTERVAL = 0.02  # seconds; faster sources fill the trail, and are not searched more often
# These do not count against the floor: the other hand may turn out to be making a gesture of its own, and somebody
# who has only the size or the pace wrong should be told so.
REPORTED_ANYWAY = (OTHER_MOVES, OTHER_RAISED, SMALL, SLOW)
LENGTH_PREFERENCE = 3.0
SPOT_LENGTH = 0.3  # what a sign on the spot ranks as, against a path
NO_TEMPLATES = joined([])
ROW = 3 + COUNT + FACTS


@dataclass(slots=True, eq=False)
class Match:
    templates: Templates
    template: int
    gesture: int
    channel: int
    share: float
    odds: float
    start: float
    end: float
    length: float
    travel: float  # the channel's, at the end
    weights: Array
    penalties: Array
    facts: Array
    settled: bool = False
    favour: float = 0.0  # added to its rank
    fault: str | None = None  # what is to blame, if it is none of the penalties

    @property
    def straightness(self) -> float:
        return float(self.templates.straightness[self.template])

    @property
    def displacement(self) -> Array:
        """Of its template's shape."""
        shape = self.templates.shapes[self.template]
        return np.asarray(shape[-1, :DIRECTION] - shape[0, :DIRECTION])

    def stops(self, trail: Trail, count: int) -> Array:
        """Along the gesture alone, though the match may include the raising of the arm."""
        first, last = self.travel - self.length * (1 - self.templates.core[self.template])
        return trail.between(self.channel, first, last, count)

    def gesture_times(self, trail: Trail) -> tuple[float, float]:
        start, end = self.stops(trail, 2)[TIME].tolist()
        return start, end

    @property
    def due(self) -> float:
        """When enough of what follows has been seen to settle it."""
        return self.end + strokes.LOOK_AHEAD - 0.005

    @property
    def rank(self) -> float:
        """Of two readings of one movement, the one that explains more of it needs less to win."""
        return self.odds + self.favour + LENGTH_PREFERENCE * math.log(self.length * (2 if self.channel == BOTH else 1))

    def overlap(self, other: "Match") -> float:
        """The share of the briefer one that the other covers, if they have a hand in common."""
        if self.channel != other.channel and BOTH not in (self.channel, other.channel):
            return 0.0
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared / max(min(self.end - self.start, other.end - other.start), 1e-6)

    def cost(self, *penalties: int) -> float:
        return sum(float(self.weights[index] * self.penalties[index]) for index in penalties)

    def forgive(self, *penalties: int) -> None:
        self.odds += self.cost(*penalties)
        self.penalties[list(penalties)] = 0


class ShapeMatch(Match):
    """Of a sign that is made on the spot. It has no template, and no penalty but its shapes'."""

    @classmethod
    def of(cls, gesture: int, channel: int, odds: float, start: float, end: float) -> "ShapeMatch":
        nothing = np.zeros(COUNT)
        return cls(
            NO_TEMPLATES, -1, gesture, channel, 1.0, odds, start, end, SPOT_LENGTH, 0.0,
            nothing, nothing, np.zeros(FACTS), fault="wrong hand shape",
        )  # fmt: skip

    @property
    def straightness(self) -> float:
        return 0.0

    @property
    def displacement(self) -> Array:
        return np.zeros(DIRECTION)

    def stops(self, trail: Trail, count: int) -> Array:
        return trail.during(self.start, self.end, count)


class Matcher:
    """Searches one person's trail. Odds below `floor` are not worth reporting."""

    def __init__(self, templates: Templates, trail: Trail, floor: float) -> None:
        self._templates, self._trail, self._floor = templates, trail, floor
        self.allowed = np.ones(len(templates.odds), bool)
        self._searched_at, self._searched_to = -math.inf, np.zeros(3)
        self._rows = np.empty((3 * (templates.group.max(initial=0) + 1), ROW))
        self._shapes, self._facts = np.empty((RUNGS, STEPS, WIDTH), np.float32), np.empty((RUNGS, FACTS))

    def search(self, time: float) -> list[Match]:
        """The best match of each group on each channel that has moved."""
        if time - self._searched_at < SHORTEST_INTERVAL:
            return []
        self._searched_at = time
        trail, t = self._trail, self._templates
        count = _search(
            trail.samples, trail.count, trail.unbroken, trail.body.anchored, self._searched_to,
            t.shapes, t.outlines, t.facts, t.odds, t.group, t.channel, t.anchored, self.allowed,
            t.weights, self._floor, self._shapes, self._facts, self._rows,
        )  # fmt: skip
        return [self._match(row) for row in self._rows[:count].copy()] if count else []

    def _match(self, row: Array) -> Match:
        template, channel, facts = int(row[0]), int(row[1]), row[3 + COUNT :]
        gesture, share = int(self._templates.gesture[template]), float(self._templates.share[template])
        start, end, length = facts[: LENGTH + 1].tolist()
        travel, weights = self._trail.travel(channel), self._templates.weights[template]
        return Match(
            self._templates,
            template,
            gesture,
            channel,
            share,
            float(row[2]),
            start,
            end,
            length,
            travel,
            weights,
            row[3 : 3 + COUNT],
            facts,
        )

    def settle(self, match: Match) -> None:
        """Adds the penalties for what the hand did next."""
        match.settled = True
        if isinstance(match, ShapeMatch):
            return
        seen = strokes.follow_through(self._trail.samples, self._trail.count, match.channel, match.facts)
        match.penalties[RUNS_ON:] = np.clip(seen - self._templates.follow_through[match.template], 0, 1)
        match.odds -= match.cost(RUNS_ON, WANDERS_ON)


@compiled
def _weighed(weights: Array, penalties: Array) -> float:
    total = 0.0
    for index in range(COUNT):
        total += weights[index] * penalties[index]
    return total


@compiled
def _search(
    samples: Array, count: int, unbroken: Array, anchored: bool, searched_to: Array,
    shapes: Array, outlines: Array, facts: Array, odds: Array, groups: Array, taught_on: Array, taught_anchored: Array,
    allowed: Array, all_weights: Array, floor: float, seen_shapes: Array, seen_facts: Array, rows: Array,
) -> int:  # fmt: skip
    found, stops, scratch = 0, np.empty((ROOM_HANDS, STEPS + 1)), np.empty(STEPS + 1, np.float32)
    seen_outlines, penalties = np.empty((RUNGS, outlines.shape[1]), np.float32), np.empty(COUNT)
    log_sizes, turned = np.empty(RUNGS), np.zeros((STEPS, WIDTH), np.float32)
    for channel in range(3):
        end = samples[TRAVEL + channel, count - 1]
        if end - searched_to[channel] < LEAST_TRAVEL:
            continue
        searched_to[channel] = end
        top = int(math.log(max(end - unbroken[channel], 1e-6) / SHORTEST) / math.log(RATIO) + 1)
        described, row_of = np.zeros(RUNGS, np.bool_), np.full(len(rows) // 3, -1)
        for template in range(len(shapes)):
            if not allowed[template] or (taught_on[template] == BOTH) != (channel == BOTH):
                continue
            taught, nearest, closest = facts[template], -1, WORST_OUTLINE
            own_rung, log_size = int(math.log(taught[LENGTH] / SHORTEST) / math.log(RATIO)), math.log(taught[SIZE])
            lowest, highest = max(own_rung - RUNGS_BELOW, 0), min(own_rung + RUNGS_ABOVE, top, RUNGS - 1)
            for rung in range(lowest, highest + 1):
                if not described[rung]:
                    start = max(end - SHORTEST * RATIO**rung, unbroken[channel])
                    describe(samples, count, channel, start, end, stops, seen_shapes[rung], seen_facts[rung])
                    for k in range(outlines.shape[1]):
                        step = k // DIRECTION * OUTLINE_EVERY + OUTLINE_EVERY // 2
                        seen_outlines[rung, k] = seen_shapes[rung, step, k % DIRECTION]
                    described[rung], log_sizes[rung] = True, math.log(seen_facts[rung, SIZE])
                if seen_facts[rung, DURATION] > SLOWEST * taught[DURATION]:
                    break
                apart = np.float32(0)
                for k in range(outlines.shape[1]):
                    apart += (seen_outlines[rung, k] - outlines[template, k]) ** 2
                # Any part of a line looks like the whole, so prefer the taught size and a start from standstill.
                distance = apart * OUTLINE_EVERY / STEPS + 0.08 * (log_sizes[rung] - log_size) ** 2
                distance += 0.02 * min(seen_facts[rung, strokes.MOMENTUM], 1)
                if distance < closest:
                    nearest, closest = rung, distance
            if nearest < 0:
                continue

            row, weights = row_of[groups[template]], all_weights[template]
            for rung in range(max(nearest - 1, lowest), min(nearest + 1, highest) + 1):
                if not described[rung]:
                    continue
                swapped, placed = taught_on[template] != channel, anchored and taught_anchored[template]
                compare_facts(seen_facts[rung], taught, channel == BOTH, swapped, placed, penalties)
                penalties[ENDS] = ends_penalty(seen_shapes[rung], shapes[template])
                left = odds[template] - _weighed(weights, penalties)
                forgivable = 0.0
                for index in REPORTED_ANYWAY:
                    forgivable += weights[index] * penalties[index]
                needed = floor - forgivable if row < 0 else rows[row, 2]
                if left - weights[SHAPE] * shape_penalty(WARP_GAIN * max(closest - 0.05, 0)) <= needed:
                    continue
                penalties[TILT] = align(seen_shapes[rung], shapes[template], turned) ** 2
                left -= weights[TILT] * penalties[TILT]
                limit = shape_allowed((left - needed) / weights[SHAPE])
                penalties[SHAPE] = shape_penalty(warp(turned, shapes[template], BAND, TOLL, limit, scratch))
                left -= weights[SHAPE] * penalties[SHAPE]
                if left > needed:
                    if row < 0:
                        row = row_of[groups[template]] = found
                        found += 1
                    rows[row, 0], rows[row, 1], rows[row, 2] = template, channel, left
                    rows[row, 3 : 3 + COUNT], rows[row, 3 + COUNT :] = penalties, seen_facts[rung]
    return found


def all_matches(templates: Templates, moments: Iterable[Moment], floor: float) -> Iterator[Match]:
    """Every whole gesture that a recording resembles, with nothing yet chosen among them."""
    trail, waiting = Trail(), deque[Match]()
    matcher = Matcher(templates, trail, floor)
    matcher.allowed = templates.share == 1
    for time, joints in moments:
        trail.extend(time, joints)
        waiting.extend(matcher.search(time))
        while waiting and time >= waiting[0].due:
            matcher.settle(waiting[0])
            yield waiting.popleft()
