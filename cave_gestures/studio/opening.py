"""The pose that opens the studio: one arm straight up and the other straight out, like a letter L."""

import math

from ..body_frame import BodyFrame
from ..frames import Person
from ..poses import Pose, arms_of

HOLD_SECONDS = 1.5
SLIP_SECONDS = 0.2  # for which the tracker may lose the pose
LETTER_L = Pose.of(
    [(((0.22, 0.06, 0.58), (-0.73, 0.06, 0.0), (0.23, 0.03, 0.3), (-0.45, 0.03, -0.02)), 1)], radius=0.32
)


def is_posing(person: Person) -> bool:
    joints = person.joints
    head, left_hand, right_hand = joints.get("head"), joints.get("left_hand"), joints.get("right_hand")
    if not (head and left_hand and right_hand) or max(left_hand[2], right_hand[2]) < head[2]:
        return False
    return LETTER_L.fit(arms_of(BodyFrame().see(0.0, joints)))[0] > 0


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
