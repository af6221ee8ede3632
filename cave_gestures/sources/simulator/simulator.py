"""The simulator as a source: depth images only, so that the whole pipeline is exercised."""

import time
from collections.abc import Generator
from itertools import count

import numpy as np

from ...frames import Frame
from ...geometry import Array, Pose
from ...room import Room
from ..source import wait_until
from .actor import Actor
from .body import Build, Stance, figure
from .optics import KINECT2, NO_CAPSULES, DepthCamera, box

RATE = 30
HALL_MARGIN = 1.5  # metres from the outermost screen to the walls of the hall around it


def _surroundings(room: Room) -> Array:
    corners = np.array([screen.corners for screen in room.screens.values()])
    everything = np.vstack([*corners, room.sensor.position, room.eye])
    low, high = everything.min(axis=0) - HALL_MARGIN, everything.max(axis=0) + HALL_MARGIN
    return np.concatenate([corners[:, [0, 1, 3]], box(np.array([low[0], low[1], 0]), high)])


class Simulator:
    def __init__(self, room: Room, build: Build | None = None, real_time: bool = True, seed: int = 0) -> None:
        self.actor = Actor(room.eye[:2], heading=0.0)
        self.build = build or Build()
        self._surroundings = _surroundings(room)
        self.mount(room.sensor)
        self._real_time, self._rng = real_time, np.random.default_rng(seed)

    def mount(self, pose: Pose) -> None:
        self._camera = DepthCamera(pose, self._surroundings)

    def photograph(self, moment: float, stance: Stance | None) -> Frame:
        """Renders a frame of the person in a stance or, with none, of the empty room."""
        capsules = NO_CAPSULES if stance is None else figure(self.build, stance).capsules
        return Frame(moment, self._camera.capture(capsules, self._rng), KINECT2)

    def frames(self) -> Generator[Frame]:
        began = time.monotonic()
        for number in count():
            moment, stance = began + number / RATE, self.actor.advance(1 / RATE)
            if not self._real_time or wait_until(moment):
                yield self.photograph(moment, stance)
