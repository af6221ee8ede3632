"""Looks for the usual mistakes in a room file, also in one that cannot be loaded, and names the key behind each."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ..errors import RoomError
from ..geometry import Point
from .check_screens import Corners, check_screens
from .check_windows import check_windows
from .coverage import check_sensor
from .cylinder import Cylinder
from .description import MOST_SCREENS, MOST_WINDOWS, Room, read_table
from .finding import Finding
from .mask import load_mask
from .panels import with_panels_written_out
from .screen import Screen
from .warp import load_warp
from .window import Window

BEYOND_ANY_UNIT = 1e7


@dataclass(frozen=True)
class Survey:
    """As much as could be read. `room` is None if the file cannot be loaded."""

    file: Path
    corners: dict[str, Corners]
    windows: dict[int, Window]
    eye: Point | None
    sensor: Point | None
    room: Room | None
    findings: list[Finding]


def _readable(value: Any, kind: Any) -> Any:
    with suppress(ValueError):
        return msgspec.convert(value, kind)


def _point(value: Any) -> Point | None:
    point: Point | None = _readable(value, Point)
    return point if point and (np.abs(point) < BEYOND_ANY_UNIT).all() else None


def _check_files(room: Room) -> Iterator[Finding]:
    for key, viewport in room.viewports.items():
        try:
            load_warp(room, viewport)
        except RoomError as error:
            yield Finding("error", f"{key}.warp", str(error))
        try:
            if viewport.mask:
                load_mask(room, viewport.mask)
        except RoomError as error:
            yield Finding("error", f"{key}.mask", str(error))


def survey(name: str | Path) -> Survey:
    file, table = read_table(name)
    with suppress(ValueError):  # loading it says why
        table = with_panels_written_out(table)
    written = list((_readable(table.get("screens"), dict[str, dict[str, Any]]) or {}).items())[:MOST_SCREENS]
    points = {screen: [_point(keys.get(corner)) for corner in Screen.__struct_fields__] for screen, keys in written}
    corners = {screen: Corners(*np.array(three)) for screen, three in points.items() if all(three)}
    listed = (_readable(table.get("windows"), list) or [])[:MOST_WINDOWS]
    windows = {number: window for number, each in enumerate(listed) if (window := _readable(each, Window))}
    eye = _point(table.get("eye", next(field.default for field in msgspec.structs.fields(Room) if field.name == "eye")))
    sensor = _point((_readable(table.get("sensor"), dict) or {}).get("position"))

    findings = list(check_screens(corners, eye, sensor))
    faulty = {screen for finding in findings if finding.level == "error" for screen in finding.screens}
    if windows and len(windows) == len(listed):
        sizes = {screen: at.size for screen, at in corners.items() if screen not in faulty}
        cylinders = _readable(table.get("cylinders"), dict[str, Cylinder]) or {}
        findings += check_windows(windows, sizes | {name: each.size for name, each in cylinders.items()})
    try:
        room = Room.load(file)
        corners |= {facet: Corners(*room.screens[facet].corners[[0, 1, 3]]) for facet in room.facets}
        findings += _check_files(room)
        if not room.desk and not any(finding.key.startswith(("sensor", "eye")) for finding in findings):
            findings += check_sensor(room)
    except RoomError as error:
        room, why = None, str(error).removeprefix(f"{file}: ")
        keys = [finding.key for finding in findings if finding.level == "error"]
        said = [f"screens.{screen}:" for screen in faulty] + [f"{key} is" for key in keys] + ["the eye is"] * bool(keys)
        if not why.startswith(tuple(said)):
            findings.append(Finding("error", "", why))
    findings.sort(key=lambda finding: ("error", "warning", "note").index(finding.level))
    return Survey(file, corners, windows, eye, sensor, room, findings)
