"""A wall, a floor or a monitor: one flat rectangle, however many projectors light it."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from ..geometry import Array, Point, as_point, unit

LARGEST_ROOM = 100.0  # metres from the origin; more means that the file is in other units
SMALLEST_SCREEN = 0.01
MOST_SKEW = 1.0  # degrees
Area = tuple[float, float, float, float]  # left, bottom, width and height, as shares of a window or a screen
WHOLE: Area = (0.0, 0.0, 1.0, 1.0)


def check_metres(**points: Point) -> None:
    for key, point in points.items():
        if not all(abs(value) <= LARGEST_ROOM for value in point):
            raise ValueError(
                f"{key} is {list(point)}; positions are in metres, within {LARGEST_ROOM:.0f} of the origin"
            )


def overlap(one: Area, other: Area) -> tuple[float, float]:
    """Returns the width and height of the overlap. A negative one is a gap."""
    width, height = (min(one[n] + one[n + 2], other[n] + other[n + 2]) - max(one[n], other[n]) for n in (0, 1))
    return width, height


def unlit(tiles: Sequence[Area]) -> float:
    """The share of a screen that is in none of them."""
    starts, sizes = np.hsplit(np.unique(tiles, axis=0), 2)
    cuts = [np.unique(np.clip([0, 1, *starts[:, n], *(starts + sizes)[:, n]], 0, 1)) for n in (0, 1)]
    middles = [(each[:-1] + each[1:]) / 2 for each in cuts]
    across, up = (np.abs(middles[n] - (starts + sizes / 2)[:, n, None]) < sizes[:, n, None] / 2 for n in (0, 1))
    return float(np.outer(*map(np.diff, cuts))[across.T.astype(np.float32) @ up == 0].sum())


def angle_between(one: Array, other: Array) -> float:
    return math.degrees(math.acos(np.clip(unit(one) @ unit(other), -1, 1)))


class Screen(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A rectangle, given by three corners as somebody inside the room sees them."""

    lower_left: Point
    lower_right: Point
    upper_left: Point

    def __post_init__(self) -> None:
        check_metres(lower_left=self.lower_left, lower_right=self.lower_right, upper_left=self.upper_left)
        if min(self.size) < SMALLEST_SCREEN:
            raise ValueError("two corners are at the same place")
        if abs((angle := angle_between(self.across, self.upward)) - 90) > MOST_SKEW:
            raise ValueError(f"the edges meet at {angle:.1f} degrees at lower_left, and a screen must be a rectangle")

    @property
    def across(self) -> Array:
        return np.subtract(self.lower_right, self.lower_left)

    @property
    def upward(self) -> Array:
        return np.subtract(self.upper_left, self.lower_left)

    @property
    def size(self) -> tuple[float, float]:
        return math.hypot(*self.across), math.hypot(*self.upward)

    @property
    def inward(self) -> Array:
        return unit(np.cross(self.across, self.upward))

    @property
    def corners(self) -> Array:
        """(4, 3), anticlockwise from the lower left."""
        return np.array([self.lower_left, self.lower_right, self.lower_right + self.upward, self.upper_left])

    @property
    def lies_flat(self) -> bool:
        """A floor, a table or a ceiling."""
        return bool(abs(self.inward[2]) > 0.9)

    def in_metres(self, tile: Area) -> Area:
        width, height = self.size
        return tile[0] * width, tile[1] * height, tile[2] * width, tile[3] * height

    def at(self, across: float, up: float) -> Point:
        """Returns the point of the screen at two shares of its sides, each from 0 to 1."""
        return as_point(self.lower_left + across * self.across + up * self.upward)

    def part(self, tile: Area) -> Screen:
        left, bottom, width, height = tile
        return Screen(self.at(left, bottom), self.at(left + width, bottom), self.at(left, bottom + height))

    def meet(self, origin: Point, direction: Point) -> tuple[float, float] | None:
        """Returns where a ray strikes the screen's face, as `at` takes it."""
        if self.inward @ direction > -1e-6:
            return None
        edges = np.column_stack([self.across, self.upward, np.negative(direction)])
        across, up, distance = np.linalg.solve(edges, np.subtract(origin, self.lower_left)).tolist()
        return (across, up) if distance > 0 and 0 <= across <= 1 and 0 <= up <= 1 else None
