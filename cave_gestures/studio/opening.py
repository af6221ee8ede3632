"""The pose that opens the studio: one arm straight up and the other straight out, like a letter L."""

import math

from ..body_frame import NECK
from ..frames import Person

HOLD_SECONDS = 1.5
SLIP_SECONDS = 0.2  # for which the tracker may lose the pose
UPRIGHT, LEVEL, OUTWARD = math.cos(math.radians(35)), math.sin(math.radians(25)), math.cos(math.radians(40))
OUTSTRETCHED = 0.33  # metres from shoulder to hand; a child's arm is longer
HALF_SHOULDERS = 0.17  # where only the head and hands are tracked


def is_posing(person: Person) -> bool:
    joints = person.joints
    head, left_hand, right_hand = joints.get("head"), joints.get("left_hand"), joints.get("right_hand")
    if not (head and left_hand and right_hand) or max(left_hand[2], right_hand[2]) < head[2]:
        return False
    (x, y, z), arms = head, []
    left = joints.get("left_shoulder", (x - HALF_SHOULDERS, y, z - NECK))
    right = joints.get("right_shoulder", (x + HALF_SHOULDERS, y, z - NECK))
    for hand, shoulder, other in ((left_hand, left, right), (right_hand, right, left)):
        if (length := math.dist(hand, shoulder)) < OUTSTRETCHED or shoulder == other:
            return False
        outward = sum((h - s) * (s - o) for h, s, o in zip(hand, shoulder, other, strict=True)) / math.dist(left, right)
        arms.append(((hand[2] - shoulder[2]) / length, outward / length))
    (rise, outward), (higher_rise, _) = sorted(arms)
    return higher_rise > UPRIGHT and abs(rise) < LEVEL and outward > OUTWARD


class OpeningPose:
    def __init__(self) -> None:
        self._began = self._seen = -math.inf
        self._person: Person | None = None
        self._posing, self._lapsed = False, True

    def held(self, time: float, operator: Person | None) -> float:
        """How far the pose has been held, from 0 to 1."""
        if operator is not self._person:
            self._person, self._posing = operator, operator is not None and is_posing(operator)
        if self._posing:
            self._began, self._seen, self._lapsed = time if self._lapsed else self._began, time, False
        elif time - self._seen > SLIP_SECONDS:
            self._lapsed = True
        return 0.0 if self._lapsed else min((self._seen - self._began) / HOLD_SECONDS, 1.0)

    def spend(self) -> None:
        """The arms must leave the pose before it counts again."""
        self._began = math.inf
