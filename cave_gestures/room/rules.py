"""Who may take control of a room."""

import math

import msgspec

SMALLEST_ZONE = 0.3  # metres; a standing person's head sways out of anything narrower
FARTHEST_CORNER = 100.0


class OperatorRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`zone` is two opposite corners of a rectangle on the floor. With `everyone`, all people's gestures are sent.

    With `raise_hand`, nobody is the operator until they hold a hand above their head.
    """

    zone: tuple[tuple[float, float], tuple[float, float]] | None = None
    raise_hand: bool = False
    everyone: bool = False

    def __post_init__(self) -> None:
        if self.zone is None:
            return
        written = f"operator.zone is {[list(corner) for corner in self.zone]}"
        if not all(abs(value) <= FARTHEST_CORNER for corner in self.zone for value in corner):
            raise ValueError(f"{written}, and must be in metres, within {FARTHEST_CORNER:.0f} of the room's centre")
        if any(round(abs(first - second), 6) < SMALLEST_ZONE for first, second in zip(*self.zone, strict=True)):
            raise ValueError(f"{written}, and must be opposite corners, at least {SMALLEST_ZONE} m apart in x and y")

    def outside_by(self, place: tuple[float, float]) -> float:
        """Metres from a place on the floor to the zone: 0 inside it, or if there is none."""
        if self.zone is None:
            return 0.0
        spans = zip(place, *self.zone, strict=True)
        return math.hypot(*(max(min(ends) - at, at - max(ends), 0.0) for at, *ends in spans))
