"""Puts a candidate into the user's terms."""

import math

import numpy as np

from recognizers.resampling import resampled
from recognizers.spotting.scoring import reason
from recognizers.spotting.segmentation import strides, travel
from recognizers.spotting.selection import Candidate

from ..events import GestureEvent, Kind, NearMiss
from ..geometry import Array, Point
from ..tuning import score_of
from .trajectory import HAND_NAMES, Trajectory

PATH_POINTS = 32


def evenly(hands: Array, points: Array) -> tuple[Point, ...]:
    """Resamples (frames, 3) `points` at even steps of the distance that (frames, hands, 3) `hands` travel."""
    even = resampled(np.array(points, float, order="C"), strides(hands).cumsum(dtype=float), PATH_POINTS)
    return tuple(map(tuple, even.tolist()))


def event(kind: Kind, name: str, candidate: Candidate, trajectory: Trajectory, person: int) -> GestureEvent:
    (start, end), hands = candidate.span, trajectory.in_room(candidate.channel, *candidate.span)
    path = evenly(hands, hands.sum(axis=1) / hands.shape[1])
    distance = math.dist(path[0], path[-1]) or 1.0
    x, y, z = ((last - first) / distance for first, last in zip(path[0], path[-1], strict=True))
    return GestureEvent(
        kind=kind,
        name=name,
        score=score_of(candidate.log_odds),
        person=person,
        hand=HAND_NAMES[candidate.channel],
        start=start,
        end=end,
        position=path[-1],
        direction=(x, y, z),
        size=math.dist(hands.min(axis=(0, 1)), hands.max(axis=(0, 1))),
        speed=travel(hands) / max(end - start, 1e-3),
        path=path,
        progress=candidate.share,
    )


def near_miss(name: str, candidate: Candidate, why: str | None = None, rival: str | None = None) -> NearMiss:
    why, hand = why or candidate.fault or reason(candidate.evidence), HAND_NAMES[candidate.channel]
    return NearMiss(name, why, score_of(candidate.log_odds), hand, candidate.start, candidate.end, rival)
