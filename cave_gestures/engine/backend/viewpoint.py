"""The eye at the time of drawing, from heads that were seen a little earlier."""

import math

from ...geometry import Point

MOST_PREDICTION = 0.06  # seconds
VELOCITY_SECONDS = 0.07
DRIFT = 0.1  # metres a second; to extrapolate a slower head adds more jitter than it saves lag
JUMP, JUMP_SPEED = 0.15, 1.5  # a head this far, and this fast, from where it was expected is somebody else's
GAP_SECONDS, HOLD_SECONDS, EASE_SECONDS = 0.3, 2.0, 0.4


def _along(start: Point, step: Point, share: float) -> Point:
    return start[0] + step[0] * share, start[1] + step[1] * share, start[2] + step[2] * share


class Viewpoint:
    """When the head is lost the view holds, then eases home. It eases to a head that is found, or handed over."""

    def __init__(self, home: Point) -> None:
        self._home = self._head = self._eye = home
        self._velocity: Point = (0.0, 0.0, 0.0)
        self._lag: Point = (0.0, 0.0, 0.0)  # what is left of the last jump
        self._seen_at = self._drawn_at = -math.inf

    def see(self, time: float, head: Point) -> None:
        seconds = time - self._seen_at
        surprise = _along(_along(head, self._head, -1), self._velocity, -min(seconds, GAP_SECONDS))
        if 0 < seconds < GAP_SECONDS and math.hypot(*surprise) < JUMP + JUMP_SPEED * seconds:
            gain = 1 - math.exp(-seconds / VELOCITY_SECONDS)
            self._velocity = _along(self._velocity, surprise, gain / seconds)
        elif seconds:
            self._velocity, self._lag = (0.0, 0.0, 0.0), _along(self._eye, head, -1)
        self._head, self._seen_at = head, time

    def at(self, time: float) -> Point:
        age, eased = time - self._seen_at, 1 - math.exp(-min(max(time - self._drawn_at, 0), 0.1) / EASE_SECONDS)
        self._drawn_at = time
        if age > HOLD_SECONDS:
            self._eye = _along(self._eye, _along(self._home, self._eye, -1), eased)
        else:
            (x, y, z), (u, v, w), (a, b, c), left = self._head, self._velocity, self._lag, max(1 - 3 * eased, 0)
            self._lag = a, b, c = a * left, b * left, c * left
            square = u * u + v * v + w * w
            ahead = min(max(age, 0), MOST_PREDICTION) * square / (square + DRIFT**2)
            self._eye = x + u * ahead + a, y + v * ahead + b, z + w * ahead + c
        return self._eye
