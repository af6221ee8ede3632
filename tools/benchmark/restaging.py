"""Puts real people from UTD-MHAD into a synthetic room, in pairs, and films them with a simulated Kinect v2."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cave_gestures.frames import JOINTS, Frame
from cave_gestures.geometry import Array, Pose, rotation
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera, box
from tools.tracker.real import UTD_JOINTS, feet_of, shell

from .clips import Clip

DOWN, ASIDE, DISTANCE, CHEST = 20.0, 30.0, 2.9, 1.15
# Opposite corners of the hall, a desk and a cupboard, from the first person's feet.
FURNISHING = np.array(
    [[(-3, -1.6, 0), (3, 3.5, 3)], [(-2.4, -0.6, 0), (-1.6, 0.8, 0.75)], [(1.5, -1.6, 0), (2.3, -1.1, 1.8)]]
)


class Shot(NamedTuple):
    frame: Frame
    joints: list[dict[str, Array]]  # the Kinect SDK's, for each person


class _Performer:
    def __init__(self, clip: Clip, feet: Array) -> None:
        assert clip.depth_file
        file = np.load(clip.depth_file)
        self._images, self._skeletons = file["depth"], file["skeleton"]
        self._shift = feet - feet_of(self._images[0], self._skeletons[0])

    def at(self, frame: int) -> tuple[Array, dict[str, Array]]:
        frame = min(frame, len(self._images) - 1)
        joints = dict(zip(JOINTS, self._skeletons[frame, UTD_JOINTS] + self._shift, strict=True))
        return shell(self._images[frame]) + np.r_[self._shift, self._shift, 0], joints


def film(clip: Clip, bystander: Clip, apart: float, side: int) -> Iterator[Shot]:
    """The sensor is at the origin, to the first person's right if `side` is 1. The bystander is on their other side."""
    pose = Pose(hpr=(180 - side * ASIDE, -DOWN, 0))
    feet = DISTANCE * rotation(*pose.hpr)[:, 1] - (0, 0, CHEST)
    camera = DepthCamera(pose, np.concatenate([box(low + feet, high + feet) for low, high in FURNISHING]))
    people = _Performer(clip, feet), _Performer(bystander, feet - (side * apart, 0, 0))
    rng = np.random.default_rng(clip.trial)
    for n, time in enumerate(clip.times.tolist()):
        capsules, joints = zip(*(person.at(n) for person in people), strict=True)
        yield Shot(Frame(time, camera.capture(np.vstack(capsules), rng), replace(KINECT2, pose=pose)), list(joints))
