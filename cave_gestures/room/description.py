"""A room as its TOML file describes it."""

import math
import tomllib
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from ..builtin import built_in
from ..errors import RoomError, nearest_name
from ..geometry import Point, Pose
from .calibration import Calibration, read_calibration
from .cylinder import Cylinder
from .panels import with_panels_written_out
from .rules import OperatorRules
from .screen import SMALLEST_SCREEN, Screen, check_metres
from .window import Viewport, Window

LARGEST_FILE = 2**20
MOST_SCREENS = MOST_WINDOWS = 256
WIDEST_EYES = 0.5  # metres; more means that the distance is in other units


class Room(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`eye` is the viewpoint while nobody is tracked, and `marks` are measured points to calibrate by.

    `nodes` are a cluster's machines, rank 0 first; left out, they come in the order that the windows name them.
    Each of `cylinders` is also among `screens`, as a ring of flat facets, for all that need not be exact.
    A screen shows a grid to somebody within `guard` metres of it. With `studio_pose`, the L pose opens the studio.
    At a `desk`, the user sits too near a small screen to point at it, and moves a cursor with a raised hand.
    `load` fills in `file` and `calibration`, and puts a calibrated pose in place of the written `sensor`.
    """

    screens: Annotated[dict[str, Screen], msgspec.Meta(min_length=1, max_length=MOST_SCREENS)]
    windows: Annotated[tuple[Window, ...], msgspec.Meta(min_length=1, max_length=MOST_WINDOWS)]
    sensor: Pose
    eye: Point = (0.0, 0.0, 1.65)
    near: float = 0.05
    far: float = 1000.0
    operator: OperatorRules = OperatorRules()
    marks: Annotated[dict[str, Point], msgspec.Meta(max_length=12)] = {}
    file: str = ""
    calibration: Calibration | None = None
    nodes: Annotated[tuple[str, ...], msgspec.Meta(max_length=MOST_WINDOWS)] = ()
    eye_distance: float = 0.063
    swap_eyes: bool = False
    guard: Annotated[float, msgspec.Meta(ge=0, le=5)] = 0.4
    studio_pose: bool = False
    desk: bool = False
    cylinders: Annotated[dict[str, Cylinder], msgspec.Meta(max_length=8)] = {}

    def __post_init__(self) -> None:
        check_metres(eye=self.eye, **{"sensor.position": self.sensor.position})
        check_metres(**{f"marks.{name}": point for name, point in self.marks.items()})
        if not np.isfinite(self.sensor.hpr).all():
            raise ValueError(f"sensor.hpr is {list(self.sensor.hpr)}, and must be three angles in degrees")
        if not 0 < self.near < self.far < math.inf:
            raise ValueError(f"near ({self.near}) must be above 0 and below far ({self.far})")
        check_eye_distance(self.eye_distance)
        self._settle_nodes()
        surfaces = self.surfaces
        for key, viewport in self.viewports.items():
            if (name := viewport.screen) not in surfaces:
                raise ValueError(f"{key} shows {name!r}, which is no screen; is it {nearest_name(name, surfaces)!r}?")
            if min(np.multiply(viewport.tile[2:], surfaces[name].size)) < SMALLEST_SCREEN:
                raise ValueError(f"{key}.tile is less than a centimetre across")
        for name, cylinder in self.cylinders.items():
            if math.dist(self.eye[:2], cylinder.centre) >= cylinder.radius:
                raise ValueError(f"the eye is outside cylinder {name!r}; move it, or the cylinder's centre")
        for name, screen in self.screens.items():
            if screen.inward @ np.subtract(self.eye, screen.lower_left) <= 0:
                raise ValueError(f"the eye is behind screen {name!r}; give its corners as seen from inside the room")

    def _settle_nodes(self) -> None:
        named = tuple(dict.fromkeys(window.node for window in self.windows if window.node))
        msgspec.structs.force_setattr(self, "nodes", self.nodes or named)
        for name in self.nodes:
            if self.nodes.count(name) > 1:
                raise ValueError(f"nodes lists {name!r} twice")
        for name in named:
            self.windows_of(name)

    @property
    def facets(self) -> dict[str, Viewport]:
        """The part of a cylinder that each facet among `screens` stands for."""
        tiles = ((name, *each) for name, cylinder in self.cylinders.items() for each in cylinder.facets(name).items())
        return {facet: Viewport(name, tile=tile) for name, facet, tile in tiles}

    @property
    def surfaces(self) -> dict[str, Screen | Cylinder]:
        """What a viewport may show."""
        facets = self.facets
        return {**{name: screen for name, screen in self.screens.items() if name not in facets}, **self.cylinders}

    def unrolled(self, name: str) -> Screen:
        """A screen, or a flat one as large as a cylinder."""
        return self.cylinders[name].unrolled if name in self.cylinders else self.screens[name]

    @property
    def viewports(self) -> dict[str, Viewport]:
        """Every window's, by their keys in the file."""
        return {
            f"windows[{number}].viewports[{place}]": viewport
            for number, window in enumerate(self.windows)
            for place, viewport in enumerate(window.viewports)
        }

    def windows_of(self, node: str | None) -> tuple[Window, ...]:
        """Returns a node's windows, which may be none, or all windows if `node` is None."""
        if node is None:
            return self.windows
        if node not in self.nodes:
            hint = f"is it {nearest_name(node, self.nodes)!r}?" if self.nodes else "the room has none"
            raise RoomError(f"{node!r} is not among the room's nodes; {hint}")
        return tuple(window for window in self.windows if (window.node or self.nodes[0]) == node)

    def beside(self, name: str) -> Path:
        """A file that the room names."""
        return Path(self.file).parent / name

    @classmethod
    def from_table(cls, table: dict[str, Any]) -> Room:
        table = with_panels_written_out(table)
        screens, cylinders = _each_named(table, "screens", Screen), _each_named(table, "cylinders", Cylinder)
        for name, cylinder in cylinders.items():
            if name in screens:
                raise ValueError(f"{name!r} is both a screen and a cylinder")
            screens |= {facet: cylinder.part(tile) for facet, tile in cylinder.facets(name).items()}
        if cylinders and isinstance(table.get("screens", {}), dict):
            table = table | {"screens": screens}
        if isinstance(sensor := table.get("sensor"), dict) and (missing := {"position", "hpr"} - set(sensor)):
            raise ValueError(f"[sensor] lacks {' and '.join(sorted(missing))}")
        return msgspec.convert(table, cls)

    @classmethod
    def load(cls, name: str | Path) -> Room:
        """A preset by name, or a TOML file."""
        path, table = read_table(name)
        try:
            room = cls.from_table(table)
        except ValueError as error:
            raise RoomError(f"{path}: {error}") from error
        calibration = read_calibration(path := path.absolute(), room.sensor)
        sensor = calibration.sensor if calibration else room.sensor
        return msgspec.structs.replace(room, sensor=sensor, file=str(path), calibration=calibration)


def read_table(name: str | Path) -> tuple[Path, dict[str, Any]]:
    path = built_in("rooms").get(name, Path(name)) if isinstance(name, str) else name
    if not path.is_file():
        raise RoomError(f"there is no room file {str(name)!r}; the presets are {', '.join(built_in('rooms'))}")
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"a room file may be {LARGEST_FILE // 2**20} MB at most")
        return path, tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise RoomError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (OSError, ValueError, RecursionError) as error:
        raise RoomError(f"{path}: {error}") from error


def check_eye_distance(metres: float) -> None:
    if not 0 <= metres <= WIDEST_EYES:
        raise RoomError(f"eye_distance is {metres}, and must be 0 to {WIDEST_EYES} metres; 0.063 is usual")


def _each_named[Kind](table: dict[str, Any], key: str, kind: type[Kind]) -> dict[str, Kind]:
    """msgspec's errors leave out the keys of a table."""
    members, converted = table.get(key), {}
    for name, member in members.items() if isinstance(members, dict) else ():
        try:
            converted[name] = msgspec.convert(member, kind)
        except ValueError as error:
            raise ValueError(f"{key}.{name}: {error}") from error
    return converted
