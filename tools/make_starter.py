"""Generate the starter library from synthetic performances: python -m tools.make_starter"""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from cave_gestures import GestureLibrary, Recording
from cave_gestures.events import Hand
from cave_gestures.frames import JOINTS
from cave_gestures.geometry import Point
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.gestures import NAMES, Arm, Performance, Style, line, perform

# Here size runs from 0 to 1, across each gesture's range in SIZES.
STYLES = (
    Style(size=0.4, arch=0.06),
    Style(size=0.15, tempo=1.2, shift=(0.02, -0.04, 0.04), stretch=1.25, arch=0.04, repeats=1, flow=0.2),
    Style(size=1.0, tempo=1.15, shift=(-0.04, 0.02, 0.02), stretch=1.05, arch=0.08, repeats=1, flow=0.2),
    Style(size=0.5, tempo=1.35, shift=(0, 0, 0.1), stretch=1.3, slope=-0.2, arch=0.07, repeats=3, flow=0.25),
    Style(size=0.6, tempo=0.8, shift=(0.04, 0.04, -0.15), stretch=0.9, arch=0.0, repeats=1, flow=0.0),
    Style(size=0.1, tempo=0.9, shift=(0.03, 0.03, -0.2), arch=0.03, repeats=3, flow=0.05),
    Style(size=0.8, tempo=1.3, shift=(0, -0.05, 0.05), stretch=1.15, slope=0.08, arch=0.05, repeats=2, flow=0.15),
    Style(size=0.0, tempo=1.2, shift=(0, 0, -0.03), stretch=1.1, arch=0.06, repeats=2, flow=0.2),
)
SIZES = {
    "wave": (0.7, 2.2),
    "push": (0.95, 1.3),
    "clap": (0.8, 1.4),
    "swipe-left": (0.75, 1.4),
    "swipe-right": (0.75, 1.4),
}
ROUND_SIZES = (0.7, 1.5)

# Ordinary movement: places that a hand reaches for, straight from rest, alone or with the other.
REACHES = ((0.2, 0.52, 0.0), (0.2, 0.5, 0.2), (0.15, 0.42, 0.38), (0.0, 0.4, 0.35), (0.2, 0.5, -0.15), (0.2, 0.2, 0.05))
TWO_HANDED_REACHES = ((0.16, 0.52, 0.0), (0.14, 0.5, -0.12), (0.14, 0.16, 0.05), (-0.14, 0.24, 0.02), (0.1, 0.3, 0.45))


def reach(place: Point, sides: tuple[int, ...]) -> Performance:
    arms = Arm(-1), Arm(1)
    for arm in arms:
        if arm.side in sides:
            there = np.multiply(place, (arm.side, 1, 1))
            arm.perform([line(there, there, 0.3)], Style(tempo=1.2))
    return Performance(*arms)


def synthetic_take(performance: Performance) -> Recording:
    times = np.arange(-0.2, performance.seconds + 0.2, 1 / 30)
    stances = [Stance(left_hand=performance.left.at(time), right_hand=performance.right.at(time)) for time in times]
    bodies = [figure(Build(), stance).joints for stance in stances]
    return Recording.from_joints(
        times - times[0], {name: np.round([body[name] for body in bodies], 3) for name in JOINTS}
    )


def main(output: Path = Path("assets/libraries/starter")) -> None:
    with tempfile.TemporaryDirectory() as folder:
        library = GestureLibrary(folder)
        for name in NAMES:
            hands: tuple[Hand, ...] = ("right", "both") if name == "push" else ("right",)
            for hand in hands:
                for style in STYLES:
                    sized = replace(style, size=float(np.interp(style.size, (0, 1), SIZES.get(name, ROUND_SIZES))))
                    library.add_take(name, synthetic_take(perform(name, hand, sized)))
        for places, sides in ((REACHES, (1,)), (TWO_HANDED_REACHES, (-1, 1))):
            for place in places:
                library.add_background(synthetic_take(reach(place, sides)))
        shutil.rmtree(output, ignore_errors=True)
        shutil.copytree(folder, output, ignore=shutil.ignore_patterns(".*"))
        output.chmod(0o755)


if __name__ == "__main__":
    typer.run(main)
