"""Finds what the pointer's ray meets."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from panda3d.core import (
    BitMask32,
    CollisionEntry,
    CollisionHandlerQueue,
    CollisionNode,
    CollisionRay,
    CollisionTraverser,
    LPoint3,
    NodePath,
)

from ..geometry import Ray


class Hit(NamedTuple):
    """In room coordinates. One that is not `usable` only stops the ray."""

    thing: NodePath[Any]
    point: LPoint3
    distance: float
    usable: bool = True


def on_show(node: NodePath[Any], room: NodePath[Any]) -> bool:
    return not node.is_empty() and node.is_same_graph(room) and not node.is_hidden()


class Caster:
    """Its ray is a child of the room, so that it follows all navigation."""

    def __init__(self, room: NodePath[Any], mask: BitMask32) -> None:
        self._room, self._ray = room, CollisionRay()
        node = CollisionNode("cave-ray")
        node.add_solid(self._ray)
        node.set_from_collide_mask(mask)
        node.set_into_collide_mask(BitMask32.all_off())
        self.node = room.attach_new_node(node)
        self._traverser, self._queue = CollisionTraverser("cave-ray"), CollisionHandlerQueue()
        self._traverser.add_collider(self.node, self._queue)

    def cast(self, ray: Ray, among: NodePath[Any]) -> Iterator[tuple[CollisionEntry, LPoint3, float]]:
        """The nearest first, each with its point and its distance."""
        self._ray.set_origin(*ray.origin)
        self._ray.set_direction(*ray.direction)
        self._traverser.traverse(among)
        self._queue.sort_entries()
        for entry in self._queue.entries:
            point = entry.get_surface_point(self._room)
            yield entry, point, (point - LPoint3(*ray.origin)).length()
