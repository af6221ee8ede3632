"""One person, followed from frame to frame in the sensor's frame."""

import math
from typing import NamedTuple

import numpy as np

from ..frames import HANDS, JOINTS
from ..geometry import Array
from .absence import Absence
from .belief import Belief
from .blobs import Blob, gap_to
from .claims import FAR, NEARBY
from .head import HeadFilter, is_behind_arm, share_after
from .one_euro import OneEuroFilter

HIDDEN_BEYOND = 0.12  # metres from a hand to the nearest thing that the sensor sees of its owner
SHRUNKEN = 0.62  # a forearm this short, against its upper arm, ends where the arm goes out of sight
VELOCITY_SECONDS, FASTEST = 0.2, 2.5
COASTING_SECONDS = 1.0  # for which somebody out of sight is thought to walk on
HEIGHT_WEIGHT = 2.0  # people move about, but keep their height

# Each bone joins two of JOINTS, the neck (7), the middle of the body (8) and the shins (9).
BONE_ENDS = np.array([(0, 7), (7, 8), (8, 9), (1, 2), (2, 3), (4, 5), (5, 6)])
BONE_CLAIMS = np.array([(0.15, FAR), (0.19, FAR), (0.17, FAR), *[(0.09, NEARBY)] * 4])
HEAD_TO_MIDDLE, MIDDLE_TO_SHINS, SMALLEST = 0.66, 0.5, 0.6  # lengths here are an adult's, and shrink for a child


class Body(NamedTuple):
    """A blob, the log-odds that it is a person, their `JOINTS` if so, and the log-odds that each of them is in view."""

    blob: Blob
    log_odds: float
    joints: Array
    in_view: Array


class Track:
    """`id` is 0 until it is first believed to be a person."""

    def __init__(self, body: Body, time: float) -> None:
        self.id, self.body, self.absence, self.belief = 0, body, Absence(time), Belief()
        self.hidden = _hidden_hands(body)
        self.steady = body.joints
        self._velocity = np.zeros(3)
        self._filter, self._head = OneEuroFilter(body.joints, time), HeadFilter(body.joints[0], time)

    @property
    def time(self) -> float:
        """When they were last seen."""
        return self.absence.since

    def see(self, body: Body, time: float) -> None:
        if (seconds := time - self.time) > 0:
            velocity = (body.joints[0] - self.body.joints[0]) / seconds
            velocity *= FASTEST / max(math.hypot(*velocity), FASTEST)
            self._velocity += share_after(seconds, VELOCITY_SECONDS) * (velocity - self._velocity)
        self.body, self.absence, self.hidden = body, Absence(time), _hidden_hands(body)
        self.steady = self._filter.follow(body.joints, time).copy()
        self.steady[0] = self._head.follow(body.joints[0], time, is_behind_arm(body.joints))

    def bones(self, time: float, up: Array) -> Array:
        """Where the body should be by now, as `claims.claim` takes it."""
        joints, middle = self.body.joints, self.body.blob.centre
        size = min(max(math.dist(joints[0], middle) / HEAD_TO_MIDDLE, SMALLEST), 1.0)
        ends = np.vstack([joints, (joints[1] + joints[4]) / 2, middle, middle - size * MIDDLE_TO_SHINS * up])
        ends += self._velocity * (time - self.time)
        return np.hstack([ends[BONE_ENDS].reshape(-1, 6), BONE_CLAIMS * (size, 1)])

    def mismatch(self, body: Body, time: float, up: Array) -> float:
        """About the metres from a head to where this person's should be, had they walked on or, less likely, not."""
        step, seconds = body.joints[0] - self.body.joints[0], min(time - self.time, COASTING_SECONDS)
        rise = float(step @ up)
        step, walk = step - rise * up, (self._velocity - (self._velocity @ up) * up) * seconds
        astray = min(math.dist(step, walk), math.hypot(*step) + math.hypot(*walk) / 3)
        return math.hypot(astray, HEIGHT_WEIGHT * min(abs(rise), 0.25))


def _hidden_hands(body: Body) -> tuple[str, ...]:
    return tuple(hand for hand in HANDS if _is_hidden(JOINTS.index(hand), body))


def _is_hidden(hand: int, body: Body) -> bool:
    """The net always names a place for a hand, whether it sees one or not."""
    shoulder, elbow, tip = body.joints[hand - 2 : hand + 1].tolist()
    shrunken = math.dist(elbow, tip) < SHRUNKEN * math.dist(shoulder, elbow)
    return body.in_view[hand] < 0 or shrunken or gap_to(body.blob.points, body.joints[hand]) > HIDDEN_BEYOND
