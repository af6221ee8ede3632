"""What a user may set of one gesture, besides its takes."""

import math
from typing import Literal

import msgspec

from .errors import LibraryError

REACH = 5.0  # log-odds that a sensitivity of 1 adds
Side = Literal["either", "right", "left"]


class Tuning(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`sensitivity` runs from -1, which fires seldom, to 1, which fires readily. `hand` is the one that may make it."""

    sensitivity: float = 0.0
    hand: Side = "either"

    def __post_init__(self) -> None:
        if not -1 <= self.sensitivity <= 1:
            raise LibraryError(f"a sensitivity runs from -1 to 1, with 0 as usual, and cannot be {self.sensitivity}")
        if self.hand not in ("either", "right", "left"):
            raise LibraryError(f"a gesture's hand is right, left or either, not {self.hand!r}")

    @property
    def offset(self) -> float:
        return REACH * self.sensitivity

    @property
    def channels(self) -> tuple[int, ...]:
        """Of the right hand, the left and both, those that may make it."""
        return {"either": (0, 1, 2), "right": (0,), "left": (1,)}[self.hand]

    def changed(self, sensitivity: float | None, hand: str | None) -> Tuning:
        side: Side = self.hand if hand is None else hand.lower()  # type: ignore[assignment]
        return Tuning(self.sensitivity if sensitivity is None else float(sensitivity), side)


def score_of(log_odds: float) -> float:
    """The scale that users see: 0.5 on the threshold, and at most 1."""
    return 0.5 + 0.5 * math.tanh(log_odds / 6)


def log_odds_of(score: float) -> float:
    return 6 * math.atanh(min(max(2 * score - 1, -0.9999), 0.9999))
