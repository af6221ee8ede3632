"""Notices when the room has been empty for a while, and when somebody comes again."""

import math

from ..events import GestureEvent, status


class Vacancy:
    def __init__(self) -> None:
        self.seconds, self.is_empty = 20.0, False
        self._since = math.inf

    def see(self, now: float, anybody: bool) -> GestureEvent | None:
        self._since = math.inf if anybody else min(self._since, now)
        before, self.is_empty = self.is_empty, not anybody and (self.is_empty or now - self._since >= self.seconds)
        return None if self.is_empty == before else status("room-empty" if self.is_empty else "room-occupied", now)
