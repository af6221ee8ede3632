"""The tracker's weak cases, on single synthetic Kinect v2 frames: python -m tools.benchmark.bodies"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import typer

from cave_gestures.geometry import Pose
from cave_gestures.sources.simulator.body import Build, figure
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera
from cave_gestures.tracking.tracker import BodyTracker
from tools.tracker.people import any_stance, crossed

from .changes import HANDS
from .crowds import HALL

USUAL_SENSOR = Pose((0, 2.5, 2.0), (180, -18, 0))
IN_VIEW = 0.09  # metres by which the surface at a hand's pixel may lie in front of the hand


class Case(NamedTuple):
    headings: tuple[float, float] = (0, 30)
    heights: tuple[float, float] = (1.55, 1.95)
    arms_crossed: bool = False
    sensor: Pose = USUAL_SENSOR


CASES = {
    "facing": Case(),
    "side-on": Case(headings=(70, 110)),
    "turned away": Case(headings=(135, 180)),
    "crossed arms": Case(arms_crossed=True),
    "children": Case(heights=(1.0, 1.35)),
    "high sensor": Case(sensor=Pose((0, 1.9, 3.0), (180, -45, 0))),
}


def score(case: Case, people: int) -> tuple[float, float]:
    """The shares of heads within 10 cm, and of the hands in view within 15 cm."""
    rng, camera, heads, hands = np.random.default_rng(1000), DepthCamera(case.sensor, HALL), [], []
    for _ in range(people):
        stance = replace(any_stance(rng), heading=rng.choice((-1, 1)) * rng.uniform(*case.headings))
        build = Build(rng.uniform(*case.heights), rng.uniform(0.9, 1.2))
        body = figure(build, crossed(stance, rng) if case.arms_crossed else stance)
        image = camera.capture(body.capsules, rng)
        found = BodyTracker().track(0, image, KINECT2, case.sensor)
        off = {name: math.dist(found[0].joints[name], at) if found else math.inf for name, at in body.joints.items()}
        heads.append(off["head"] < 0.1)
        for hand in HANDS:
            x, depth, z = (body.joints[hand] - case.sensor.position) @ case.sensor.axes
            row, column = round(KINECT2.cy - KINECT2.fy * z / depth), round(KINECT2.cx - KINECT2.fx * x / depth)
            if row in range(len(image)) and image[row, column] / 1000 > depth - IN_VIEW:
                hands.append(off[hand] < 0.15)
    return float(np.mean(heads)), float(np.mean(hands))


def main(people: int = 300) -> None:
    print(f"{'':14}{'head':>8}{'hands':>8}")
    for name, case in CASES.items():
        print("{:14}{:8.1%}{:8.1%}".format(name, *score(case, people)), flush=True)


if __name__ == "__main__":
    typer.run(main)
