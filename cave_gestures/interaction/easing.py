"""Smooth movement that does not depend on the frame rate."""

import math


def approach(seconds: float, lag: float) -> float:
    """The share of the way to a goal that is covered in `seconds`, by something that trails it by `lag` seconds."""
    return 1 - math.exp(-seconds / lag)


def beyond(value: float, dead_zone: float) -> float:
    """How far a value lies outside the zone around 0, with its sign."""
    return math.copysign(max(abs(value) - dead_zone, 0), value)
