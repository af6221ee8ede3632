"""Turns landmarks in a picture into joints in the room."""

import math

import numpy as np

from ...frames import JOINTS, Person
from ...geometry import Array, as_point
from ...room import Room
from ...tracking.one_euro import OneEuroFilter
from .landmarks import HANDS, KNUCKLES, TIPS, Landmarks

# The landmarks whose mean is each of `JOINTS`.
SOURCES = ([2, 5], [11], [13], [15, 17, 19], [12], [14], [16, 18, 20])
SIZED = [2, 5, 7, 8, 11, 12]  # the eyes, ears and shoulders, whose size in the picture gives the distance
HEAD, SHOULDERS = 0, [1, 4]
ARMS = {"left_hand": (1, 2, 3), "right_hand": (4, 5, 6)}
EYES_AHEAD = 0.1  # metres before the shoulders; the model's own figure is too large
TWIST = 0.5  # of the model's turn of the shoulders, which wanders
NEAREST = 0.15  # metres from the camera
HANGING = np.array([(0.04, 0.0, -0.28), (0.05, 0.08, -0.53)])  # from the shoulder: outward, toward the camera, up
EASING_SECONDS = 0.1  # to and from hanging
# Cut-offs in Hz at rest, and their rise for each metre a second.
AT_REST = np.array([1.5 if name.endswith("hand") else 0.7 for name in JOINTS])
PER_SPEED = np.array([12.0 if name.endswith("hand") else 8.0 for name in JOINTS])
DISTANCE_CUTOFFS = np.array([0.3]), np.array([1.0])
DEPTH_SECONDS = 0.06
# How far a fingertip is from the wrist, in lengths of the palm, as the hand begins to count as a fist or as open.
CURLED, STRAIGHT, SPAN = 1.3, 1.3, 0.25


def metres_a_pixel(body: Landmarks) -> float:
    """At the person's distance, if they are of the size that the model takes them for."""
    return float(np.sqrt(body.metres[SIZED, :2].var(axis=0).sum() / max(body.pixels[SIZED].var(axis=0).sum(), 1.0)))


def grip_of(hand: Landmarks) -> float:
    """1 with every finger curled, and -1 with every finger straight. The little finger is too unsure to count."""
    reach = np.linalg.norm(hand.metres - hand.metres[0], axis=1)
    fingers = reach[TIPS[:3]] / max(reach[KNUCKLES[:3]].mean(), 1e-6)
    return float(np.clip((CURLED - fingers.max()) / SPAN, 0, 1) - np.clip((fingers.min() - STRAIGHT) / SPAN, 0, 1))


class Body:
    """One person, from when they come into view. `shape` is the picture's height and width, and `focal` is in pixels.

    An arm that is below the picture is taken to hang, as the model's guesses at it would look like gestures.
    """

    def __init__(self, number: int, room: Room, shape: tuple[int, ...], focal: float) -> None:
        self._number, self._room, self._shape, self._focal = number, room, shape, focal
        self.origin, self._axes = np.array(room.sensor.position), room.sensor.axes
        self._filters: tuple[OneEuroFilter, OneEuroFilter] | None = None
        self._time, self._depths, self._hanging = -math.inf, np.zeros(len(JOINTS)), dict.fromkeys(ARMS, 0.0)

    def see(self, time: float, body: Landmarks, grips: dict[str, float]) -> Person:
        seconds, self._time = time - self._time, time
        distance = np.array([[self._focal * metres_a_pixel(body), 0, 0]])
        distance = self._filters[0].follow(distance, time) if self._filters else distance
        joints = self._lift(body, float(distance[0, 0]), seconds)
        for hand, (shoulder, *arm) in ARMS.items():
            below = body.pixels[list(HANDS[hand]), 1].min() > self._shape[0]
            self._hanging[hand] += (below - self._hanging[hand]) * (1 - math.exp(-seconds / EASING_SECONDS))
            rest = joints[shoulder] + HANGING * (1 if hand == "left_hand" else -1, -1, 1)
            joints[arm] += self._hanging[hand] * (rest - joints[arm])
        joints = joints @ self._axes.T + self.origin
        if self._filters is None:
            if self._room.desk:  # nobody knows how the lid is tilted, so the view is levelled on whoever sits down
                self.origin[2] += (rise := self._room.eye[2] - joints[HEAD, 2])
                joints[:, 2] += rise
            self._filters = (
                OneEuroFilter(distance, time, *DISTANCE_CUTOFFS),
                OneEuroFilter(joints, time, AT_REST, PER_SPEED),
            )
        steady = dict(zip(JOINTS, map(as_point, self._filters[1].follow(joints, time)), strict=True))
        hidden = tuple(hand for hand, points in HANDS.items() if not body.visible[list(points)].any())
        return Person(self._number, steady, hidden=hidden, grips=grips)

    def _lift(self, body: Landmarks, distance: float, seconds: float) -> Array:
        """The joints to the camera's right, ahead of it and above it. Each lies on the ray through its pixel."""
        pixels = np.array([body.pixels[points].mean(axis=0) for points in SOURCES])
        depths = np.array([body.metres[points, 2].mean() for points in SOURCES])
        depths -= depths[SHOULDERS].mean()
        depths[SHOULDERS] *= TWIST
        depths[HEAD] = -EYES_AHEAD
        self._depths += (depths - self._depths) * (1 - math.exp(-seconds / DEPTH_SECONDS))
        ahead = np.maximum(distance + EYES_AHEAD / 2 + self._depths, NEAREST)
        right, down = ((pixels - np.divide(self._shape[1::-1], 2)) / self._focal).T * ahead
        return np.column_stack([right, ahead, -down])
