"""Grab and move."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from panda3d.core import LPoint3, LVector3, NodePath, TransformState

from ..cave import Cave
from ..engine.snapshot import Snapshot
from ..geometry import Ray
from .casting import Hit, on_show
from .checks import check_handlers
from .easing import approach, beyond
from .things import Target, ThingsPiece

LAG, REELING_LAG = 0.07, 0.25  # seconds
STEADY = 0.4  # radians a second
UNMEANT, DOUBLING = 0.04, 0.12  # metres of the arm's length that do nothing, and that double a thing's distance


def _arm_length(snapshot: Snapshot, ray: Ray) -> float:
    """The ray runs from a shoulder, so that shoulder is the one nearest to its line."""
    joints = snapshot.operator.joints if snapshot.operator else {}
    roots = [at for name, at in joints.items() if name.endswith("shoulder")] or [snapshot.eye]
    direction = LVector3(*ray.direction)
    arms = (LVector3(*ray.origin) - LVector3(*root) for root in roots)
    return min(arms, key=lambda arm: arm.cross(direction).length()).dot(direction)


def _pose(ray: Ray) -> TransformState:
    return TransformState.make_pos_hpr(ray.origin, ray.hpr or (0, 0, 0))


class Grab(ThingsPiece):
    """Carries a thing on the ray while select is down. Bending the arm draws it in, and stretching sends it away.

    A wand carries it as if on a rod, and turns it. `held` is that thing or None. It keeps its parent and its size.
    """

    carries = True

    def __init__(
        self,
        cave: Cave,
        things: NodePath[Any] | Iterable[NodePath[Any]],
        *,
        on_grab: Callable[[NodePath[Any]], object] | None = None,
        on_drop: Callable[[NodePath[Any]], object] | None = None,
    ) -> None:
        check_handlers(on_grab=on_grab, on_drop=on_drop)
        self.held: NodePath[Any] | None = None
        self._on_grab, self._on_drop = on_grab, on_drop
        self._offset, self._resting = LVector3(), LPoint3()
        self._in_wand: TransformState | None = None
        self._first_distance = self._first_arm = self._stretch = 0.0
        super().__init__(cave, things)

    def press(self, hit: Hit | None) -> None:
        if hit and (ray := self._controller.ray):
            self.held, self._first_distance, self._stretch = hit.thing, hit.distance, 0.0
            self._first_arm = _arm_length(self._cave.snapshot, ray)
            self._resting = hit.thing.get_pos(self._cave.room)
            self._offset = self._resting - self._tip(ray)
            self._in_wand = _pose(ray).invert_compose(self._placing(hit.thing)) if ray.hpr else None
            self._tell(self._on_grab, hit.thing)

    def release(self) -> None:
        held, self.held = self.held, None
        if held is not None:
            self._put_back(held)
            self._tell(self._on_drop, held)

    def _placing(self, thing: NodePath[Any]) -> TransformState:
        room = self._cave.room
        return TransformState.make_pos_quat_scale(thing.get_pos(room), thing.get_quat(room), LVector3(1))

    def _tip(self, ray: Ray) -> LPoint3:
        self.distance = self._first_distance * math.exp2(beyond(self._stretch, UNMEANT) / DOUBLING)
        return LPoint3(*ray.origin) + LVector3(*ray.direction) * self.distance

    def _move(self, target: Target, seconds: float) -> None:
        room = self._cave.room
        ray = self._controller.ray
        if self._in_wand is not None:
            if ray and ray.hpr:  # while the wand is out of view, the thing waits
                pose = _pose(ray).compose(self._in_wand)
                target.thing.set_pos_quat(room, pose.get_pos(), pose.get_norm_quat())
        elif ray:
            stretch = _arm_length(self._cave.snapshot, ray) - self._first_arm
            self._stretch += (stretch - self._stretch) * approach(seconds, REELING_LAG)
            at, goal = target.thing.get_pos(room), self._tip(ray) + self._offset
            target.thing.set_pos(room, at + (goal - at) * approach(seconds, LAG))
            if (goal - at).length() < STEADY * LAG * (self.distance or 0):
                self._resting = target.thing.get_pos(room)
        else:
            self._put_back(target.thing)

    def _put_back(self, thing: NodePath[Any]) -> None:
        """An arm often drops before its hand is seen to open, and that must not drag the thing down."""
        by_arm = self._in_wand is None
        if by_arm and self._controller.attended and self._controller.ray is None and on_show(thing, self._cave.room):
            thing.set_pos(self._cave.room, self._resting)
