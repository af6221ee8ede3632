"""Turns an outside tracker's coordinates into the room's."""

import math
from collections.abc import Sequence

import numpy as np
from panda3d.core import Mat3D, QuatD

from ..geometry import Array, Point, as_point, named_axes, rotation
from ..room.screen import LARGEST_ROOM

Quaternion = Sequence[float]  # w, x, y, z

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}


class Space:
    """`axes` names the tracker's axes that point right, forward and up; `origin` is its origin's place in the room.

    `wand_axes` names a wand's own axes that point to its right, out of its nose and up.
    Everything here raises ValueError for what cannot be meant.
    """

    def __init__(self, axes: str, units: str, origin: str, wand_axes: str) -> None:
        if units not in METRES:
            raise ValueError(f"units must be one of {', '.join(METRES)}, not {units!r}")
        self._axes, self._metres, self._origin = named_axes(axes), METRES[units], _origin(origin)
        self._handedness = round(np.linalg.det(self._axes))
        self._wand_turn = self._axes @ named_axes(wand_axes).T
        if np.linalg.det(self._wand_turn) < 0:
            raise ValueError(f"wand_axes={wand_axes} is a mirror image of axes={axes}; reverse one of its axes")

    def point(self, position: Sequence[float]) -> Point:
        if not all(abs(value) * self._metres <= LARGEST_ROOM for value in position):
            raise ValueError(f"the position {_brief(position)} is in no room; check the units")
        return as_point(self._axes @ position * self._metres + self._origin)

    def angles(self, turn: Quaternion) -> Point:
        """Heading, pitch and roll of a body that is unturned when it faces the front wall."""
        if not 0.9 < (length := math.hypot(*turn)) < 1.1:
            raise ValueError(f"the quaternion {_brief(turn)} is no rotation")
        axis = self._handedness * self._axes @ turn[1:] / length
        heading, pitch, roll = QuatD(turn[0] / length, *axis).get_hpr()
        return heading, pitch, roll

    def wand_angles(self, turn: Quaternion) -> Point:
        """As `angles`, for a wand whose own axes may not be the tracker's."""
        angles = QuatD()
        angles.set_from_matrix(Mat3D(*(rotation(*self.angles(turn)) @ self._wand_turn).T.flat))
        heading, pitch, roll = angles.get_hpr()
        return heading, pitch, roll


def _brief(values: Sequence[float]) -> str:
    return f"({', '.join(f'{value:.4g}' for value in values)})"


def _origin(origin: str) -> Array:
    try:
        place = np.array(origin.split(","), float)
    except ValueError:
        place = np.empty(0)
    if len(place) != 3 or not (abs(place) <= LARGEST_ROOM).all():
        raise ValueError(f"origin must be three numbers in metres, as in 0,1.5,0, not {origin!r}")
    return place
