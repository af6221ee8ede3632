"""Reads a hand's path, or several joints, from a CSV file as people save and type it."""

import csv
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np

from ..errors import RecordingError
from ..frames import JOINTS
from ..geometry import Array, named_axes
from .checks import check_rate
from .recording import Recording

LARGEST_FILE, MOST_LINES = 64 * 2**20, 500_000
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
SECONDS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6}
TIME_NAMES = {"t", "time", "times", "timestamp", "seconds"}
NO_VALUE = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}
WIDEST_REACH = 15.0  # metres; beyond it, the units must be wrong
LARGEST_NUMBER = 1e30  # past any clock; sums of such numbers stay finite
THOUSANDS = re.compile(r"\D?[1-9]\d{0,2}[.,]\d{3}")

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
    header, rows = _split_off_header(_rows(_lines(path)))
    columns = _columns(options.columns.split(",") if options.columns else header or _guess_header(rows), rows)
    values = {column: np.array([_cell(row, index) for row in rows]) for index, column in columns.items()}
    in_small_units = [n for n, each in columns.items() if each.joint and _metres(each, options) < 1]
    _refuse_thousands(rows, in_small_units)
    return Recording.from_joints(_times(values, rows, options), _joints(values, options))


def _lines(path: Path) -> list[str]:
    if path.stat().st_size > LARGEST_FILE:
        raise RecordingError(f"a CSV file may be {LARGEST_FILE // 2**20} MB at most")
    try:
        lines = path.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n", MOST_LINES)
    except UnicodeDecodeError as error:
        raise RecordingError("it is not UTF-8 text; save it as UTF-8") from error
    if len(lines) > MOST_LINES:
        raise RecordingError(f"a CSV file may have {MOST_LINES} lines at most")
    return lines


def _rows(lines: list[str]) -> list[Row]:
    filled = [line for line in lines if line.strip()]
    separator = next((mark for mark in "\t;|" if sum(mark in line for line in filled) > len(filled) / 2), None)
    if separator is None:  # "1,5 2,5 3,5" has decimal commas, and "1, 5, 2" has not
        separator = (
            "," if sum("," in line and not re.search(r"\d +-?\d", line) for line in filled) > len(filled) / 2 else " "
        )
    rows = []
    for number, line in enumerate(lines, 1):
        try:
            cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise RecordingError(f"line {number}: {error}") from error
        if any(cells := [cell.strip() for cell in cells]):
            rows.append((number, cells))
    return rows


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
            if body and all(unit.strip("()[]").lower() in {"", "-", *METRES, *SECONDS} for unit in body[0][1]):
                cells = [_with_unit(*pair) for pair in zip_longest(cells, body.pop(0)[1], fillvalue="")]
            if not body:
                break
            only_a_mark = cells[0] == "#" and all(len(row) < len(cells) for _, row in body)  # as NumPy writes it
            return cells[1:] if only_a_mark else cells, body
        if sum(_number(cell) is not None for cell in cells) >= 3:
            above = rows[index - 1][1] if index else []
            names_columns = len(above) == len(cells) and any(above[1:])  # a spreadsheet pads a title with empty cells
            return above if names_columns else None, [row for row in rows[index:] if not _is_remark(row[1])]
    raise RecordingError("it has no rows of positions")


def _with_unit(name: str, unit: str) -> str:
    return name if (column := _column(name)) and column.unit == unit.strip("()[]").lower() else f"{name} {unit}"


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
    if (value := _number(cells[index])) is None or abs(value) > LARGEST_NUMBER:
        raise RecordingError(f"line {line}, column {index + 1}: {cells[index][:40]!r} is not a number")
    return value


def _refuse_thousands(rows: list[Row], indices: list[int]) -> None:
    """1,200 mm may be a metre or a millimetre. Only a cell like 0,25 shows that a mark is the decimal one."""
    for mark in ",.":
        marked = ((line, cells[n]) for line, cells in rows for n in indices if n < len(cells) and mark in cells[n])
        if (first := next(marked, None)) and all(THOUSANDS.fullmatch(cell) for _, cell in chain([first], marked)):
            raise RecordingError(
                f"line {first[0]}: {first[1]!r} may be thousands or a fraction; save it with no mark between thousands"
            )


def _metres(column: _Column, options: TableOptions) -> float:
    return _factor(options.units or column.unit or "m", METRES)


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
    if len(bad := np.flatnonzero(~(np.diff(times, prepend=-math.inf) > 0))):
        raise RecordingError(
            f"line {rows[bad[0]][0]}: the time is missing, repeated or backward; correct it, or give --fps"
        )
    check_rate(times, "give the right unit, as in --time-units ms, or --fps")
    return np.asarray(times - times[0])


def _joints(values: dict[_Column, Array], options: TableOptions) -> dict[str, Array]:
    joints: dict[str, Array] = {}
    for column, cells in values.items():
        if column.joint:
            path = joints.setdefault(column.joint, np.empty((len(cells), 3)))
            path[:, column.axis] = cells * _metres(column, options)
    for name, path in joints.items():
        if np.isnan(path).any(axis=1).all() and np.isfinite(path).any():
            raise RecordingError(f"no row has all of x, y and z for {name}")
    if all(np.isnan(path).all() for path in joints.values()):
        raise RecordingError("no row has a position")
    if (farthest := max(np.abs(np.nan_to_num(path)).max() for path in joints.values())) > WIDEST_REACH:
        raise RecordingError(f"a position is {farthest:g} metres from the origin; give --units mm or --units cm")
    return {name: path @ named_axes(options.axes).T for name, path in joints.items()}
