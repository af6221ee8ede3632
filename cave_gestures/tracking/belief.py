"""Weighs the evidence that something which is being followed is a person."""

import math

from ..geometry import Array
from .blobs import Blob, gap_to
from .head import share_after

# All are log-odds, from the net and the skeleton's shape.
SURE = 4.0  # a person, from the first frame
LIKELY = 1.0  # a person once it has moved like one, and until then a doubtful one after a wait
POSSIBLE = -1.0  # a person who has been proved goes on being one
WAIT_SECONDS, MEMORY_SECONDS = 1.0, 0.5
MOVING_AREA, MOVING_SECONDS = 0.025, 0.15  # square metres, and for how long in all
# Pairs of `JOINTS`, and the least and most metres between them in anybody from a small child to a tall adult.
LENGTHS = ((1, 4, 0.14, 0.52), (0, 1, 0.13, 0.45), (0, 4, 0.13, 0.45), (1, 2, 0.1, 0.45), (4, 5, 0.1, 0.45))
HEAD_RADIUS, PER_METRE, MOST_DOUBT = 0.16, 25.0, 4.0


def implausibility(blob: Blob, joints: Array) -> float:
    """Log-odds against a skeleton that no human has, or whose head is made of thin air."""
    at, excess = joints.tolist(), max(gap_to(blob.points, joints[0]) - HEAD_RADIUS, 0.0)
    for first, second, least, most in LENGTHS:
        length = math.dist(at[first], at[second])
        excess += max(least - length, length - most, 0.0)
    return min(PER_METRE * excess, MOST_DOUBT)


class Belief:
    """`is_person` says whether to report it. `is_proved` is for good: it has moved while it looked like a person."""

    def __init__(self) -> None:
        self.is_person = self.is_proved = False
        self._log_odds, self._seconds, self._moved = 0.0, -math.inf, 0.0

    @property
    def is_doubtful(self) -> bool:
        return not self.is_proved and self._log_odds < SURE

    def weigh(self, log_odds: float, moving_area: float, seconds: float) -> None:
        """Takes one frame's evidence, which comes that long after the last."""
        if self._seconds < 0:
            self._log_odds, self._seconds = log_odds, 0.0
        elif seconds > 0:
            self._seconds += seconds
            self._log_odds += max(share_after(seconds, MEMORY_SECONDS), seconds / (self._seconds + seconds)) * (
                log_odds - self._log_odds
            )
        if moving_area > MOVING_AREA and min(log_odds, self._log_odds) > LIKELY:
            self._moved += seconds
        self.is_proved |= self._moved >= MOVING_SECONDS
        if self.is_proved or self.is_person:
            self.is_person = self._log_odds > (POSSIBLE if self.is_proved else (POSSIBLE + LIKELY) / 2)
        else:
            self.is_person = self._log_odds > (LIKELY if self._seconds >= WAIT_SECONDS else SURE)
