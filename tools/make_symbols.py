"""Generate the symbols library from synthetic drawings: python -m tools.make_symbols"""

import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from scipy.ndimage import gaussian_filter1d

from cave_gestures import GestureLibrary, Recording
from cave_gestures.geometry import Array

RATE = 30
BODY = {"head": (0, 0, 1.64), "left_shoulder": (-0.175, 0, 1.38), "right_shoulder": (0.175, 0, 1.38)}
HOME, LEFT_HAND = np.array([0.17, 0.4, 1.42]), (-0.22, 0.06, 0.81)

_ARC = np.linspace(0.45, np.pi - 0.45, 13)
_OPENING = {
    "bracket": np.column_stack([-0.6 * np.sin(_ARC), 0.55 * np.cos(_ARC)]),
    "square-bracket": np.array([(0.2, 0.5), (-0.2, 0.5), (-0.2, -0.5), (0.2, -0.5)]),
    "angle": np.array([(0.4, 0.5), (-0.4, 0), (0.4, -0.5)]),
}
# Corners as the performer sees them, rightward and upward. Each is drawn from the top, or else from the left.
SYMBOLS: dict[str, Array] = {
    "horizontal-line": np.array([(-0.5, 0), (0.5, 0)]),
    "vertical-line": np.array([(0, 0.5), (0, -0.5)]),
    "slash": np.array([(0.45, 0.45), (-0.45, -0.45)]),
    "backslash": np.array([(-0.45, 0.45), (0.45, -0.45)]),
    "open-bracket": _OPENING["bracket"],
    "close-bracket": _OPENING["bracket"] * (-1, 1),
    "open-square-bracket": _OPENING["square-bracket"],
    "close-square-bracket": _OPENING["square-bracket"] * (-1, 1),
    "less-than": _OPENING["angle"],
    "greater-than": _OPENING["angle"] * (-1, 1),
    "caret": np.array([(-0.45, -0.45), (0, 0.45), (0.45, -0.45)]),
    "vee": np.array([(-0.45, 0.45), (0, -0.45), (0.45, 0.45)]),
}


class Handwriting(NamedTuple):
    size: float  # metres
    seconds: float  # for a line of that size
    width: float
    lean: float  # depth gained for each metre upward


HANDWRITINGS = (
    Handwriting(0.40, 0.7, 1.0, 0.0),
    Handwriting(0.55, 0.6, 0.85, 0.1),
    Handwriting(0.50, 1.2, 1.2, -0.1),
    Handwriting(0.28, 0.5, 1.1, -0.05),
    Handwriting(0.26, 1.1, 0.85, 0.15),
    Handwriting(0.16, 0.8, 1.15, 0.0),
)


def synthetic_take(corners: Array, writing: Handwriting) -> Recording:
    """The arm is already up, as it is when a button marks the gesture. It slows into each corner."""
    along = np.r_[0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()]
    stops = along if len(corners) <= 4 else along[[0, -1]]  # a curve is one stroke
    arrivals = np.r_[0, writing.seconds * np.sqrt(np.diff(stops)).cumsum()]
    times = np.arange(-0.2, arrivals[-1] + 0.2, 1 / RATE)
    done, share = np.divmod(np.interp(times, arrivals, range(len(stops))), 1)
    travelled = np.interp(done + share * share * (3 - 2 * share), range(len(stops)), stops)
    across, up = (np.interp(travelled, along, axis - axis.mean()) for axis in corners.T)
    drawn = writing.size * np.column_stack([writing.width * across, writing.lean * up, up])
    still = {name: np.tile(at, (len(times), 1)) for name, at in (BODY | {"left_hand": LEFT_HAND}).items()}
    hand = np.round(HOME + gaussian_filter1d(drawn, 1.5, axis=0, mode="nearest"), 4)
    return Recording.from_joints(times - times[0], still | {"right_hand": hand})


def main(output: Path = Path("assets/libraries/symbols")) -> None:
    with tempfile.TemporaryDirectory() as folder:
        library = GestureLibrary(folder)
        for name, corners in SYMBOLS.items():
            for writing in HANDWRITINGS:
                library.add_take(name, synthetic_take(corners, writing))
        shutil.rmtree(output, ignore_errors=True)
        shutil.copytree(folder, output, ignore=shutil.ignore_patterns(".*"))
        output.chmod(0o755)


if __name__ == "__main__":
    typer.run(main)
