"""The wall that somebody faces, on which panels and menus go: screens that share a plane, or a part of a cylinder."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..body_frame import BodyFrame
from ..frames import Person
from ..geometry import Array, Point, Ray, as_point, forward, unit
from .cylinder import Cylinder
from .description import Room
from .screen import WHOLE, Area, Screen, unlit

IN_PLANE, MOST_UNLIT = 0.01, 0.15  # metres; and a share, so that an L of screens is no wall
WIDEST, STEP = 70.0, 15.0  # degrees of a cylinder that count as one wall, and by which that moves
SHAPE = 16 / 9


class Wall(NamedTuple):
    """`plane` is a flat rectangle over it. `places` says where each screen or cylinder lies, in shares of the wall."""

    plane: Screen
    places: dict[str, Area]
    aspect: float
    cylinder: Cylinder | None = None

    def meet(self, ray: Ray) -> tuple[float, float] | None:
        """Where a ray strikes it, in shares from its lower left."""
        if self.cylinder is None:  # at a desk, the ray begins on the screen itself
            return self.plane.meet(as_point(ray.origin - IN_PLANE * np.array(ray.direction)), ray.direction)
        if (hit := self.cylinder.aim(ray.origin, ray.direction)) is None:
            return None
        [(left, _, width, _)] = self.places.values()
        shares = left + hit[0] * width, hit[1]
        return shares if min(shares) >= 0 and max(shares) <= 1 else None


def _facing(person: Person | None) -> Array:
    if person and person.head_hpr and "left_shoulder" not in person.joints:
        return np.array(forward((person.head_hpr[0], 0, 0)))
    body = BodyFrame()
    body.follow(0.0, person.joints if person else {})
    return np.array(body.forward)


@lru_cache
def _flat_wall(name: str, screens: tuple[tuple[str, Screen], ...]) -> Wall:
    first = dict(screens)[name]
    edges = np.array([first.across, first.upward])
    spans = {
        other: (each.corners[[0, 2]] - first.lower_left) @ edges.T / np.square(first.size)
        for other, each in screens
        if np.abs((each.corners - first.lower_left) @ first.inward).max() < IN_PLANE
        and min(each.inward @ first.inward, unit(each.upward) @ unit(first.upward)) > 0.9999
    }
    low, high = np.min(list(spans.values()), axis=(0, 1)), np.max(list(spans.values()), axis=(0, 1))
    places = {
        other: tuple((np.r_[start - low, end - start] / np.tile(high - low, 2)).tolist())
        for other, (start, end) in spans.items()
    }
    if len(places) == 1 or unlit(list(places.values())) > MOST_UNLIT:
        return Wall(first, {name: WHOLE}, first.size[0] / first.size[1])
    plane = first.part((*low, *(high - low)))
    return Wall(plane, places, plane.size[0] / plane.size[1])


def _curved_wall(name: str, cylinder: Cylinder, eye: Point, facing: Array) -> Wall:
    (length, height), step = cylinder.size, STEP / cylinder.degrees
    width = min(1, WIDEST / cylinder.degrees, SHAPE * height / length)
    middle = 0.5 + step * round(((cylinder.aim(eye, as_point(facing)) or (0.5,))[0] - 0.5) / step)
    left = min(max(middle - width / 2, 0), 1 - width)
    return Wall(
        cylinder.part((left, 0, width, 1)), {name: (-left / width, 0, 1 / width, 1)}, width * length / height, cylinder
    )


@lru_cache
def _outlines(planes: tuple[Screen, ...]) -> Array:
    """Each one's normal, middle and area, and whether it lies flat, in a row."""
    return np.array([(*each.inward, *each.at(0.5, 0.5), math.prod(each.size), each.lies_flat) for each in planes])


def _most_faced(planes: Iterable[Screen], facing: Array, eye: Point) -> int:
    """An upright one if there is any: that which is met most squarely, then the largest, then the most nearly ahead."""
    outlines = _outlines(tuple(planes))
    normals, sights, (areas, is_flat) = outlines[:, :3], outlines[:, 3:6] - eye, outlines[:, 6:].T
    aside = -(sights @ facing) / np.linalg.norm(sights, axis=1).clip(1e-9)
    return int(np.lexsort((aside, -areas.round(2), (normals @ facing).round(1), is_flat))[0])


def faced_wall(layout: Room, operator: Person | None, eye: Point) -> Wall:
    """With no operator it is the front one."""
    facing, shown = _facing(operator), {viewport.screen for viewport in layout.viewports.values()}
    walls = [_curved_wall(name, each, eye, facing) for name, each in layout.cylinders.items() if name in shown]
    if screens := {name: screen for name, screen in layout.screens.items() if name in shown}:
        walls.append(_flat_wall(list(screens)[_most_faced(screens.values(), facing, eye)], tuple(screens.items())))
    return walls[_most_faced((wall.plane for wall in walls), facing, eye)]
