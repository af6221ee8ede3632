"""Puts a match into the user's terms."""

import math

import numpy as np

from ..events import GestureEvent, Kind, NearMiss
from ..geometry import as_point, unit
from . import scoring
from .matching import Match
from .model import Model
from .trail import BOTH, HAND_NAMES, ROOM_HANDS, TIME, Trail

PATH_POINTS = 32
USUAL_SHAPE = 0.08  # the distance of a good performance, for which the shape is not to blame


def event(kind: Kind, model: Model, match: Match, trail: Trail, person: int, progress: float = 1.0) -> GestureEvent:
    stops = match.stops(trail, PATH_POINTS)
    start, end = stops[TIME, [0, -1]].tolist()
    hands = stops[ROOM_HANDS:].reshape(2, 3, PATH_POINTS)
    hands = hands if match.channel == BOTH else hands[match.channel, None]
    path = hands.mean(axis=0)
    travelled = float(np.linalg.norm(np.diff(hands), axis=1).sum()) / len(hands)
    return GestureEvent(
        kind=kind,
        name=model.names[match.gesture],
        score=scoring.confidence(match.odds),
        person=person,
        hand=HAND_NAMES[match.channel],
        start=start,
        end=end,
        position=as_point(path[:, -1]),
        direction=as_point(unit(path[:, -1] - path[:, 0])),
        size=math.hypot(*np.ptp(np.hstack(list(hands)), axis=1)),
        speed=travelled / max(end - start, 1e-3),
        path=tuple(zip(*path.tolist(), strict=True)),
        progress=progress,
    )


def near_miss(name: str, match: Match, reason: str | None = None, rival: str | None = None) -> NearMiss:
    return NearMiss(
        name,
        reason or match.fault or _blame(match),
        scoring.confidence(match.odds),
        HAND_NAMES[match.channel],
        match.start,
        match.end,
        rival,
    )


def _blame(match: Match) -> str:
    costs = dict.fromkeys((reason for *_, reason in scoring.PENALTIES), 0.0)
    for index, (*_, reason) in enumerate(scoring.PENALTIES):
        costs[reason] += match.cost(index)
    costs["wrong shape"] -= match.weights[scoring.SHAPE] * scoring.shape_penalty(USUAL_SHAPE)
    return max(costs, key=lambda reason: costs[reason])
