"""What the user can say about a file, and what an import gives back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import RecordingError
from ..recording import Recording


@dataclass(frozen=True)
class ImportOptions:
    """Each overrides the file. `axes` names the file's axes that point right, forward and up, as in "x,-z,y"."""

    columns: str | None = None
    units: str | None = None
    time_units: str | None = None
    fps: float | None = None
    axes: str | None = None
    body: str | None = None
    video_size: tuple[int, int] | None = None
    intrinsics: Sequence[float] | None = None
    mirrored: bool | None = None


class Imported(NamedTuple):
    """`notes` say what was found in the file, and what was concluded or assumed."""

    recording: Recording
    seconds: float
    notes: list[str]


def _spelt(units: Mapping[str, float]) -> dict[str, float]:
    return {name: size for names, size in units.items() for name in names.split()}


METRES = _spelt(
    {
        "m metre metres meter meters": 1.0,
        "cm centimetres centimeters": 0.01,
        "mm millimetres millimeters": 0.001,
        "in inch inches": 0.0254,
    }
)
SECONDS = _spelt(
    {
        "s sec secs second seconds": 1.0,
        "ms msec millis milliseconds": 1e-3,
        "us µs usec micros microseconds": 1e-6,
        "ticks": 1e-7,
        "ns nsec nanos nanoseconds": 1e-9,
    }
)


def size_of(unit: str, known: Mapping[str, float]) -> float:
    """A unit may be a multiple of a known one, as in 100ns or 0.2mm."""
    parts = re.fullmatch(r"(\d{0,9}\.?\d{1,9})? ?(\w+)", unit.strip().lower())
    if not parts or parts[2] not in known or not float(parts[1] or 1):
        names = dict(reversed([(size, name) for name, size in known.items()]))
        raise RecordingError(f"the unit {unit!r} is not one of {', '.join(reversed(names.values()))}")
    return float(parts[1] or 1) * known[parts[2]]
