"""Reads a recording's marked performances: from a table beside it, or else from the recording itself."""

import math
from pathlib import Path

from ...errors import CaveError
from ...library.names import gesture_name
from ...recording import Recording
from ...recording.importing.cells import Row, read_rows
from ...recording.storage import Mark
from ..dataset import EvaluationError

MOST_MARKS = 100_000
HEADINGS = ({"start", "begin", "from"}, {"end", "stop", "to"}, {"name", "gesture", "label"})


def _columns(row: Row) -> list[int] | None:
    words = [cell.lower().replace("_", " ").replace("(", " ").split()[:1] for cell in row.cells]
    found = [next((n for n, word in enumerate(words) if set(word) & names), None) for names in HEADINGS]
    return None if None in found else [n or 0 for n in found]


def _from_table(file: Path) -> list[Mark]:
    rows = read_rows(file)
    headed = next(((n + 1, columns) for n, row in enumerate(rows) if (columns := _columns(row))), None)
    if headed is None and not (rows and rows[0].numbers == 2):
        raise EvaluationError(f"it needs the columns start, end and name; or put the marks in {file.stem}.marks.csv")
    first, (start, end, name) = headed or (0, [0, 1, 2])
    marks = []
    for row in rows[first:]:
        if not 0 <= row.value(start) < row.value(end) or not row.text(name):
            raise EvaluationError(f"line {row.line} needs a start, a later end, both in seconds, and a name")
        marks.append(Mark(row.value(start), row.value(end), row.text(name)))
    return marks


def read_marks(file: Path, recording: Recording) -> list[Mark]:
    """They are in order, and each name is as a library would have it. There may be none."""
    beside = {each.name.lower(): each for each in file.parent.iterdir()}
    # The plain name may be taken by the table of joints that the recording was imported from.
    table = beside.get(f"{file.stem.lower()}.marks.csv") or beside.get(f"{file.stem.lower()}.csv")
    try:
        marks = _from_table(table) if table else recording.header.marks
        if len(marks) > MOST_MARKS or not all(0 <= each.start < each.end < math.inf for each in marks):
            raise EvaluationError(f"there may be {MOST_MARKS} marks at most, each ending after it starts")
        return sorted(
            (Mark(each.start, each.end, gesture_name(each.name)) for each in marks), key=lambda each: each.start
        )
    except (CaveError, OSError) as error:
        raise EvaluationError(f"cannot read the marks in {table or file}: {error}") from error
