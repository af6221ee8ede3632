"""Reads a hand's path, or several joints, from a CSV file as people save and type it."""

import csv
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import numpy as np

from ..errors import RecordingError
from ..frames import JOINTS
from ..geometry import Array, named_axes
from .recording import Recording

LARGEST_FILE = 256 * 2**20
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
SECONDS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6}
TIME_NAMES = {"t", "time", "times", "timestamp", "seconds"}
NO_VALUE = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}
SLOWEST_RATE, WIDEST_REACH = 4, 15.0  # frames a second and metres; beyond them, the units must be wrong

Row = tuple[int, list[str]]  # a line's number and its cells


@dataclass(frozen=True)
class TableOptions:
    """What the file does not say. `axes` names its columns that point right, forward and up, as in "x,-z,y"."""

    columns: str | None = None
    units: str | None = None
    time_units: str | None = None
    fps: float | None = None
    axes: str = "x,y,z"


@dataclass(frozen=True)
class _Column:
    joint: str | None  # None for the time
    axis: int
    unit: str | None


def read_table(path: Path, options: TableOptions) -> Recording:
    if path.stat().st_size > LARGEST_FILE:
        raise RecordingError(f"a CSV file may be {LARGEST_FILE // 2**20} MB at most")
    header, rows = _split_off_header(_rows(path.read_text(encoding="utf-8-sig")))
    columns = _columns(options.columns.split(",") if options.columns else header or _guess_header(rows), rows)
    values = {column: np.array([_cell(row, index) for row in rows]) for index, column in columns.items()}
    return Recording.from_joints(_times(values, rows, options), _joints(values, options))


def _rows(text: str) -> list[Row]:
    lines = [(n, line.strip(" ")) for n, line in enumerate(text.splitlines(), 1)]
    filled = [line for _, line in lines if line.strip()]
    separator = next((mark for mark in "\t;|" if sum(mark in line for line in filled) > len(filled) / 2), None)
    if separator is None:  # "1,5 2,5 3,5" has decimal commas, and "1, 5, 2" has not
        separator = (
            "," if sum("," in line and not re.search(r"\d +-?\d", line) for line in filled) > len(filled) / 2 else " "
        )
    rows = [(n, next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])) for n, line in lines]
    return [(n, [cell.strip() for cell in cells]) for n, cells in rows if any(cell.strip() for cell in cells)]


def _is_remark(cells: list[str]) -> bool:
    return cells[0].startswith("#") and sum(_number(cell) is not None for cell in cells) < 3


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None


def _split_off_header(rows: list[Row]) -> tuple[list[str] | None, list[Row]]:
    """Whatever stands above the header is a title."""
    for index, (_, cells) in enumerate(rows):
        if sum(column is not None and column.joint is not None for column in map(_column, cells)) >= 2:
            body = [row for row in rows[index + 1 :] if row[1] != cells and not _is_remark(row[1])]
            if body and all(unit.strip("()[]").lower() in {"", *METRES, *SECONDS} for unit in body[0][1]):
                cells = [f"{name} {unit}" for name, unit in zip_longest(cells, body.pop(0)[1], fillvalue="")]
            if not body:
                break
            only_a_mark = cells[0] == "#" and all(len(row) < len(cells) for _, row in body)  # as NumPy writes it
            return cells[1:] if only_a_mark else cells, body
        if sum(_number(cell) is not None for cell in cells) >= 3:
            above = rows[index - 1][1] if index else []
            return above if len(above) == len(cells) else None, [row for row in rows[index:] if not _is_remark(row[1])]
    raise RecordingError("it has no rows of positions")


def _guess_header(rows: list[Row]) -> list[str]:
    """Three columns are a path. With four, the time is the one at either end that only ever rises."""
    width = Counter(len(cells) - (cells[-1] == "") for _, cells in rows).most_common(1)[0][0]
    if width == 3:
        return ["x", "y", "z"]
    rising = [index for index in (0, 3) if width == 4 and (np.diff([_cell(row, index) for row in rows]) > 0).all()]
    if len(rising) != 1:
        raise RecordingError(f"it has {width} columns and no header; name them, as in --columns time,x,y,z")
    return ["time", "x", "y", "z"] if rising == [0] else ["x", "y", "z", "time"]


def _column(name: str) -> _Column | None:
    """Understands right_hand_x, "Right hand X (mm)" and HandRight.X alike."""
    words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    unit = words.pop() if len(words) > 1 and words[-1] in METRES | SECONDS else None
    if "".join(words) in TIME_NAMES:
        return _Column(None, 0, unit)
    letters = "".join(word for word in words if word not in ("pos", "position"))
    for axis, rest in ((letters[-1:], letters[:-1]), (letters[:1], letters[1:])):
        for joint in JOINTS if axis in ("x", "y", "z") else ():
            parts = joint.split("_")
            if rest in ("".join(parts), "".join(reversed(parts))) or (
                joint == "right_hand" and rest in ("", "hand", "palm")
            ):
                return _Column(joint, "xyz".index(axis), unit)
    return None


def _columns(header: list[str], rows: list[Row]) -> dict[int, _Column]:
    columns = {index: column for index, name in enumerate(header) if (column := _column(name))}
    counts = Counter((column.joint, column.axis) for column in columns.values())
    if not (joints := {joint for joint, _ in counts if joint}):
        raise RecordingError(f"no column of {header[:8]} is a position; name them x, y, z or like right_hand_x")
    for (joint, axis), count in counts.items():
        if count > 1:
            raise RecordingError(f"{count} columns give {f'{joint} ' + 'xyz'[axis] if joint else 'the time'}")
    for joint, axis in ((joint, axis) for joint in sorted(joints) for axis in range(3) if (joint, axis) not in counts):
        raise RecordingError(f"there is no column for {joint} {'xyz'[axis]}")
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise RecordingError(f"line {line} has {len(cells)} cells for {len(header)} columns")
    return columns


def _cell(row: Row, index: int) -> float:
    line, cells = row
    if index >= len(cells) or cells[index].lower() in NO_VALUE:
        return math.nan
    if (value := _number(cells[index])) is None or math.isinf(value):
        raise RecordingError(f"line {line}, column {index + 1}: {cells[index][:40]!r} is not a number")
    return value


def _factor(unit: str, known: dict[str, float]) -> float:
    if unit.lower() not in known:
        raise RecordingError(f"the unit {unit!r} is not one of {', '.join(known)}")
    return known[unit.lower()]


def _times(values: dict[_Column, Array], rows: list[Row], options: TableOptions) -> Array:
    if options.fps:
        return np.arange(len(rows)) / options.fps
    if (column := next((column for column in values if column.joint is None), None)) is None:
        raise RecordingError("it has no time column; give the frame rate with --fps")
    times = values[column] * _factor(options.time_units or column.unit or "s", SECONDS)
    if len(bad := np.flatnonzero(np.isnan(times) | (np.diff(times, prepend=times[0]) < 0))):
        raise RecordingError(f"line {rows[bad[0]][0]}: the time is missing, or earlier than on the line before")
    if len(times) > 1 and not 0 < (step := np.median(np.diff(times))) <= 1 / SLOWEST_RATE:
        raise RecordingError(f"its frames are {step:g} seconds apart; give --time-units ms, or --fps")
    return np.asarray(times - times[0])


def _joints(values: dict[_Column, Array], options: TableOptions) -> dict[str, Array]:
    joints: dict[str, Array] = {}
    for column, cells in values.items():
        if column.joint:
            path = joints.setdefault(column.joint, np.empty((len(cells), 3)))
            path[:, column.axis] = cells * _factor(options.units or column.unit or "m", METRES)
    for name, path in joints.items():
        if np.isnan(path).any(axis=1).all() and np.isfinite(path).any():
            raise RecordingError(f"no row has all of x, y and z for {name}")
    if all(np.isnan(path).all() for path in joints.values()):
        raise RecordingError("no row has a position")
    if (farthest := max(np.abs(np.nan_to_num(path)).max() for path in joints.values())) > WIDEST_REACH:
        raise RecordingError(f"a position is {farthest:g} metres from the origin; give --units mm or --units cm")
    return {name: path @ named_axes(options.axes).T for name, path in joints.items()}
