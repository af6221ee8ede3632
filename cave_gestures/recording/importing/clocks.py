"""Turns the times in a file into seconds."""

import re
from collections.abc import Sequence

import numpy as np
from dateutil import parser

from ...errors import RecordingError
from ...geometry import Array
from ..checks import check_rate
from .cells import NO_VALUE, Row
from .options import SECONDS, size_of

USUAL_RATES = (10, 250)  # frames a second; a unit is concluded only if it alone gives one of these
DAY = 86400


def is_clock(cell: str) -> bool:
    return ":" in cell


def clock_seconds(rows: Sequence[Row], index: int) -> Array:
    """Times of day, as seconds from the first midnight. Their dates are not needed, and may be written any way."""
    known: dict[str, float] = {}
    for row in rows:
        if (cell := row.text(index)) not in known:
            known[cell] = np.nan if cell.lower() in NO_VALUE else _time_of_day(cell, row)
    seconds = np.array([known[row.text(index)] for row in rows])
    return np.asarray(seconds + DAY * np.cumsum(np.diff(seconds, prepend=0) < -0.9 * DAY))


def _time_of_day(cell: str, row: Row) -> float:
    # Programs often put a colon before the milliseconds, and spreadsheets leave out the hour.
    text = re.sub(r"^(?=\d+:\d+[.,]\d+$)", "0:", re.sub(r"(\d:\d\d:\d\d):(\d{3,})", r"\1.\2", cell[:60]))
    try:
        time = parser.parse(text, ignoretz=True)
    except (ValueError, ArithmeticError) as error:
        raise RecordingError(f"line {row.line}: {cell[:40]!r} is not a time") from error
    return 3600 * time.hour + 60 * time.minute + time.second + time.microsecond / 1e6


def in_seconds(times: Array, unit: str | None, notes: list[str]) -> Array:
    """`times` rise. With no `unit`, it is found from how far apart they are."""
    why, step = "", float(np.median(np.diff(times))) if len(times) > 1 else 0.1
    if unit is None and step >= 1:
        fitting = [
            name
            for name in ("ms", "us", "ticks", "ns")
            if USUAL_RATES[0] <= 1 / (step * SECONDS[name]) <= USUAL_RATES[1]
        ]
        if len(fitting) != 1:
            raise RecordingError(
                f"its times are {step:g} apart, in a unit that it does not give; give --time-units ms, us, ticks "
                "(100 ns) or ns or, if they count frames, --fps"
            )
        unit, why = fitting[0], ", by the frame rate"
    seconds = times * size_of(unit or "s", SECONDS)
    check_rate(seconds, "give the right unit, as in --time-units ms")
    if size_of(unit or "s", SECONDS) != 1:
        notes.append(f"times: {'ticks of 100 ns' if unit == 'ticks' else unit}{why}")
    return seconds
