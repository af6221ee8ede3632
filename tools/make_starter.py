"""Generate the starter library from synthetic performances: python -m tools.make_starter"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import typer

from cave_gestures import GestureLibrary, Recording
from cave_gestures.geometry import Array

from .spotting import starter
from .spotting.motion import RATE, SHOULDERS

CHEST, HEAD = np.array([0, 0, 1.38]), np.array([0, 0.02, 1.64])


def synthetic_take(arms: Array) -> Recording:
    """Puts (frames, 2, 2, 3) hands and elbows on a body that stands still."""
    joints = {"head": np.tile(HEAD, (len(arms), 1))}
    for side, shoulder, (hand, elbow) in zip(("right", "left"), SHOULDERS, arms.transpose(1, 2, 0, 3), strict=True):
        own = {"shoulder": shoulder + 0 * hand, "elbow": elbow, "hand": hand}
        joints |= {f"{side}_{name}": np.round(CHEST + path, 3) for name, path in own.items()}
    return Recording.from_joints(np.arange(len(arms)) / RATE, joints)


def main(output: Path = Path("assets/libraries/starter")) -> None:
    with tempfile.TemporaryDirectory() as folder:
        library = GestureLibrary(folder)
        for name, arms in starter.takes():
            library.add_take(name, synthetic_take(arms))
        for arms in starter.reaches():
            library.add_background(synthetic_take(arms))
        shutil.rmtree(output, ignore_errors=True)
        shutil.copytree(folder, output, ignore=shutil.ignore_patterns(".*"))
        output.chmod(0o755)


if __name__ == "__main__":
    typer.run(main)
