"""Flying where the arm points."""

import math

from panda3d.core import LPoint3, LVector3

from ..cave import Cave
from ..engine.input.wands import DEAD_ZONE
from ..geometry import Point, Ray, forward
from .checks import check_positive
from .easing import approach, beyond
from .piece import Piece

STARTING, STOPPING, BRAKING = 0.6, 0.2, 0.4  # lags in seconds; the last is for the bounds
STRAIGHT, FULL_TURN, LEVEL = 20.0, 60.0, 10.0  # degrees
AT_REST = 0.01  # metres or degrees a second


class Fly(Piece):
    """While select is down, the room glides along the ray, and turns toward one that points aside. It never tilts.

    A wand's joystick flies it too: forward and back along the wand, and left and right to turn.

    `speed` is in the room's metres a second, and `turning` in degrees a second. With `level` it keeps its height.
    `bounds` are the lowest and highest corner of a box, in the room's parent, that the room's origin stays in.
    """

    works = "anywhere"

    def __init__(
        self,
        cave: Cave,
        *,
        speed: float = 2.5,
        turning: float = 35.0,
        level: bool = False,
        bounds: tuple[Point, Point] | None = None,
    ) -> None:
        check_positive(speed=speed)
        if not 0 <= turning < math.inf:
            raise ValueError(f"turning must be 0 or more degrees a second, not {turning}")
        low, high = bounds or ((-math.inf,) * 3, (math.inf,) * 3)
        if not (len(low) == len(high) == 3 and all(a <= b for a, b in zip(low, high, strict=True))):
            raise ValueError(f"bounds must be the lowest corner and then the highest, each x, y and z, not {bounds}")
        super().__init__(cave)
        self.speed, self.turning, self.level = speed, turning, level
        self._bounds = tuple(zip(low, high, strict=True))
        self._velocity, self._rate = LVector3(), 0.0

    def update(self, seconds: float) -> None:
        ray = self._controller.ray if self.busy else None
        wanted = self._steered() or (ray and self._wanted(ray))
        if wanted is None and max(self._velocity.length(), abs(self._rate)) < AT_REST:
            self._velocity, self._rate = LVector3(), 0.0
            return
        velocity, rate = wanted or (LVector3(), 0.0)
        share = approach(seconds, STARTING if wanted else STOPPING)
        self._velocity += (velocity - self._velocity) * share
        self._rate += (rate - self._rate) * share
        self._glide(seconds)

    def _steered(self) -> tuple[LVector3, float] | None:
        """A joystick needs no button. It flies where its wand points, or straight ahead if that is out of view."""
        for wand in self._cave.snapshot.wands if self.enabled and self._controller.attended else ():
            right, ahead = (beyond(axis, DEAD_ZONE) / (1 - DEAD_ZONE) for axis in wand.joystick)
            if right or ahead:
                velocity, _ = self._wanted(Ray((0, 0, 0), forward(wand.hpr or (0, 0, 0))))
                return velocity * ahead, -self.turning * right
        return None

    def _wanted(self, ray: Ray) -> tuple[LVector3, float]:
        x, y, z = ray.direction
        heading, pitch = math.atan2(-x, y), math.degrees(math.atan2(z, math.hypot(x, y)))
        climb = 0.0 if self.level else math.radians(beyond(pitch, LEVEL) * 90 / (90 - LEVEL))
        ahead = math.cos(climb)
        velocity = LVector3(-math.sin(heading) * ahead, math.cos(heading) * ahead, math.sin(climb)) * self.speed
        aside = beyond(math.degrees(heading), STRAIGHT) / (FULL_TURN - STRAIGHT)
        return velocity, self.turning * min(max(aside, -1), 1) * ahead  # an upright arm has no heading to speak of

    def _glide(self, seconds: float) -> None:
        room, eye = self._cave.room, LPoint3(*self._cave.snapshot.eye)
        goal = room.get_mat().xform_point(eye + self._velocity * seconds)
        room.set_h(room.get_h() + self._rate * seconds)
        step = goal - room.get_mat().xform_point(eye)  # so that it turns about the head, and not the room's middle
        share = approach(seconds, BRAKING)
        x, y, z = (
            at + min(max(along, min(low - at, 0) * share), max(high - at, 0) * share) if share else at
            for at, along, (low, high) in zip(room.get_pos(), step, self._bounds, strict=True)
        )
        room.set_pos(x, y, z)
