"""Teleporting to a spot on the ground."""

import math
from collections.abc import Callable
from typing import Any

from panda3d.core import GeomNode, LPoint3, LVector3, NodePath

from ..cave import Cave
from ..geometry import Ray
from . import marks
from .casting import Caster, Hit, on_show
from .checks import check_handlers, check_node, check_positive
from .piece import Piece

STEEPEST = math.cos(math.radians(35))


class Teleport(Piece):
    """Select, while pointing at a flat part of `ground`, fades to black and stands the operator there.

    Steep parts stop the ray, as does all that is more than `reach` of the room's metres away. `fade` is the seconds
    that it takes to go dark, and again to come back. `on_arrive` is called in the dark, with the place in the
    coordinates of the room's parent.
    """

    works = "at things"

    def __init__(
        self,
        cave: Cave,
        ground: NodePath[Any],
        *,
        reach: float = 30.0,
        fade: float = 0.25,
        on_arrive: Callable[[LPoint3], object] | None = None,
    ) -> None:
        check_node("ground", ground)
        check_positive(reach=reach, fade=fade)
        check_handlers(on_arrive=on_arrive)
        super().__init__(cave)
        self._ground, self._reach, self._fade, self._on_arrive = ground, reach, fade, on_arrive
        self._caster = Caster(cave.room, GeomNode.get_default_collide_mask())
        self._own(self._caster.node)
        self._landing, self._veil = self._own(marks.landing(cave.room)), self._own(marks.veil(cave.head))
        self._veil.set_scale(math.sqrt(cave.layout.near * cave.layout.far) / 2)  # well within the clipping distances
        self._destination: LPoint3 | None = None
        self._darkness = 0.0

    def find(self, ray: Ray) -> Hit | None:
        room = self._cave.room
        if self._darkness or not on_show(self._ground, room):
            return None
        for entry, point, distance in self._caster.cast(ray, self._ground):
            surface = entry.into_node_path
            normal = surface.get_mat(room).xform_vec_general(entry.get_surface_normal(surface)).normalized()
            if normal.dot(LVector3(*ray.direction)) < 0 and not (surface.is_hidden() or room.is_ancestor_of(surface)):
                return Hit(surface, point, distance, normal.z >= STEEPEST and distance <= self._reach)
        return None

    def hover(self, hit: Hit | None) -> None:
        if hit:
            self._landing.set_pos(hit.point)
            self._landing.show()
        else:
            self._landing.hide()

    def press(self, hit: Hit | None) -> None:
        if hit:
            self._destination = LPoint3(self._cave.room.get_mat().xform_point(hit.point))

    def interrupt(self) -> None:
        self._destination = None

    def update(self, seconds: float) -> None:
        if self._destination is None and not self._darkness:
            return
        step = seconds / self._fade
        self._darkness = min(max(self._darkness + (-step if self._destination is None else step), 0), 1)
        self._veil.set_alpha_scale(self._darkness)
        (self._veil.show if self._darkness else self._veil.hide)()
        if self._destination is not None and self._darkness == 1:
            self._arrive(self._destination)

    def _arrive(self, place: LPoint3) -> None:
        room, (x, y, _) = self._cave.room, self._cave.snapshot.eye
        room.set_pos(room.get_pos() + (place - room.get_mat().xform_point((x, y, 0))))
        self._controller.withdraw(self)
        self._tell(self._on_arrive, place)
