"""Do ids hold as synthetic people cross, touch and hide each other? python -m tools.benchmark.crowds"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import typer

from cave_gestures.frames import Person
from cave_gestures.geometry import Array, Pose
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera, box
from cave_gestures.tracking.tracker import BodyTracker

HALL = box(np.array([-3.2, -2.2, 0]), np.array([3.2, 3.5, 3.2]))
SENSORS = {"high": Pose((0, 2.8, 2.45), (180, -24, 0)), "low": Pose((0, 2.8, 1.2), (180, 0, 0))}
SAME_HEAD = 0.2  # metres


class Scene(NamedTuple):
    seconds: float
    stances: Callable[[float], list[Stance]]
    heights: tuple[float, ...] = ()  # adults of random height if there are none


def walker(start: tuple[float, float], end: tuple[float, float], share: float) -> Stance:
    """Somebody a `share` of the way along a straight walk, swinging their arms and legs."""
    share = min(max(share, 0.0), 1.0)
    x, y = end[0] - start[0], end[1] - start[1]
    swing = 0.2 * math.sin(5 * share * math.hypot(x, y))
    return Stance(
        place=(start[0] + share * x, start[1] + share * y),
        heading=math.degrees(math.atan2(-x, y)),
        left_hand=(-0.05, 0.06 - swing, -0.55),
        right_hand=(0.05, 0.06 + swing, -0.55),
        left_foot=(-0.11, swing, 0.07),
        right_foot=(0.11, -swing, 0.07),
    )


def _meeting(time: float) -> list[Stance]:
    gap = max(0.23, abs(time - 2) * 0.5 - 0.1)
    return [Stance(place=(-gap, 0)), Stance(place=(gap, 0))]


def _ring(time: float) -> list[Stance]:
    turns = (0.6 * time + n * math.pi / 3 + 0.25 for n in range(6))
    return [
        Stance(place=(1.25 * math.cos(turn), 1.0 * math.sin(turn) - 0.5), heading=math.degrees(turn)) for turn in turns
    ]


SCENES = {
    "crossing": Scene(3, lambda t: [walker((-1.3, 0), (1.3, 0), t / 3), walker((1.3, -0.7), (-1.3, -0.7), t / 3)]),
    "brushing past": Scene(3, lambda t: [walker((-1.3, 0), (1.3, 0), t / 3), walker((1.3, -0.4), (-1.3, -0.4), t / 3)]),
    "walking in front": Scene(3, lambda t: [Stance(place=(0, -0.3)), walker((-1.2, 0.4), (1.2, 0.4), t / 3)]),
    "hidden for 4 s": Scene(
        6, lambda t: [Stance(place=(0, -0.3)), Stance(place=(max(abs(t - 3) - 2, 0), 0.4))], (1.3, 1.9)
    ),
    "meeting": Scene(4, _meeting),
    "holding hands": Scene(
        1,
        lambda t: [Stance((-0.45, 0), right_hand=(0.28, 0.1, -0.45)), Stance((0.45, 0), left_hand=(-0.28, 0.1, -0.45))],
    ),
    "child and adult": Scene(1, lambda t: [Stance(place=(-0.2, 0)), Stance(place=(0.2, 0))], (1.1, 1.8)),
    "six in a row": Scene(1, lambda t: [Stance(place=(0.5 * n - 1.25, -0.3)) for n in range(6)]),
    "six in a ring": Scene(8, _ring),
}


def play(
    scene: Scene, pose: Pose, rng: np.random.Generator, panels: Array = HALL, rate: float = 30
) -> Iterator[tuple[tuple[Person, ...], list[dict[str, Array]]]]:
    """For each frame, the people who were found and everybody's true joints."""
    heights = scene.heights or rng.uniform(1.5, 1.95, len(scene.stances(0))).tolist()
    builds = [Build(height, rng.uniform(0.9, 1.15)) for height in heights]
    camera, tracker = DepthCamera(pose, panels), BodyTracker()
    for time in np.arange(0, scene.seconds, 1 / rate).tolist():
        figures = list(map(figure, builds, scene.stances(time), strict=True))
        image = camera.capture(np.vstack([each.capsules for each in figures]), rng)
        yield tracker.track(time, image, KINECT2, pose), [each.joints for each in figures]


def judge(frames: Iterator[tuple[tuple[Person, ...], list[dict[str, Array]]]]) -> Counter[str]:
    """A switch is a person with another id than they last had, and a ghost is an id where no head is."""
    tally, ids = Counter[str](), dict[int, int]()
    for people, truths in frames:
        tally["present"] += len(truths)
        for person in people:
            off, who = min((math.dist(person.joints["head"], truth["head"]), n) for n, truth in enumerate(truths))
            tally["found" if off < SAME_HEAD else "ghosts"] += 1
            if off < SAME_HEAD:
                tally["switches"] += ids.get(who, person.id) != person.id
                ids[who] = person.id
    return tally


def main(trials: int = 3) -> None:
    print(f"{'':18}{'found':>8}{'switches':>10}{'ghost frames':>14}")
    for name, scene in SCENES.items():
        runs = (play(scene, pose, np.random.default_rng(seed)) for pose in SENSORS.values() for seed in range(trials))
        tally = sum(map(judge, runs), Counter[str]())
        print(
            f"{name:18}{tally['found'] / tally['present']:8.1%}{tally['switches']:10}{tally['ghosts']:14}", flush=True
        )


if __name__ == "__main__":
    typer.run(main)
