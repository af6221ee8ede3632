"""Synthetic hands, through the real tracker and `cut_hand`: how often they are found, and how they grip."""

import time
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from cave_gestures.geometry import Array, as_point
from cave_gestures.room import Room
from cave_gestures.sources.simulator.body import Build, Stance
from cave_gestures.sources.simulator.fingers import SHAPES
from cave_gestures.sources.simulator.simulator import Simulator
from cave_gestures.tracking.hands import cut_hand
from cave_gestures.tracking.tracker import BodyTracker
from recognizers.grip import CLEAR, grip
from recognizers.hand_features import describe_hand
from recognizers.hand_net import embed_hand

ROOMS, STANCES = ("desktop", "three-wall"), 60
# Where a hand may be, from its shoulder.
RAISED, ANYWHERE = ((-0.15, 0.22, -0.15), (0.3, 0.45, 0.25)), ((-0.15, 0.05, -0.58), (0.4, 0.55, 0.35))
CASES = {name: (shape, RAISED) for name, shape in SHAPES.items()} | {
    "open, edge-on": (replace(SHAPES["open"], turn=(90.0, 0.0, 0.0)), RAISED),
    "relaxed, anywhere": (SHAPES["relaxed"], ANYWHERE),
}


class Sighting(NamedTuple):
    room: str
    case: str
    image: Array | None
    seconds: float


@cache
def sightings() -> list[Sighting]:
    """People from 1.5 to 1.9 m tall, with the hand about 1.2 to 2.4 m from the sensor."""
    rng, found = np.random.default_rng(1), []
    for name in ROOMS:
        room = Room.load(name)
        simulator = Simulator(room)
        for case, (shape, reach) in [*CASES.items()] * STANCES:
            simulator.build = Build(height=rng.uniform(1.5, 1.9), limbs=rng.uniform(0.85, 1.3))
            place = rng.uniform(-0.4, 0.4), rng.uniform(-0.9, -0.1)
            stance = Stance(place, rng.normal(0, 10), right_hand=as_point(rng.uniform(*reach, 3)), right_shape=shape)
            frame = simulator.photograph(0, stance)
            assert frame.depth is not None and frame.camera is not None
            for person in BodyTracker().track(0, frame.depth, frame.camera, room.sensor):
                began, hand, elbow = time.thread_time(), person.joints["right_hand"], person.joints["right_elbow"]
                image = cut_hand(frame.depth, frame.camera, room.sensor, hand, elbow, left=False)
                found.append(Sighting(name, case, image, time.thread_time() - began))
    return found


def shapes_by_room() -> tuple[list[Array], Array, Array]:
    """Images, shapes and rooms: the room stands in for the person, since it is what changes a shape most."""
    kept = [
        (s.image, s.case, s.room) for s in sightings() if s.image is not None and s.case in SHAPES.keys() - {"relaxed"}
    ]
    images, cases, rooms = zip(*kept, strict=True)
    return list(images), np.array(cases), np.array(rooms)


def report() -> None:
    print(f"{'synthetic':20}{'cut out':>8}{'open':>8}{'fist':>8}{'> 0.5':>8}  grip at 5, 50 and 95%")
    for case in CASES:
        seen = [sighting.image for sighting in sightings() if sighting.case == case]
        grips = np.array([grip(image) for image in seen if image is not None])
        shares = len(grips) / len(seen), np.mean(grips < -CLEAR), np.mean(grips > CLEAR), np.mean(grips > 0.5)
        print(f"{case:20}" + "".join(f"{share:8.1%}" for share in shares), np.percentile(grips, [5, 50, 95]).round(1))
    print(f"cut_hand: {1000 * np.median([sighting.seconds for sighting in sightings()]):.2f} ms")
    images = shapes_by_room()[0]
    for function in (describe_hand, grip, embed_hand):
        function(images[0])
        began = time.thread_time()
        for image in images:
            function(image)
        print(f"{function.__name__}: {1000 * (time.thread_time() - began) / len(images):.2f} ms")
