"""Puts a match into the user's terms."""

import math

import numpy as np

from ..events import GestureEvent, Kind, NearMiss
from ..geometry import as_point, unit
from . import scoring
from .matching import Match
from .trail import BOTH, HAND_NAMES, ROOM_HANDS, Trail

PATH_POINTS = 32
USUAL_SHAPE_PENALTY = scoring.shape_penalty.py_func(0.08)  # type: ignore[attr-defined]


def event(kind: Kind, name: str, match: Match, trail: Trail, person: int, progress: float = 1.0) -> GestureEvent:
    stops = trail.between(match.channel, match.travel - match.length, match.travel, PATH_POINTS)
    hands = stops[ROOM_HANDS:].reshape(2, 3, PATH_POINTS)
    hands = hands if match.channel == BOTH else hands[match.channel, None]
    path = hands.mean(axis=0)
    travelled = float(np.linalg.norm(np.diff(hands), axis=1).sum()) / len(hands)
    return GestureEvent(
        kind=kind,
        name=name,
        score=scoring.confidence(match.odds),
        person=person,
        hand=HAND_NAMES[match.channel],
        start=match.start,
        end=match.end,
        position=as_point(path[:, -1]),
        direction=as_point(unit(path[:, -1] - path[:, 0])),
        size=math.hypot(*np.ptp(np.hstack(list(hands)), axis=1)),
        speed=travelled / max(match.end - match.start, 1e-3),
        path=tuple(zip(*path.tolist(), strict=True)),
        progress=progress,
    )


def near_miss(name: str, match: Match, reason: str | None = None, rival: str | None = None) -> NearMiss:
    return NearMiss(name, reason or _blame(match), scoring.confidence(match.odds), HAND_NAMES[match.channel], match.start, match.end, rival)


def _blame(match: Match) -> str:
    costs = dict.fromkeys((reason for *_, reason in scoring.PENALTIES), 0.0)
    for index, (*_, reason) in enumerate(scoring.PENALTIES):
        costs[reason] += match.cost(index)
    costs["wrong shape"] -= match.weights[scoring.SHAPE] * USUAL_SHAPE_PENALTY  # which a good performance pays too
    return max(costs, key=lambda reason: costs[reason])
