"""Moves the simulated person, as steered or of their own accord."""

import math
from itertools import cycle

import msgspec
import numpy as np

from ...events import Hand
from ...geometry import Point, as_point, rotation
from .body import Build, Stance, figure
from .fingers import SHAPES, blend
from .gestures import NAMES, Performance, Style, perform

WALKING, TURNING, REACHING = 0.8, 90.0, 14.0  # metres and degrees a second; a hand's rate of closing on the mouse
STRIDE = 1.2
RANGE = (0.7, 0.45)  # from home, so that the sensor keeps them in view
RESTING = Stance.left_hand, Stance.right_hand
SHOWING, RESHAPING = (0.12, 0.36, 0.05), 0.2  # where a shape is held up, and the seconds that it takes to form
SHOULDER, TOUCHING = as_point(figure(Build(), Stance()).joints["right_shoulder"]), (0.3, 0.3)
WOBBLE = 0.05  # between one performance and the next
IDLE_SECONDS, PAUSE_SECONDS = 6.0, 0.5


class Steering(msgspec.Struct, frozen=True):
    """`walk` is right and forward and `turn` is leftward, from -1 to 1. Hands are placed as in a `Stance`.

    `shape` is for both hands, and raises the right one if nothing else does. Somebody who `waits`
    does nothing of their own accord. They go to a place in the room to `touch` it, and then keep a hand on it.
    """

    walk: tuple[float, float] = (0.0, 0.0)
    turn: float = 0.0
    left: Point | None = None
    right: Point | None = None
    shape: str | None = None
    waits: bool = False
    touch: Point | None = None


class Actor:
    def __init__(self, home: tuple[float, float], heading: float) -> None:
        self._home, self._place, self._heading = np.array(home), np.array(home), heading
        self._steering = Steering()
        self._reached = np.array(RESTING)
        self._shapes, self._reshaped = (SHAPES["relaxed"], SHAPES["relaxed"]), 0.0
        self._rng = np.random.default_rng(0)
        self._performance: Performance | None = None
        self._clock = self._began = self._walked = self._pace = 0.0
        self._steered_at = -IDLE_SECONDS
        self._repertoire = zip(cycle(NAMES), cycle(("right", "right", "left")), strict=False)

    def steer(self, steering: Steering) -> None:
        if steering.shape != self._steering.shape:
            self._shapes, self._reshaped = (self._shapes[1], SHAPES[steering.shape or "relaxed"]), self._clock
        self._steering, self._steered_at = steering, self._clock

    def perform(self, name: str, hand: Hand) -> None:
        size, tempo, stretch = self._rng.uniform(1 - WOBBLE, 1 + WOBBLE, 3).tolist()
        self._performance = perform(name, hand, Style(size, tempo, stretch=stretch))
        self._began = self._steered_at = self._clock

    def advance(self, seconds: float) -> Stance:
        self._clock += seconds
        if self._steering != Steering():
            self._steered_at = self._clock
        alone = self._clock - self._steered_at >= IDLE_SECONDS
        performance = self._performance
        if alone and self._clock - self._began > (performance.seconds if performance else 0) + PAUSE_SECONDS:
            name, hand = next(self._repertoire)
            self._began, self._performance = self._clock, perform(name, "left" if hand == "left" else "right")

        self._walk(seconds, alone)
        step = 0.25 * self._pace * math.sin(math.tau * self._walked / STRIDE)
        (left, right), shape = self._hands(seconds), blend(*self._shapes, (self._clock - self._reshaped) / RESHAPING)
        return Stance(
            place=(float(self._place[0]), float(self._place[1])),
            heading=self._heading,
            left_hand=left,
            right_hand=right,
            left_shape=shape,
            right_shape=shape,
            left_foot=(-0.11, step, 0.07),
            right_foot=(0.11, -step, 0.07),
        )

    def _walk(self, seconds: float, alone: bool) -> None:
        velocity = WALKING * rotation(self._heading)[:2, :2] @ self._steering.walk
        if alone:  # strolls from side to side, which shows off the head tracking
            velocity = self._home + np.sin(self._clock * np.array([0.5, 0.31])) * (0.4, 0.12) - self._place
        if touch := self._steering.touch:
            wanted = touch[:2] - rotation(self._heading)[:2, :2] @ np.add(SHOULDER[:2], TOUCHING)
            velocity = np.clip(4 * (wanted - self._place), -WALKING, WALKING)
        self._heading += TURNING * self._steering.turn * seconds
        self._place = np.clip(self._place + velocity * seconds, self._home - RANGE, self._home + RANGE)
        self._walked += math.hypot(*velocity) * seconds
        self._pace += (min(math.hypot(*velocity) / WALKING, 1) - self._pace) * min(6 * seconds, 1)

    def _touching(self) -> Point | None:
        if self._steering.touch is None:
            return None
        reach = np.subtract(self._steering.touch, (*self._place, 0)) @ rotation(self._heading) - SHOULDER
        return as_point(reach) if math.dist(reach[:2], TOUCHING) < 0.1 else None

    def _hands(self, seconds: float) -> tuple[Point, Point]:
        steering, performance, at = self._steering, self._performance, self._clock - self._began
        if performance and at <= performance.seconds and not (steering.left or steering.right):
            self._reached[:] = performance.left.at(at), performance.right.at(at)
        else:
            targets = steering.left, steering.right or self._touching() or (SHOWING if steering.shape else None)
            for hand, target, rest in zip(self._reached, targets, RESTING, strict=True):
                hand += ((target or rest) - hand) * (1 - math.exp(-seconds * (REACHING if target else REACHING / 3)))
        return as_point(self._reached[0]), as_point(self._reached[1])
