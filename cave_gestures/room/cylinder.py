"""An upright curved screen."""

import math

import msgspec

from ..geometry import Point
from .screen import LARGEST_ROOM, SMALLEST_SCREEN, WHOLE, Area, Screen

FACET = 18.0  # degrees at most, for whatever takes a cylinder for a ring of flat screens


class Cylinder(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`arc` is its left and right end, in degrees to the right of +Y, and `height` its bottom and top."""

    radius: float
    arc: tuple[float, float]
    height: tuple[float, float]
    centre: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        if not (self.radius >= 0.1 and all(abs(at) + math.pi * self.radius < LARGEST_ROOM for at in self.centre)):
            raise ValueError(f"radius is {self.radius} and centre {list(self.centre)}; both must be in metres")
        if not (1 <= self.arc[1] - self.arc[0] <= 360 and abs(self.arc[0]) <= 360):
            raise ValueError(f"arc is {list(self.arc)}, and must be the left and right end in degrees, as [-90, 90]")
        if not -LARGEST_ROOM < self.height[0] < self.height[1] - SMALLEST_SCREEN < LARGEST_ROOM:
            raise ValueError(f"height is {list(self.height)}, and must be the bottom and top in metres, as [0, 2.5]")

    @property
    def degrees(self) -> float:
        return self.arc[1] - self.arc[0]

    @property
    def size(self) -> tuple[float, float]:
        return self.radius * math.radians(self.degrees), self.height[1] - self.height[0]

    @property
    def unrolled(self) -> Screen:
        """A flat screen of the same size, for what is drawn on the surface itself."""
        half, (bottom, top) = self.size[0] / 2, self.height
        return Screen((-half, 0, bottom), (half, 0, bottom), (-half, 0, top))

    def at(self, across: float, up: float) -> Point:
        """Returns the point at two shares of its length and height, each from 0 to 1."""
        angle, (x, y) = math.radians(self.arc[0] + across * self.degrees), self.centre
        return x + self.radius * math.sin(angle), y + self.radius * math.cos(angle), self.height[0] + up * self.size[1]

    def part(self, tile: Area) -> Screen:
        """The flat rectangle that has the same corners as a tile."""
        left, bottom, width, height = tile
        return Screen(self.at(left, bottom), self.at(left + width, bottom), self.at(left, bottom + height))

    def sections(self, degrees: float, tile: Area = WHOLE) -> list[Area]:
        """Cuts a tile into equal upright strips, none wider than that."""
        left, bottom, width, height = tile
        count = math.ceil(width * self.degrees / degrees - 1e-6)
        return [(left + n * width / count, bottom, width / count, height) for n in range(count)]

    def facets(self, name: str) -> dict[str, Area]:
        return {f"{name}/{number}": tile for number, tile in enumerate(self.sections(FACET), 1)}

    def aim(self, origin: Point, direction: Point) -> tuple[float, float] | None:
        """Where a ray from inside leaves the whole round tube, in shares that may lie outside 0 to 1."""
        start, way = complex(*origin[:2]) - complex(*self.centre), complex(*direction[:2])
        along, spare = (start.conjugate() * way).real, self.radius**2 - abs(start) ** 2
        if abs(way) < 1e-6 or spare <= 0:
            return None
        reach = (math.sqrt(along**2 + abs(way) ** 2 * spare) - along) / abs(way) ** 2
        hit = start + reach * way
        off_middle = (math.degrees(math.atan2(hit.real, hit.imag)) - sum(self.arc) / 2 + 180) % 360 - 180
        return 0.5 + off_middle / self.degrees, (origin[2] + reach * direction[2] - self.height[0]) / self.size[1]
