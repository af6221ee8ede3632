"""Cuts a text file into rows and cells, however it was saved."""

import csv
import math
import re
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from ...errors import RecordingError

LARGEST_FILE, MOST_LINES = 64 * 2**20, 500_000
NO_VALUE = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-"}
LARGEST_NUMBER = 1e30  # past any clock; sums of such numbers stay finite
PARTS = "\x1f"  # stands between the numbers of a vector that fills one cell, as Unity's (0.1, 1.6, 0.2) does
_GROUPED = re.compile(r"-?\d{1,3}([,.'\s])\d{3}(?:\1\d{3}){0,4}(?!\1)[.,]\d+")  # as in 1,650.25
_VECTOR = re.compile(r"[(\[<] *((?:[-+\d.eE]{1,30}, *){2,3}[-+\d.eE]{1,30}) *[)\]>]")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def text(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def value(self, index: int, part: int | None = None) -> float:
        """Returns a cell's number, or NaN if it is empty."""
        if (text := self.text(index)).lower() in NO_VALUE:
            return math.nan
        value = number(text if part is None else (text + 2 * PARTS).split(PARTS)[part])
        if value is None or abs(value) > LARGEST_NUMBER:
            raise RecordingError(f"line {self.line}, column {index + 1}: {text[:40]!r} is not a number")
        return value

    @property
    def numbers(self) -> int:
        return sum(3 if PARTS in cell else number(cell) is not None for cell in self.cells)


def number(cell: str) -> float | None:
    try:
        return float((cell := cell.replace("\N{MINUS SIGN}", "-")).replace(",", "."))
    except ValueError:
        grouped = _GROUPED.fullmatch(cell)
        return float(cell.replace(grouped[1], "").replace(",", ".")) if grouped else None


def read_lines(path: Path) -> list[str]:
    if path.stat().st_size > LARGEST_FILE:
        raise RecordingError(f"a text file may be {LARGEST_FILE // 2**20} MB at most")
    text = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=2).best()
    if text is None:
        raise RecordingError("it is not text; save it as CSV")
    if len(lines := re.split(r"\r\n?|\n", str(text).rstrip("\x1a"), maxsplit=MOST_LINES + 1)) > MOST_LINES + 1:
        raise RecordingError(f"a text file may have {MOST_LINES} lines at most")
    return lines


def read_rows(path: Path) -> list[Row]:
    """Reads the rows of a file that are not empty."""
    lines = [_VECTOR.sub(lambda found: re.sub(", *", PARTS, found[1]), line) for line in read_lines(path)]
    filled = [line for line in lines if line.strip()]
    separator = next((mark for mark in "\t;|" if sum(mark in line for line in filled) > len(filled) / 2), None)
    if separator is None:  # "1,5 2,5 3,5" has decimal commas, and "1, 5, 2" has not
        listed = sum("," in line and not re.search(r",\d+ +-?\d", line) for line in filled)
        separator = "," if listed > len(filled) / 2 else " "
    rows = []
    for line, text in enumerate(lines, 1):
        try:
            cells = next(csv.reader([text.strip(" ")], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise RecordingError(f"line {line}: {error}") from error
        if any(cells := [cell.strip() for cell in cells]):
            rows.append(Row(line, cells))
    return rows
