"""Reads paths and joints from a table, with a row for each time or for each joint and time."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from ...errors import RecordingError
from ...geometry import Array
from . import clocks
from .cells import Row, read_rows
from .headers import Column, Role, Table, find_table
from .motion import BARE, WIDEST_REACH, Motion, recording_of
from .names import NUMBERED, SIDES, name_of
from .options import METRES, SECONDS, Imported, ImportOptions, size_of

THOUSANDS = re.compile(r"\D?[1-9]\d{0,2}[.,]\d{3}")
MOST_NUMBERED = max(len(order.split()) for order in NUMBERED.values())
MOST_POSITIONS = 20_000_000
RARELY = 0.1  # the share of rows that may repeat the time of the row before, and be left out
ADVICE = (
    "say what each column is with --columns, as in --columns time,,head_x,head_y,head_z,right_hand_x,right_hand_y,"
    "right_hand_z, where an empty name skips a column, and joint and body name those that say whose position a row has"
)


def read_table(path: Path, options: ImportOptions) -> Imported:
    table = find_table(read_rows(path), options.columns)
    for row in (row for row in table.rows if any(row.cells[len(table.names) :])):
        raise RecordingError(f"line {row.line} has {len(row.cells)} cells for {len(table.names)} columns")
    triples = _triples(table)
    joints, bodies = _joint_of_each_row(table, triples), _cells(table, "body")
    units = options.units or next((each[0].unit for each in triples.values() if each[0].unit), table.units)
    values = {
        label: _positions(table.rows, columns, None if options.units else units) for label, columns in triples.items()
    }
    listed = joints or [*(column.label for column in table.columns if column.label.endswith(" ")), *table.names]
    motion = Motion(np.empty(0), {}, units, table.axes, listed, advice=ADVICE)
    if not values:
        return recording_of(motion, options)

    rows_of: dict[tuple[str, str], list[int]] = defaultdict(list)
    for n, whose in enumerate(zip(bodies or [""] * len(table.rows), joints or [""] * len(table.rows), strict=True)):
        if not joints or _is_wanted(whose[1]):
            rows_of[whose].append(n)
    for own in list(rows_of.values())[:3]:
        _refuse_interleaved(next(iter(values.values()))[own])
    motion.times, frames = _frames(table, list(rows_of.values()), joints, options, motion.notes)
    if len(motion.times) * len(rows_of) * len(values) > MOST_POSITIONS:
        raise RecordingError(
            f"it has more than {MOST_POSITIONS} positions, over its frames, bodies and joints; split it"
        )
    for (body, joint), own in rows_of.items():
        for label, positions in values.items():
            name = f"{body}:{(joint or label).rpartition(':')[2]}" if body else joint or label
            motion.points[name] = np.full((len(motion.times), 3), np.nan)
            motion.points[name][frames[own]] = positions[own]
    imported = recording_of(motion, options)
    if re.search("^units: [cm]m", "\n".join(imported.notes), re.MULTILINE):
        _refuse_thousands(table.rows, list(chain(*triples.values())), size_of(units or "mm", METRES))
    return imported


def _is_wanted(label: str) -> bool:
    name = name_of(label)
    return label == BARE or (name is not None and not (name.is_number and int(name.part) > MOST_NUMBERED))


def _triples(table: Table) -> dict[str, list[Column]]:
    """The x, y and z of each position that could be of use."""
    found: dict[str, list[Column]] = defaultdict(list)
    for column in table.columns:
        if column.role == "position" and _is_wanted(column.label):
            found[column.label].append(column)
    triples = {}
    for label, columns in found.items():
        shown, counts = "right_hand" if label == BARE else label, Counter(column.axis for column in columns)
        for axis in range(3):
            if not counts[axis]:
                raise RecordingError(f"there is no column for {shown} {'xyz'[axis]}; {ADVICE}")
            if counts[axis] > 1 and (label == BARE or not table.above):  # Motive gives a marker as solved and as seen
                raise RecordingError(f"{counts[axis]} columns give {shown} {'xyz'[axis]}; {ADVICE}")
        triples[label] = [next(column for column in columns if column.axis == axis) for axis in range(3)]
    return triples


def _positions(rows: Sequence[Row], columns: Sequence[Column], units: str | None) -> Array:
    """Returns (rows, 3) positions, converted to `units` where a column has a unit of its own."""
    values = np.array([[row.value(column.index, column.part) for column in columns] for row in rows])
    if np.isnan(values).any(axis=1).all() and np.isfinite(values).any():
        raise RecordingError(
            f"no row has all of x, y and z for {'right_hand' if columns[0].label == BARE else columns[0].label}"
        )
    sizes = [size_of(each.unit, METRES) / size_of(units, METRES) if each.unit and units else 1 for each in columns]
    return np.asarray(values * sizes)


def _with_role(table: Table, role: Role) -> list[Column]:
    return [column for column in table.columns if column.role == role]


def _cells(table: Table, role: Role) -> list[str]:
    return next(([row.text(column.index) for row in table.rows] for column in _with_role(table, role)), [])


def _joint_of_each_row(table: Table, triples: dict[str, list[Column]]) -> list[str]:
    """From a column that is headed as a joint's or that holds joints' names. Names are better than numbers."""
    if list(triples) != [BARE]:
        return []
    headed, used = {column.index for column in _with_role(table, "joint")}, {column.index for column in table.columns}
    best: tuple[int, list[str]] = 0, []
    for index in (index for index in range(len(table.names)) if index in headed or index not in used):
        cells = [row.text(index) for row in table.rows]
        distinct = set(cells[:2000])
        names = [
            name for cell in distinct if (name := name_of(cell)) and (index in headed or cell.lower() not in SIDES)
        ]
        repeats = 5 < len(distinct) <= len(cells[:2000]) / 2 and table.names[index].lower() in ("id", "index", "idx")
        merit = 3 if any(not name.is_number for name in names) else 2 if names and (index in headed or repeats) else 0
        merit = merit or int(index in headed and len(distinct) > 1)
        best = max(best, (merit, cells), key=lambda each: each[0])
    spellings = {name_of(cell): cell for cell in reversed(best[1])}
    return [spellings[name] if (name := name_of(cell)) else cell for cell in best[1]]


def _refuse_interleaved(path: Array) -> None:
    """Rows that jump about, and come back to the same places in turn, are of several joints or bodies."""

    def typical(steps: Array) -> float:
        return float(np.median(np.linalg.norm(steps, axis=1)))

    if len(path := path[np.isfinite(path).all(axis=1) & path.any(axis=1)][:3000]) < 12:
        return
    step = typical(np.diff(path, axis=0))
    returns = (typical(path[lag:] - path[:-lag]) < step / 3 for lag in range(2, min(len(path) // 2, 70) + 1))
    if 0.02 * typical(path) < step < typical(np.diff(path, 2, axis=0)) and any(returns):
        raise RecordingError(
            f"its rows are of several joints or bodies in turn, and no column says whose each is; {ADVICE}"
        )


def _stamps(table: Table) -> tuple[Array, str | None] | None:
    """Each row's time and its unit, from the column that tells most frames apart."""
    found = []
    for column in _with_role(table, "time"):
        try:
            if any(clocks.is_clock(row.text(column.index)) for row in table.rows[:20]):
                found.append((clocks.clock_seconds(table.rows, column.index), "s"))
            else:
                stamps = np.array([row.value(column.index) for row in table.rows])
                found.append((stamps, column.unit if column.unit in SECONDS else ""))
        except RecordingError:
            if len(_with_role(table, "time")) == 1:
                raise
    if not found:
        return None
    stamps, unit = max(found, key=lambda each: (np.diff(each[0]) > 0).sum())
    return stamps, unit or None


def _counted(table: Table, tracks: list[list[int]]) -> Array:
    """Each row's frame by the order of the rows alone: a new one begins where a joint or a body comes again."""
    track_of, frames, met = (
        {row: n for n, own in enumerate(tracks) for row in own},
        np.zeros(len(table.rows)),
        set[int](),
    )
    for row in sorted(track_of):
        if track_of[row] in met:
            frames[row], met = 1, set()
        met.add(track_of[row])
    return np.cumsum(frames)


def _frames(
    table: Table, tracks: list[list[int]], joints: list[str], options: ImportOptions, notes: list[str]
) -> tuple[Array, Array]:
    """The time of each frame, and the frame of each row. `tracks` are the rows of each body's joints."""
    numbers = None
    for column in _with_role(table, "frame")[:1]:
        numbers = np.array([row.value(column.index) for row in table.rows]) if _is_numeric(table, column) else None
    if numbers is not None and not (
        np.isfinite(numbers).all() and all((np.diff(numbers[own]) > 0).all() for own in tracks)
    ):
        numbers = None
    stamped = None if options.fps and (len(tracks) < 2 or numbers is not None) else _stamps(table)
    if stamped and not options.fps:
        _check_order(table, stamped[0], tracks, notes)
    keys = numbers
    if keys is None:
        shared = stamped and all((np.diff(stamped[0][own]) > 0).mean() > 0.5 for own in tracks if len(own) > 1)
        alone = joints and stamped and len(np.unique(stamped[0])) > 0.7 * len(table.rows)  # each has a time of its own
        keys = stamped[0] if stamped and shared and not alone else _counted(table, tracks)
    keys, firsts, frames = np.unique(keys, return_index=True, return_inverse=True)
    if stamped and not options.fps:
        stamps, again = np.unique(stamped[0][firsts], return_inverse=True)
        return clocks.in_seconds(stamps - stamps[0], options.time_units or stamped[1], notes), again[frames]
    if not (rate := options.fps or table.rate) or not 0 < rate <= 2000:
        raise RecordingError("it has no time column; give the frame rate with --fps")
    notes.append(f"times: {rate:g} frames a second, as {'given' if options.fps else 'the file says'}")
    step = np.median(np.diff(keys)) if options.fps and len(keys) > 1 else 1
    return (np.arange(len(keys)) if numbers is None else (keys - keys[0]) / step) / rate, frames


def _is_numeric(table: Table, column: Column) -> bool:
    return all(re.fullmatch(r"\d{1,15}([.,]0*)?", row.text(column.index)) for row in table.rows)


def _check_order(table: Table, stamps: Array, tracks: list[list[int]], notes: list[str]) -> None:
    for row in np.flatnonzero(np.isnan(stamps))[:1]:
        raise RecordingError(f"line {table.rows[row].line}: the time is missing")
    repeats = 0
    for own in tracks:
        steps = np.diff(stamps[own])
        for n in np.flatnonzero(steps < 0)[:1]:
            line = table.rows[own[n + 1]].line
            raise RecordingError(
                f"line {line}: the time runs backward; correct it or, if another take begins, split the file"
            )
        if len(same := np.flatnonzero(steps == 0)) > RARELY * len(own):
            line = table.rows[own[same[0] + 1]].line
            raise RecordingError(
                f"line {line}: the time is repeated; if rows are of several joints or bodies, name the column that "
                "says whose with --columns, as joint or body, and if each row is a frame of its own, give --fps"
            )
        repeats += len(same)
    notes += [f"left out: {repeats} rows whose time came again"] * bool(repeats)


def _refuse_thousands(rows: Sequence[Row], columns: Sequence[Column], metres: float) -> None:
    """1,200 mm may be a metre or a millimetre. A cell like 0,25 or 874,066 shows that a mark is the decimal one."""
    for mark in ",.":
        marked = ((row.line, cell) for row in rows for column in columns if mark in (cell := row.text(column.index)))

        def could_be_thousands(cell: str) -> bool:
            return bool(THOUSANDS.fullmatch(cell)) and metres * int(re.sub(r"\D", "", cell)) <= WIDEST_REACH

        if (first := next(marked, None)) and all(could_be_thousands(cell) for _, cell in chain([first], marked)):
            raise RecordingError(
                f"line {first[0]}: {first[1]!r} may be thousands or a fraction; save it with no mark between thousands"
            )
