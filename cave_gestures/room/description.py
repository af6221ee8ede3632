"""A room as its TOML file describes it."""

import math
import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from ..builtin import built_in
from ..errors import RoomError, nearest_name
from ..geometry import Array, Point, Pose, as_point, unit
from .calibration import Calibration, read_calibration
from .rules import OperatorRules

LARGEST_FILE = 2**20
LARGEST_ROOM = 100.0  # metres from the origin; more means that the file is in other units
MOST_SKEW = 1.0  # degrees
Pixels = Annotated[int, msgspec.Meta(ge=1, le=32768)]


def _check_metres(**points: Point) -> None:
    for key, point in points.items():
        if not all(abs(value) <= LARGEST_ROOM for value in point):
            raise ValueError(
                f"{key} is {list(point)}; positions are in metres, within {LARGEST_ROOM:.0f} of the origin"
            )


class Screen(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A rectangle, given by three corners as somebody inside the room sees them."""

    lower_left: Point
    lower_right: Point
    upper_left: Point

    def __post_init__(self) -> None:
        _check_metres(lower_left=self.lower_left, lower_right=self.lower_right, upper_left=self.upper_left)
        if min(self.size) < 0.01:
            raise ValueError("two corners are at the same place")
        angle = math.degrees(math.acos(np.clip(unit(self.across) @ unit(self.upward), -1, 1)))
        if abs(angle - 90) > MOST_SKEW:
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

    def at(self, across: float, up: float) -> Point:
        """Both run from 0 to 1."""
        return as_point(self.lower_left + across * self.across + up * self.upward)

    def meet(self, origin: Point, direction: Point) -> tuple[float, float] | None:
        """Where a ray strikes its face, as `at` takes it."""
        if self.inward @ direction > -1e-6:
            return None
        edges = np.column_stack([self.across, self.upward, np.negative(direction)])
        across, up, distance = np.linalg.solve(edges, np.subtract(origin, self.lower_left)).tolist()
        return (across, up) if distance > 0 and 0 <= across <= 1 and 0 <= up <= 1 else None


class Viewport(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`area` is left, bottom, width and height, as shares of the window."""

    screen: str
    area: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)

    def __post_init__(self) -> None:
        left, bottom, width, height = self.area
        if not (min(left, bottom) >= 0 and min(width, height) > 0 and left + width < 1.001 and bottom + height < 1.001):
            raise ValueError(f"area {list(self.area)} must be left, bottom, width and height, all within 0 to 1")


class Window(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    size: tuple[Pixels, Pixels]
    viewports: Annotated[tuple[Viewport, ...], msgspec.Meta(min_length=1, max_length=64)]
    origin: tuple[int, int] | None = None
    border: bool = True
    fullscreen: bool = False


class Room(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`eye` is the viewpoint while nobody is tracked, and `marks` are measured points to calibrate by.

    `load` fills in `file` and `calibration`, and puts a calibrated pose in place of the written `sensor`.
    """

    screens: Annotated[dict[str, Screen], msgspec.Meta(min_length=1, max_length=256)]
    windows: Annotated[tuple[Window, ...], msgspec.Meta(min_length=1, max_length=64)]
    sensor: Pose
    eye: Point = (0.0, 0.0, 1.65)
    near: float = 0.05
    far: float = 1000.0
    operator: OperatorRules = OperatorRules()
    marks: Annotated[dict[str, Point], msgspec.Meta(max_length=12)] = {}
    file: str = ""
    calibration: Calibration | None = None

    def __post_init__(self) -> None:
        _check_metres(eye=self.eye, **{"sensor.position": self.sensor.position})
        _check_metres(**{f"marks.{name}": point for name, point in self.marks.items()})
        if not np.isfinite(self.sensor.hpr).all():
            raise ValueError(f"sensor.hpr is {list(self.sensor.hpr)}, and must be three angles in degrees")
        if not 0 < self.near < self.far < math.inf:
            raise ValueError(f"near ({self.near}) must be above 0 and below far ({self.far})")
        for name in (viewport.screen for window in self.windows for viewport in window.viewports):
            if name not in self.screens:
                raise ValueError(
                    f"a viewport shows {name!r}, which is no screen; is it {nearest_name(name, self.screens)!r}?"
                )
        for name, screen in self.screens.items():
            if screen.inward @ np.subtract(self.eye, screen.lower_left) <= 0:
                raise ValueError(f"the eye is behind screen {name!r}; give its corners as seen from inside the room")

    @classmethod
    def load(cls, name: str | Path) -> "Room":
        """A preset by name, or a TOML file."""
        path = built_in("rooms").get(name, Path(name)) if isinstance(name, str) else name
        if not path.is_file():
            raise RoomError(f"there is no room file {str(name)!r}; the presets are {', '.join(built_in('rooms'))}")
        try:
            if path.stat().st_size > LARGEST_FILE:
                raise ValueError(f"a room file may be {LARGEST_FILE // 2**20} MB at most")
            table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            _name_bad_screen(table.get("screens"))
            if isinstance(sensor := table.get("sensor"), dict) and (missing := {"position", "hpr"} - set(sensor)):
                raise ValueError(f"[sensor] lacks {' and '.join(sorted(missing))}")
            room = msgspec.convert(table, cls)
        except (OSError, ValueError) as error:
            raise RoomError(f"{path}: {error}") from error
        calibration = read_calibration(path := path.absolute(), room.sensor)
        sensor = calibration.sensor if calibration else room.sensor
        return msgspec.structs.replace(room, sensor=sensor, file=str(path), calibration=calibration)


def _name_bad_screen(screens: object) -> None:
    """msgspec's errors leave out the keys of a table."""
    for name, screen in screens.items() if isinstance(screens, dict) else ():
        try:
            msgspec.convert(screen, Screen)
        except ValueError as error:
            raise ValueError(f"screens.{name}: {error}") from error
