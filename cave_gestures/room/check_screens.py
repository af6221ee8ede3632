"""Mistakes of geometry: units, corners out of order, skew, an eye behind a screen, and edges that do not meet."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..geometry import Array, Point, unit
from .finding import Finding
from .panels import WIDEST_BEZEL
from .screen import LARGEST_ROOM, MOST_SKEW, SMALLEST_SCREEN, angle_between

UNITS = {"millimetres": 0.001, "centimetres": 0.01, "inches": 0.0254, "feet": 0.3048}
USUAL_SIDE, USUAL_EYE = 2.5, 1.65  # metres
LIKELY_SIDES, HIGHEST_EYE = (0.1, 7.0), 2.6  # for a screen's shorter side
NOTICEABLE_SKEW = 0.2  # degrees
FLUSH = 0.005  # metres between edges that meet
MEANT_TO_MEET = 0.2  # of a screen's shorter side
MONITORS_ANGLE = 25  # degrees at most between neighbours
EDGE_KEYS = ("lower_left", "lower_right", "upper_left", "lower_left")  # what places the bottom, right, top and left


class Corners(NamedTuple):
    """A screen as it is written, which may be no rectangle."""

    lower_left: Array
    lower_right: Array
    upper_left: Array

    @property
    def edges(self) -> Array:
        return np.subtract([self.lower_right, self.upper_left], self.lower_left)

    @property
    def size(self) -> tuple[float, float]:
        return math.hypot(*self.edges[0]), math.hypot(*self.edges[1])

    @property
    def outline(self) -> Array:
        return np.array([self.lower_left, self.lower_right, self.lower_right + self.edges[1], self.upper_left])

    @property
    def inward(self) -> Array:
        return unit(np.cross(*self.edges))

    @property
    def skew(self) -> float:
        return abs(angle_between(*self.edges) - 90)

    def before(self, point: Array | Point) -> float:
        return float(self.inward @ (point - self.lower_left))


def _in_other_units(length: float, usual: float) -> str:
    name = min(UNITS, key=lambda name: abs(math.log(length * UNITS[name] / usual)))
    return f"positions are in metres, and this looks like {name} ({length * UNITS[name]:.3g} m)"


def _units(name: str, at: Corners) -> Finding | None:
    key, side = f"screens.{name}", min(at.size)
    distant = [corner for corner, point in at._asdict().items() if np.abs(point).max() > LARGEST_ROOM]
    if side < SMALLEST_SCREEN:
        corner = at._fields[1 + int(np.argmin(at.size))]
        return Finding("error", f"{key}.{corner}", "it is at the same place as lower_left", (name,))
    if distant and (side < LIKELY_SIDES[1] or (len(distant) == 1 and at.skew > MOST_SKEW)):
        reach = float(np.abs(getattr(at, distant[0])).max())
        return Finding("error", f"{key}.{distant[0]}", f"{reach:g}: {_in_other_units(reach, USUAL_SIDE)}", (name,))
    if not LIKELY_SIDES[0] < side < LIKELY_SIDES[1]:
        advice = _in_other_units(side, USUAL_SIDE) if side > 1 else "positions are in metres"
        return Finding(
            "error" if distant else "warning", key, f"it is {at.size[0]:g} by {at.size[1]:g}; {advice}", (name,)
        )
    return None


def _shape(name: str, at: Corners, others: Array, middle: Array) -> Finding | None:
    key = f"screens.{name}"
    if at.skew <= NOTICEABLE_SKEW:
        return None
    start, right, up = at
    for corner, other, swapped in (
        ("lower_right", "upper_left", Corners(right, start, up)),
        ("upper_left", "lower_right", Corners(up, right, start)),
    ):
        if at.skew > MOST_SKEW > swapped.skew:
            if swapped.before(middle) > 0:
                return Finding("error", f"{key}.{corner}", "it is reversed with lower_left; swap the two", (name,))
            meant = ", ".join(f"{value:g}" for value in (start + getattr(at, other) - getattr(at, corner)).round(4))
            return Finding(
                "error", f"{key}.{other}", f"this is the upper right corner; it should be [{meant}]", (name,)
            )
    # Suspect the corner whose edges run askew to the room, and which meets no other screen.
    askew = [1 - np.abs(unit(edge)).max() > 1e-6 for edge in at.edges]
    loose = [not (np.linalg.norm(others - point, axis=1) < FLUSH).any() for point in at]
    suspect = at._fields[int(np.argmax(np.multiply([1.1 * all(askew), *askew], 2) + np.multiply(loose, 1)))]
    text = f"skew: the edges meet at {angle_between(*at.edges):.1f} degrees, and a screen must be a rectangle"
    return Finding("error" if at.skew > MOST_SKEW else "warning", f"{key}.{suspect}", text, (name,))


def _facing(name: str, at: Corners, eye: Point, middle: Array) -> Finding | None:
    key, (across, upward) = f"screens.{name}", map(unit, at.edges)
    if at.before(eye) > 0:
        if upward[2] < -0.5 or abs(across[2]) > 0.9:
            text = "the picture is turned or upside down; name the corners as somebody standing inside sees them"
            return Finding("warning", f"{key}.upper_left", text, (name,))
        return None
    if at.before(middle) > -FLUSH:
        text = f"it is {abs(at.before(eye)):.2f} m behind {key}; move it inside the room"
        return Finding("error", "eye", text, (name,))
    if abs(across[2]) > 0.9:
        return Finding("error", f"{key}.lower_right", "it is reversed with upper_left; swap the two", (name,))
    corner, way = ("upper_left", "top and bottom") if upward[2] < -0.5 else ("lower_right", "left and right")
    text = f"{way} are reversed, so the screen faces out of the room; name its corners as seen from inside"
    return Finding("error", f"{key}.{corner}", text, (name,))


def _gaps(screens: Mapping[str, Corners]) -> Iterator[Finding]:
    """Finds the gaps between edges that run side by side and close together."""
    names, bezels = list(screens), []
    starts = np.array([at.outline for at in screens.values()]).reshape(-1, 4, 3)
    ends = np.stack([starts, np.roll(starts, -1, axis=1)], axis=2)
    for number, name in enumerate(names):
        closest: dict[int, tuple[float, int, int]] = {}
        for edge, (start, end) in enumerate(ends[number]):
            offsets, way, length = ends[number + 1 :] - start, unit(end - start), math.dist(start, end)
            along, aside = offsets @ way, np.linalg.norm(np.cross(offsets, way), axis=-1).max(axis=-1)
            shared = np.minimum(along.max(axis=-1), length) - np.maximum(along.min(axis=-1), 0)
            beside = shared > 0.5 * np.minimum(np.ptp(along, axis=-1), length) + SMALLEST_SCREEN
            for other, its_edge in np.argwhere(beside & (aside < MEANT_TO_MEET * min(screens[name].size))).tolist():
                found = (float(aside[other, its_edge]), edge, its_edge)
                closest[number + 1 + other] = min(found, closest.get(number + 1 + other, found))
        for other, (gap, edge, its_edge) in closest.items():
            if gap > FLUSH and _parted_by_bezel(screens[name], screens[names[other]], edge, gap):
                bezels.append(gap)
            elif gap > FLUSH:
                text = f"a gap or overlap of {100 * gap:.1f} cm with screens.{names[other]}.{EDGE_KEYS[its_edge]}"
                yield Finding("warning", f"screens.{name}.{EDGE_KEYS[edge]}", text, (name, names[other]))
    if bezels:
        text = f"gaps of up to {100 * max(bezels):.1f} cm between screens that lie side by side are taken for bezels"
        yield Finding("note", "screens", text)


def _parted_by_bezel(one: Corners, other: Corners, edge: int, gap: float) -> bool:
    """Monitors that are flush with each other, or nearly so as in a curve, have a gap and never an overlap."""
    outward = unit(one.edges[1 - edge % 2]) * (1 if edge in (1, 2) else -1)
    apart = ((other.outline - one.outline[edge]) @ outward).min() > 0
    return bool(apart and gap <= WIDEST_BEZEL and angle_between(one.inward, other.inward) < MONITORS_ANGLE)


def check_screens(screens: Mapping[str, Corners], eye: Point | None, sensor: Point | None) -> Iterator[Finding]:
    for key, point, highest in (("eye", eye, HIGHEST_EYE), ("sensor.position", sensor, LIKELY_SIDES[1])):
        if point and ((distant := np.abs(point).max() > LARGEST_ROOM) or point[2] > highest):
            advice = _in_other_units(point[2] if point[2] > highest else float(np.abs(point).max()), USUAL_EYE)
            yield Finding("error" if distant else "warning", key, f"{list(point)}: {advice}")
            eye = None if distant and key == "eye" else eye
    sound = {}
    for name, at in screens.items():
        others = np.array([each.outline for other, each in screens.items() if other != name]).reshape(-1, 4, 3)
        nearby = others.mean(axis=1)
        # The origin is the centre of the floor, so this is inside the room even where the eye is not.
        middle = np.mean([*nearby[np.abs(nearby).max(axis=1) < LARGEST_ROOM], (0, 0, 1.2)], axis=0)
        if units := _units(name, at):
            yield units
            if units.level == "error":
                continue
        if shape := _shape(name, at, others.reshape(-1, 3), middle):
            yield shape
        else:
            sound[name] = at
        if eye and at.skew <= MOST_SKEW and (facing := _facing(name, at, eye, middle)):
            yield facing
    yield from _gaps(sound)
