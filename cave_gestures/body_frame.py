"""Turns room coordinates into the body's own, so that place, facing and height do not matter."""

import math
from collections.abc import Mapping
from operator import itemgetter

from .geometry import Point

NECK = 0.26  # metres from the head down to the shoulders
ADULT_SPAN = 1.45  # from hand to hand, along the arms and across the shoulders
SPAN_JOINTS = ("left_hand", "left_elbow", "left_shoulder", "right_shoulder", "right_elbow", "right_hand")
_SPANNED, _span_of = frozenset(SPAN_JOINTS), itemgetter(*SPAN_JOINTS)
SPAN_MEMORY = 300  # frames
HANGING = -0.35  # a hand this far below the shoulders is at rest
# Shoulders twist with a raised arm, and that is no turn of the body: follow them slowly then.
TURN_SECONDS_AT_REST, TURN_SECONDS_RAISED, MOST_TWIST = 0.15, 1.0, math.radians(40)
MISSING: Point = (math.nan, math.nan, math.nan)


class BodyFrame:
    """Origin between the shoulders, X to the right, Y forward, in units of an average adult's metres.

    Without shoulders the origin hangs from the head and the person faces +Y. With neither, `anchored` is false.
    """

    def __init__(self) -> None:
        self.origin: Point = (0.0, 0.0, 0.0)
        self.anchored = False
        self._heading: float | None = None
        self._scale, self._spans = 1.0, 0
        self._axis = 1.0, 0.0
        self._time = -math.inf

    @property
    def forward(self) -> Point:
        return -math.sin(self._heading or 0), math.cos(self._heading or 0), 0.0

    def see(self, time: float, joints: Mapping[str, Point]) -> dict[str, Point]:
        """Follows the body, and returns its joints in its own frame."""
        self.follow(time, joints)
        return {name: self.local(at) for name, at in joints.items()}

    def follow(self, time: float, joints: Mapping[str, Point]) -> None:
        seconds, self._time = max(time - self._time, 0), time
        if joints.keys() >= _SPANNED:
            chain = _span_of(joints)
            span = sum(map(math.dist, chain, chain[1:], strict=False)) / ADULT_SPAN
            self._spans = min(self._spans + 1, SPAN_MEMORY)
            self._scale += (min(max(span, 0.5), 1.4) - self._scale) / self._spans
        left, right, head = joints.get("left_shoulder"), joints.get("right_shoulder"), joints.get("head")
        if left and right:
            self.origin = ((left[0] + right[0]) / 2, (left[1] + right[1]) / 2, (left[2] + right[2]) / 2)
            highest = max(joints.get("left_hand", self.origin)[2], joints.get("right_hand", self.origin)[2])
            resting = highest - self.origin[2] < HANGING * self._scale
            lag = TURN_SECONDS_AT_REST if resting else TURN_SECONDS_RAISED
            self._turn(math.atan2(right[1] - left[1], right[0] - left[0]), math.exp(-seconds / lag))
        elif head:
            self.origin = (head[0], head[1], head[2] - NECK * self._scale)
        self.anchored = self.anchored or bool(head or (left and right))
        self._axis = math.cos(self._heading or 0) / self._scale, math.sin(self._heading or 0) / self._scale

    def _turn(self, heading: float, kept: float) -> None:
        behind = 0.0 if self._heading is None else math.remainder(self._heading - heading, math.tau)
        self._heading = heading + min(max(behind * kept, -MOST_TWIST), MOST_TWIST)

    def local(self, point: Point) -> Point:
        (cos, sin), (x, y, z) = self._axis, self.origin
        x, y, z = point[0] - x, point[1] - y, point[2] - z
        return cos * x + sin * y, cos * y - sin * x, z / self._scale
