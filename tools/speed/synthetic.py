"""Synthetic input. The gestures are random strokes from rest, all in one space, which is the worst case for pruning."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from cave_gestures import Frame, GestureLibrary, Pipeline, Recording, Room
from cave_gestures.geometry import Array, Pose
from cave_gestures.sources.simulator.actor import SHOWING
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.fingers import SHAPES, blend
from cave_gestures.sources.simulator.gestures import NAMES, perform
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera, box

REST = np.array([0.22, 0.06, -0.57])
RATE = 30
POSTURES, SIGNS = ("victory", "horns"), (("fist", "open"), ("point", "shaka"))
PLACES = ((0, -0.3), (-1.0, -0.9), (1.0, -0.9), (-0.5, -1.9), (0.55, -1.9), (1.6, -2.2))
SENSOR = Pose((0, 1.55, 2.45), (180, -27, 0))


def strokes(count: int) -> list[Array]:
    rng = np.random.default_rng(0)
    return [rng.uniform((-0.2, 0.25, -0.2), (0.5, 0.5, 0.4), (rng.integers(2, 6), 3)) for _ in range(count)]


def performed(gestures: list[Array], rng: np.random.Generator) -> Recording:
    """With both hands at once for more than one gesture, so that every search runs in every frame."""
    share = np.linspace(0, 1, 14, endpoint=False)[:, None]
    share = share * share * (3 - 2 * share)
    points = [point for corners in gestures for point in (REST, *rng.normal(corners, 0.025), REST)]
    right = np.concatenate([a + (b - a) * share for a, b in pairwise(points)])
    left = (right[::-1] if len(gestures) > 1 else np.tile(REST, (len(right), 1))) * (-1, 1, 1)
    joints = {"right_hand": right, "left_hand": left, "head": np.tile((0, 0, 0.26), (len(right), 1))}
    return Recording.from_joints(np.arange(len(right)) / RATE, joints)


def photographed(crowds: Iterator[list[Stance]]) -> list[Frame]:
    camera, rng = DepthCamera(SENSOR, box(np.array([-3, -3.5, 0]), np.array([3, 2, 3.5]))), np.random.default_rng(0)
    solids = (np.vstack([figure(Build(), stance).capsules for stance in crowd]) for crowd in crowds)
    return [Frame(number / RATE, camera.capture(solid, rng), KINECT2) for number, solid in enumerate(solids)]


def in_depth(people: int, seconds: float) -> list[Frame]:
    """Everybody makes one starter gesture after another, with an open hand."""
    arms = [perform(name).right for name in NAMES]

    def stance(person: int, time: float) -> Stance:
        arm = arms[(person + int(time / 2.5)) % len(arms)]
        return Stance(PLACES[person], right_hand=arm.at(time % 2.5), right_shape=SHAPES["open"])

    return photographed([stance(n, frame / RATE) for n in range(people)] for frame in range(round(seconds * RATE)))


@cache
def _shown(first: str, last: str) -> Recording:
    shapes = (blend(SHAPES[first], SHAPES[last], (frame - 12) / 6) for frame in range(30))
    pipeline = Pipeline(room=Room.load("three-wall"))
    frames = photographed([Stance(PLACES[0], right_hand=SHOWING, right_shape=shape)] for shape in shapes)
    return Recording([Frame(frame.time, people=pipeline.track(frame).people) for frame in frames].copy)


def library(folder: Path, gestures: int, takes: int) -> GestureLibrary:
    """Four of the gestures are signs and postures. It is made only once in each folder."""
    made, rng = GestureLibrary(folder / f"library-{gestures}-{takes}"), np.random.default_rng(1)
    for _ in range(0 if made.names else takes):
        for number, corners in enumerate(strokes(gestures - len(POSTURES) - len(SIGNS))):
            made.add_take(f"g{number}", performed([corners], rng))
        for shape in POSTURES:
            made.add_take(shape, _shown(shape, shape), "posture")
        for shapes in SIGNS:
            made.add_take("-".join(shapes), _shown(*shapes), "sign")
    return made
