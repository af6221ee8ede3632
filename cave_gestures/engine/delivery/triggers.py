"""Events that come from time passing: a dwell on one spot, and a room that stays empty."""

import math

from ...events import GestureEvent, status
from ...geometry import Ray

STEADY, MOVED_ON = math.radians(3), math.radians(8)


class DwellTimer:
    def __init__(self) -> None:
        self.seconds: float | None = None
        self._aim: Ray | None = None
        self._since = 0.0
        self._pressed = False

    def set(self, seconds: float | None) -> None:
        if self.seconds is None:  # it has not been watching the arm
            self._aim = None
        self.seconds = seconds

    def see(self, time: float, ray: Ray | None) -> bool:
        """Returns whether the dwell is pressing."""
        allowed = MOVED_ON if self._pressed else STEADY
        if self.seconds is None or not ray or not self._aim or math.dist(ray.direction, self._aim.direction) > allowed:
            self._aim, self._since, self._pressed = ray, time, False
        else:
            self._pressed = time - self._since >= self.seconds
        return self._pressed


class EmptyRoomTimer:
    def __init__(self) -> None:
        self.seconds, self.is_empty = 20.0, False
        self._since = math.inf

    def see(self, now: float, anybody: bool) -> GestureEvent | None:
        if anybody and not self.is_empty:
            self._since = math.inf
            return None
        self._since = math.inf if anybody else min(self._since, now)
        before, self.is_empty = self.is_empty, not anybody and (self.is_empty or now - self._since >= self.seconds)
        return None if self.is_empty == before else status("room-empty" if self.is_empty else "room-occupied", now)
