"""How long somebody who is out of sight is still expected back, with their id and their control."""

import math
from collections.abc import Iterable, Sequence

BRIEF_SECONDS, LONGEST_SECONDS = 2.0, 10.0
BODY_RADIUS = 0.35


class Absence:
    """It may be brief, or it may last longer while somebody else stands in the way."""

    def __init__(self, since: float) -> None:
        self.since = self._blocked_at = since

    def is_final(
        self, time: float, sensor: Sequence[float], last_seen: Sequence[float], others: Iterable[Sequence[float]]
    ) -> bool:
        """Places are on level axes, and their heights are ignored."""
        if any(_blocks(other, sensor, last_seen) for other in others):
            self._blocked_at = time
        return not (0 <= time - self.since <= LONGEST_SECONDS and time - self._blocked_at <= BRIEF_SECONDS)


def _blocks(other: Sequence[float], sensor: Sequence[float], place: Sequence[float]) -> bool:
    x, y, dx, dy = place[0] - sensor[0], place[1] - sensor[1], other[0] - sensor[0], other[1] - sensor[1]
    distance = max(math.hypot(x, y), 1e-6)
    return 0 < (dx * x + dy * y) / distance < distance - 0.05 and abs(dx * y - dy * x) / distance < BODY_RADIUS
