"""Gives a person the images of their raised hands."""

import math

from msgspec.structs import replace

from ..body_frame import NECK
from ..frames import HANDS, Crop, Frame, Person
from ..geometry import Pose
from .hands import cut_hand

LOWEST = 0.35  # metres below the shoulders; a hand that hangs shows nothing, and lies against the leg


def with_crops(person: Person, frame: Frame, pose: Pose) -> Person:
    if frame.depth is None or frame.camera is None or person.crops:
        return person
    joints, crops = person.joints, {}
    lowest = joints["head"][2] - NECK - LOWEST if "head" in joints else -math.inf
    for hand in (hand for hand in HANDS if hand in joints and joints[hand][2] > lowest):
        elbow = joints.get(hand.replace("hand", "elbow"))
        if (image := cut_hand(frame.depth, frame.camera, pose, joints[hand], elbow, hand == "left_hand")) is not None:
            crops[hand] = Crop.of(image)
    return replace(person, crops=crops) if crops else person
