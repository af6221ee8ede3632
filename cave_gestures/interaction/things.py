"""A piece that works on chosen nodes, and marks the one that it would act on."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from panda3d.core import BitMask32, CollisionBox, CollisionNode, LPoint3, LVector3, NodePath, TransformState

from ..cave import Cave
from ..geometry import Ray
from . import marks
from .casting import Caster, Hit, on_show
from .checks import check_node
from .piece import Piece, Works

THINGS = BitMask32.bit(27)  # outside the masks that Panda3D gives by default, so the scene's colliders pass through
THINNEST = 0.01  # of a box's longest side, so that a flat picture has one too


class Target(NamedTuple):
    """Pointing tests a box and not the triangles, so that a large model costs no more than a small one."""

    thing: NodePath[Any]
    solid: NodePath[Any]
    middle: LPoint3
    half: LVector3


def _box(thing: NodePath[Any], room: NodePath[Any]) -> tuple[LPoint3, LVector3]:
    check_node("each thing", thing)
    if thing.is_ancestor_of(room):
        raise ValueError(f"{thing} holds the room itself; put what is to be handled under a node of its own")
    if not (bounds := thing.get_tight_bounds(thing)) or bounds[0] == bounds[1]:
        raise ValueError(f"{thing} has nothing to point at; attach its geometry first")
    half = (bounds[1] - bounds[0]) / 2
    return bounds[0] + half, LVector3(half.fmax(LVector3(THINNEST * max(half))))


class ThingsPiece(Piece):
    works: ClassVar[Works] = "at things"
    lingers = True

    def __init__(self, cave: Cave, things: NodePath[Any] | Iterable[NodePath[Any]]) -> None:
        super().__init__(cave)
        self._targets: dict[NodePath[Any], Target] = {}  # by their solids
        self._marked: Target | None = None
        self._caster, self._corners = Caster(cave.room, THINGS), self._own(marks.corners(cave.room))
        self._own(self._caster.node)
        try:
            for thing in things if isinstance(things, Iterable) and not isinstance(things, str) else [things]:
                self.add(thing)
        except TypeError, ValueError:
            self.destroy()
            raise

    def add(self, thing: NodePath[Any]) -> None:
        """It is measured now. Add it again if its shape changes; moving, turning and scaling it need nothing."""
        middle, half = _box(thing, self._cave.room)
        self.remove(thing)
        node = CollisionNode("cave-target")
        node.add_solid(CollisionBox(middle, *half))
        node.set_into_collide_mask(THINGS)
        solid = thing.attach_new_node(node)
        self._targets[solid] = Target(thing, solid, middle, half)

    def remove(self, thing: NodePath[Any]) -> None:
        """The thing stays in the scene."""
        if self._marked and self._marked.thing == thing:
            self._controller.withdraw(self)
        for target in [each for each in self._targets.values() if each.thing == thing or each.thing.is_empty()]:
            self._targets.pop(target.solid).solid.remove_node()

    def destroy(self) -> None:
        super().destroy()
        while self._targets:
            self._targets.popitem()[1].solid.remove_node()

    def find(self, ray: Ray) -> Hit | None:
        room = self._cave.room
        for entry, point, distance in self._caster.cast(ray, room.get_top()):
            if (target := self._targets.get(entry.into_node_path)) and on_show(target.thing, room):
                return Hit(target.thing, point, distance)
        return None

    def hover(self, hit: Hit | None) -> None:
        if hit is None or self._marked is None or self._marked.thing is not hit.thing:
            self._marked = hit and next((each for each in self._targets.values() if each.thing is hit.thing), None)

    def update(self, seconds: float) -> None:
        if self._marked and not on_show(self._marked.thing, self._cave.room):
            self._controller.withdraw(self)
        if self._marked and self.busy:
            self._move(self._marked, seconds)
        if self._marked:
            box = TransformState.make_pos_hpr_scale(self._marked.middle, (0, 0, 0), self._marked.half * 1.05)
            self._corners.set_transform(self._marked.thing, box)
            self._corners.set_color(marks.BUSY if self.busy else marks.READY, marks.OVERRIDE)
            self._corners.show()
        elif self._nodes:
            self._corners.hide()

    def _move(self, target: Target, seconds: float) -> None:
        """Moves the thing, in each frame in which it is held."""
