"""Two-handed scale and turn."""

import math
from collections.abc import Iterable
from typing import Any

from panda3d.core import LPoint3, LQuaternion, LVector3, NodePath, TransformState

from ..cave import Cave
from ..frames import HANDS
from ..geometry import Ray
from .casting import Hit, on_show
from .checks import check_positive
from .easing import approach
from .things import Target, ThingsPiece

LAG = 0.1  # seconds
SINKING = 0.25  # metres a second
CLOSEST = 0.12  # metres; between nearer hands, the tracker's noise is most of the line


class ScaleAndTurn(ThingsPiece):
    """While both hands hold it, a thing grows as they part and turns with the line between them, about its middle.

    Of several things, it takes the one that the hands are held toward. `smallest` and `largest` are multiples of the
    size at which a thing was added. It stays upright unless it may `tumble`.
    """

    works = "two hands"
    carries = True

    def __init__(
        self,
        cave: Cave,
        things: NodePath[Any] | Iterable[NodePath[Any]],
        *,
        smallest: float = 0.1,
        largest: float = 10.0,
        tumble: bool = False,
    ) -> None:
        check_positive(smallest=smallest, largest=largest)
        if not smallest <= 1 <= largest:
            raise ValueError(f"smallest ({smallest}) must be at most 1, and largest ({largest}) at least 1")
        self._limits, self._tumble = (smallest, largest), tumble
        self._first_sizes: dict[NodePath[Any], float] = {}  # by their solids
        self._line: LVector3 | None = None
        self._height = 0.0
        super().__init__(cave, things)

    @property
    def held(self) -> NodePath[Any] | None:
        return self._marked.thing if self._marked else None

    def add(self, thing: NodePath[Any]) -> None:
        super().add(thing)
        self._first_sizes = {
            solid: self._first_sizes.get(solid) or target.thing.get_scale().length()
            for solid, target in self._targets.items()
        }

    def find(self, ray: Ray) -> Hit | None:
        return None

    def press(self, hit: Hit | None) -> None:
        room, eye = self._cave.room, LPoint3(*self._cave.snapshot.eye)
        toward = (hands[0] + hands[1]) / 2 - eye if (hands := self._hands()) else LVector3.forward()
        toward.z += 0.3  # hands are held below the line of sight

        def alignment(target: Target) -> float:
            return (room.get_relative_point(target.thing, target.middle) - eye).normalized().dot(toward)

        shown = (target for target in self._targets.values() if on_show(target.thing, room))
        self._marked, self._line, self._height = max(shown, key=alignment, default=None), None, 0.0

    def release(self) -> None:
        self._marked = None

    def _hands(self) -> list[LVector3] | None:
        joints = self._cave.operator.joints if self._cave.operator else {}
        return [LVector3(*joints[hand]) for hand in HANDS] if all(hand in joints for hand in HANDS) else None

    def _sinking(self, hands: list[LVector3], seconds: float) -> bool:
        """Arms often drop before the hands are seen to open, and that must not undo the work."""
        height = (hands[0].z + hands[1].z) / 2
        self._height += (height - self._height) * approach(seconds, LAG)
        return self._height - height > SINKING * LAG or not self._controller.both_hands_up

    def _move(self, target: Target, seconds: float) -> None:
        before, hands = self._line, self._hands()
        if hands is None or self._sinking(hands, seconds) or (line := hands[0] - hands[1]).length() < CLOSEST:
            self._line = None  # it carries on from wherever they are next seen
            return
        self._line = line = line if before is None else before + (line - before) * approach(seconds, LAG)
        if before is None or min(line.length(), before.length()) < CLOSEST:
            return
        room, thing = self._cave.room, target.thing
        size = thing.get_scale().length() / self._first_sizes[target.solid]
        least, most = min(self._limits[0] / size, 1), max(self._limits[1] / size, 1)
        growth = min(max(line.length() / before.length(), least), most)
        middle = room.get_relative_point(thing, target.middle)
        change = TransformState.make_pos_quat_scale(middle, self._turn(before, line), LVector3(growth))
        thing.set_transform(room, change.compose(TransformState.make_pos(-middle)).compose(thing.get_transform(room)))

    def _turn(self, before: LVector3, after: LVector3) -> LQuaternion:
        if not self._tumble:
            before, after = LVector3(before.xy, 0), LVector3(after.xy, 0)
        turn, axis = LQuaternion(), before.cross(after)
        angle = math.atan2(axis.length(), before.dot(after))
        if min(before.length(), after.length()) >= CLOSEST and axis.normalize():
            turn.set_from_axis_angle_rad(angle, axis)
        return turn
