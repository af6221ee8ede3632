"""Where in a room a Kinect v2 can see a person, given its lens, its range and the screens in its way."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..geometry import Array, Point
from .description import Room
from .finding import Finding

HALF_VIEW = np.array([256, 212]) / 365.5  # across and up, for each metre ahead
NEAREST, FARTHEST, FARTHEST_SHAPE = 0.5, 4.5, 2.7
FLUSH = 0.1  # metres; a sensor this near a screen's face is mounted on it, and not behind it
CELL = 0.1
# What must be in view of somebody whose eyes are at the room's `eye`: heights from there, and how far away at most.
PARTS = {
    "a head": ((0.1, -0.3), FARTHEST),
    "a head and hands": ((0.3, -0.65), FARTHEST),
    "hand shapes": ((0.1, -0.35), FARTHEST_SHAPE),
}


class Coverage(NamedTuple):
    """`places` is (rows, columns, 2) on the floor, and `seen` has a mask of that shape for each of `PARTS`."""

    places: Array
    seen: dict[str, Array]

    def lines(self) -> Iterator[str]:
        for part, seen in self.seen.items():
            if not seen.any():
                yield f"the sensor sees {part} nowhere"
                continue
            (left, back), (right, front) = self.places[seen].min(axis=0), self.places[seen].max(axis=0)
            where = f"x from {left:.1f} to {right:.1f}, y from {back:.1f} to {front:.1f}"
            yield f"the sensor sees {part} over {seen.sum() * CELL**2:.1f} square metres: {where}"


def first_screens(room: Room, points: Array, start: Point | None = None) -> tuple[Array, Array]:
    """For each of (..., 3) points, the number of the first screen on the way to it or -1, and the share of the way.

    The way leads from `start`, or else from the sensor.
    """
    origin = np.array(start or room.sensor.position)
    rays = points - origin
    numbers, shares = np.full(rays.shape[:-1], -1), np.ones(rays.shape[:-1])
    for number, screen in enumerate(room.screens.values()):
        offset, inward = origin - screen.lower_left, screen.inward
        with np.errstate(divide="ignore", invalid="ignore"):
            share = -(offset @ inward) / (rays @ inward)
            hits = offset + share[..., None] * rays
            across, up = (hits @ edge / (edge @ edge) for edge in (screen.across, screen.upward))
        struck = (share > 0) & (share < shares) & (abs(across - 0.5) <= 0.5) & (abs(up - 0.5) <= 0.5)
        struck &= not -FLUSH < offset @ inward <= 0
        numbers, shares = np.where(struck, number, numbers), np.where(struck, share, shares)
    return numbers, shares


def _in_frame(room: Room, points: Array, farthest: float) -> Array:
    seen = (points - room.sensor.position) @ room.sensor.axes
    ahead = seen[..., 1]
    return np.asarray(
        (abs(seen[..., ::2]) <= HALF_VIEW * ahead[..., None]).all(-1) & (ahead > NEAREST) & (ahead < farthest)
    )


def _sees(room: Room, places: Array, part: str) -> Array:
    rises, farthest = PARTS[part]
    points = np.stack([np.insert(places, 2, room.eye[2] + rise, axis=-1) for rise in rises])
    return np.asarray((_in_frame(room, points, farthest) & (first_screens(room, points)[0] < 0)).all(axis=0))


def coverage(room: Room) -> Coverage:
    reach = math.ceil(FARTHEST * math.hypot(1, HALF_VIEW[0]) / CELL)
    steps = [CELL * (round(along / CELL) + np.arange(-reach, reach + 1)) for along in room.sensor.position[:2]]
    places = np.stack(np.meshgrid(*steps), axis=-1)
    inside = first_screens(room, np.insert(places, 2, room.eye[2], axis=-1), room.eye)[0] < 0
    return Coverage(places, {part: inside & _sees(room, places, part) for part in PARTS})


def _why_unseen(room: Room, point: Array) -> tuple[str, str] | None:
    """The key to look at, and the reason."""
    right, ahead, up = (point - room.sensor.position) @ room.sensor.axes
    x, y, z = room.eye - np.array(room.sensor.position) - (0, 0, 0.4)
    aim = [round(math.degrees(angle)) for angle in (math.atan2(0 - x, y), math.atan2(z, math.hypot(x, y)), 0)]
    if abs(right) > HALF_VIEW[0] * ahead or abs(up) > HALF_VIEW[1] * ahead:
        struck = int(first_screens(room, np.add(room.sensor.position, 1.5 * room.sensor.axes[:, 1]))[0])
        looks = "looks elsewhere" if ahead > 0 else "faces away from them"
        looks = looks if struck < 0 else f"points into screen {list(room.screens)[struck]!r}"
        return "sensor.hpr", f"it {looks}; hpr = {aim} would face them"
    if (struck := int(first_screens(room, point)[0])) >= 0:
        return "sensor.position", f"screen {list(room.screens)[struck]!r} is in the way"
    if not NEAREST < ahead < FARTHEST:
        return "sensor.position", f"they are {ahead:.1f} m ahead of it, and it sees from {NEAREST} to {FARTHEST} m"
    return None


def check_sensor(room: Room) -> Iterator[Finding]:
    """Somebody should be seen at the room's `eye`, and in the middle of the operator's zone."""
    spots = {"the eye": np.array(room.eye)}
    if room.operator.zone:
        spots["the middle of operator.zone"] = np.array([*np.mean(room.operator.zone, axis=0), room.eye[2]])
    for name, spot in spots.items():
        if fault := _why_unseen(room, spot):
            yield Finding("warning", fault[0], f"the sensor cannot see the head of somebody at {name}: {fault[1]}")
            return
        if fault := _why_unseen(room, spot - (0, 0, 0.4)):
            yield Finding("warning", fault[0], f"the sensor cannot see the chest of somebody at {name}: {fault[1]}")
            return
