"""Finds a table's header, of one row or several, and says what each column holds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from typing import Literal, NamedTuple

from ...errors import RecordingError
from .cells import PARTS, Row, number
from .motion import BARE
from .names import OTHER_QUANTITY, is_blank, is_hand, name_of, words_of
from .options import METRES, SECONDS

Role = Literal["position", "time", "frame", "body", "joint"]
ROLES: dict[Role, str] = {
    "time": r"t|ts|ticks|seconds|date ?time|clock|(\w+ )*(times?|time ?stamps?|elapsed)( since \w+)?",
    "frame": r"frames?( ?(id|idx|index|no|nr|num|number|count))?",
    "body": r"(body|person|skeleton|tracking|subject|user|player|actor)( tracking)?( ?(id|idx|index|no|number|name))?",
    "joint": r"(joint|landmark|keypoint|marker|bone|node|device|hand|side|part)( ?(id|idx|index|no|number|name|type))?",
}
SECTIONS = {"trajectories", "objects", "segments", "joints", "devices", "model outputs", "events"}  # of a Vicon export
RATE_KEYS = {"export frame rate", "frequency", "frame rate", "framerate", "fps", "data rate"}
MOST_TITLE_ROWS, STACKED_ROWS, WIDEST_GROUP, MOST_COLUMNS = 200, 6, 7, 20_000


class Column(NamedTuple):
    """A position has a `label` and an `axis`. With a `part`, it is one of the numbers in a cell."""

    index: int  # type: ignore[assignment]
    role: Role
    label: str = ""
    axis: int = 0
    unit: str | None = None
    part: int | None = None


@dataclass
class Table:
    """`units`, `rate` and `axes` are what its title rows or its format say."""

    names: list[str]
    rows: list[Row]
    above: list[Row] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    units: str | None = None
    rate: float | None = None
    axes: str | None = None


def _phrase(cell: str) -> str:
    return " ".join(words_of(cell))


def _unit_in(cell: str) -> str | None:
    return unit if (unit := cell.strip("()[] ").lower()) in METRES or unit in SECONDS else None


@lru_cache(4096)
def _column(name: str) -> Column | None:
    """Understands right_hand_x, "Right hand X (mm)", HandRight.X, X_RIGHT_WRIST, x16 and TX alike."""
    owner, colon, own = name.lstrip("# ").rpartition(":")
    if owner and len(words_of(own)) == 1 and own.strip().lower() in "xyz":  # as in Head:X
        owner, colon, own = "", "", f"{owner} {own}"
    words = words_of(own)
    unit = words.pop() if len(words) > 1 and _unit_in(words[-1]) and words[-1] != "in" else None
    words = words[: -1 if unit and words[-1] == "in" else None]
    for role, pattern in ROLES.items():
        if re.fullmatch(pattern, " ".join(words)):
            return Column(0, role, unit=unit or ("ticks" if words == ["ticks"] else None))
    splits = [(word, [*words[:n], *words[n + 1 :]]) for n, word in enumerate(words) if word in ("x", "y", "z")]
    glued = [(word[-1], [*words[:-1], word[:-1]]) for word in words[-1:]]
    glued += [(word[0], [word[1:], *words[1:]]) for word in words[:1]]
    for axis, rest in splits[-1:] or glued:
        label = owner + colon + "_".join(word for word in rest if word not in ("t", "p", ""))
        if axis in ("x", "y", "z") and (splits or is_blank(label) or name_of(label)):
            return Column(0, "position", "" if is_blank(label) else label, "xyz".index(axis), unit)
    return None


def _is_remark(row: Row) -> bool:
    return row.cells[0].startswith("#") and row.numbers < 3


def _title_of(row: Row) -> str:
    return "" if any(row.cells[1:]) else row.cells[0].lower()


def _names_positions(row: Row, below: list[Row]) -> bool:
    if len(row.cells) > MOST_COLUMNS:
        raise RecordingError(f"line {row.line} has more than {MOST_COLUMNS} cells")
    if any(PARTS in cell for each in below for cell in each.cells) and not row.numbers and len(row.cells) > 1:
        return any(map(name_of, row.cells)) or any(is_blank(cell) and cell for cell in row.cells)
    return sum(bool(column and column.role == "position") for column in map(_column, row.cells)) >= 2


def _headed(rows: list[Row]) -> Iterator[Table]:
    """A table for each row that names positions. A file with sections may have several."""
    starts = [n for n, row in enumerate(rows) if _title_of(row) in SECTIONS] or [0]
    for start, end in pairwise([*starts, len(rows)]):
        for n in range(start, min(start + MOST_TITLE_ROWS, end)):
            if _names_positions(rows[n], rows[n + 1 : n + 2]):
                body = [row for row in rows[n + 1 : end] if row.cells != rows[n].cells and not _is_remark(row)]
                only_a_mark = rows[n].cells[0] == "#" and all(len(row.cells) < len(rows[n].cells) for row in body)
                yield Table(rows[n].cells[only_a_mark:], body, rows[start:n])  # as NumPy writes a header
                break


def _unheaded(rows: list[Row]) -> Table:
    """Its names, if it has any, are of no known kind. Qualisys lists its markers among the title rows."""
    first = next((n for n, row in enumerate(rows) if row.numbers >= 3 and not _is_remark(row)), len(rows))
    above, body = rows[:first], [row for row in rows[first:] if not _is_remark(row)]
    if not body:
        raise RecordingError("it has no rows of positions")
    width = Counter(len(row.cells) - (row.cells[-1] == "") for row in body).most_common(1)[0][0]
    for markers in (list(filter(None, row.cells[1:])) for row in above if _phrase(row.cells[0]) == "marker names"):
        names = [f"{marker} {axis}" for marker in markers for axis in "xyz"]
        return Table(["frame", "time"] * (width >= len(names) + 2) + names, body, above)
    for n in range(len(above) - 1, max(len(above) - 3, -1), -1):  # a row of units may lie between
        cells = above[n].cells
        if width <= len(cells) <= width + 1 and any(cells[1:]) and not _gives_units(above[n]):
            return Table(cells, above[n + 1 :] + body, above[:n])
    return Table([""] * width, body, above)


def _guessed_names(table: Table) -> list[str]:
    """Three columns are a path and more are numbered joints. One more, at either end, is the time if it only rises."""
    width = len(table.names)
    ends = (0, width - 1) if width % 3 == 1 else ()
    rising = [n for n in ends if all(a.value(n) < b.value(n) for a, b in pairwise(table.rows))]
    if len(rising) != width % 3 or 4 < width < 45:
        raise RecordingError(f"it has {width} columns and no header; name them, as in --columns time,x,y,z")
    names = [f"{n if width > 4 else ''} {axis}" for n in range(width // 3) for axis in "xyz"]
    return ["time"] * (rising == [0]) + names + ["time"] * (rising == [width - 1])


def _gives_units(row: Row) -> bool:
    return not row.numbers and any(_unit_in(cell) or cell == "-" for cell in row.cells)


def _labels_above(table: Table, index: int) -> Iterator[str]:
    """What the rows above the header say of one column, the nearest first. A label covers the empty cells after it."""
    first = next(n for n, name in enumerate(table.names) if name and not re.search("frame|time", name.lower()))
    for row in islice(reversed(table.above), STACKED_ROWS):
        keys = set(map(_phrase, row.cells[: max(first, 1)]))
        if not keys & {"id", "parent", "type", "format version", "marker names", "trajectory types"}:
            cells = (row.text(n) for n in range(index, max(index - WIDEST_GROUP, first - 1), -1))
            if label := next(filter(None, cells), ""):
                yield label


def _stacked(table: Table, column: Column) -> Column | None:
    """A column called X takes its name, and its kind, from the rows above it."""
    labels = list(_labels_above(table, column.index))
    kinds = (label for label in labels if is_blank(label) or OTHER_QUANTITY.fullmatch(_phrase(label)))
    if not is_blank(next(kinds, "")):
        return None
    named = (label for label in labels if name_of(label))
    unknown = (f"{label} " for label in labels if not (is_blank(label) or _unit_in(label)))
    label = next(named, None) or column.label or next(unknown, "")
    return column._replace(label=label, unit=column.unit or next(filter(None, map(_unit_in, labels[:1])), None))


def _columns(table: Table, units: Row, renamed: bool) -> Iterator[Column]:
    named = ""
    for index, name in enumerate(table.names):
        name = name or ("" if renamed else next((row.text(index) for row in table.above[-1:]), ""))
        unit, vectors = _unit_in(units.text(index)), (row.text(index) for row in table.rows[:200])
        if name and any(cell.count(PARTS) == 2 for cell in vectors):
            yield from (Column(index, "position", "" if is_blank(name) else name, n, unit, n) for n in range(3))
        elif (column := _column(name)) and not OTHER_QUANTITY.search(units.text(index).lower()):
            column = column._replace(index=index, unit=column.unit or unit)
            if column.role != "position":
                yield column
                continue
            named = column.label if column.label or column.axis == 0 else named  # as in "Head X", "Y", "Z"
            column = column._replace(label=named)
            if (named and not named.isdecimal()) or renamed or not table.above:
                yield column
            elif stacked := _stacked(table, column):
                yield stacked


def _read_titles(table: Table) -> None:
    """What Motive, Vicon, Qualisys and TRC files say above their headers."""
    for row, below in pairwise([*table.above, Row(0, [])]):
        if _title_of(row) in SECTIONS:
            table.rate, table.axes = number(below.text(0)), "x,y,z"
        for index, key in enumerate(map(_phrase, row.cells[:60])):
            beside, under = row.text(index + 1), below.text(index)
            if key in RATE_KEYS:
                table.rate = number(beside) or number(under) or table.rate
            elif key in ("length units", "units", "unit"):
                table.units = next((cell for cell in (beside, under) if cell.lower() in METRES), table.units)
            elif key == "no of markers":
                table.units, table.axes = "mm", "x,y,z"
            elif key == "format version":
                table.axes = "x,-z,y"
            elif key == "coordinate space" and beside.lower() == "local":
                raise RecordingError("each bone is given from its parent; export it from Motive in global coordinates")


def _described(table: Table, columns: str | None) -> Table:
    beneath = list(
        takewhile(lambda row: not row.numbers and (_gives_units(row) or not any(row.cells[1:])), table.rows[:3])
    )
    table.rows = table.rows[len(beneath) :]
    if not table.rows:
        raise RecordingError("it has no rows of positions")
    if columns:
        names = [name.strip() for name in columns.split(",")]
        table.names = names + [""] * (len(table.names) - len(names)) * any(table.names)
    elif not any(table.names):
        table.names = _guessed_names(table)
    _read_titles(table)
    found = list(_columns(table, next(filter(_gives_units, beneath), Row(0, [])), renamed=bool(columns)))
    # One position under a title, or under a name of no known kind, is a path.
    labels = {column.label for column in found if column.role == "position"}
    lone = len(labels) == 1 and next(iter(labels)).endswith(" ")
    table.columns = [
        column._replace(label=BARE) if column.role == "position" and (lone or not column.label) else column
        for column in found
    ]
    return table


def find_table(rows: list[Row], columns: str | None) -> Table:
    """Of several, the first that has a hand. `columns` replaces its names."""
    tables = [_described(table, columns) for table in _headed(rows) if table.rows]
    handed = (table for table in tables if any(is_hand(name_of(column.label)) for column in table.columns))
    return next(handed, None) or (tables[-1] if tables else _described(_unheaded(rows), columns))
