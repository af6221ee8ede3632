"""Pointing at one spot presses the select button, and moving on lets it go."""

import math

from ..geometry import Ray

STEADY, MOVED_ON = math.radians(3), math.radians(8)


class Dwell:
    def __init__(self) -> None:
        self.seconds: float | None = None
        self._aim: Ray | None = None
        self._since = 0.0
        self._pressed = False

    def see(self, time: float, ray: Ray | None) -> bool | None:
        """True when it presses, and False when it lets go."""
        before, allowed = self._pressed, MOVED_ON if self._pressed else STEADY
        if self.seconds is None or not ray or not self._aim or math.dist(ray.direction, self._aim.direction) > allowed:
            self._aim, self._since, self._pressed = ray, time, False
        else:
            self._pressed = time - self._since >= self.seconds
        return self._pressed if self._pressed != before else None
