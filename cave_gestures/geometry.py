"""Room coordinates: metres, right-handed, Z up, +Y toward the front wall."""

import math
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float, float]

UP = np.array([0.0, 0.0, 1.0])


def as_point(xyz: Array) -> Point:
    x, y, z = xyz.tolist()
    return x, y, z


def unit(vector: Array) -> Array:
    return vector / max(math.hypot(*vector), 1e-12)


def rotation(heading: float, pitch: float = 0.0, roll: float = 0.0) -> Array:
    """Panda3D's angles in degrees, as a matrix whose columns are the right, forward and up directions."""
    (ch, sh), (cp, sp), (cr, sr) = ((math.cos(a), math.sin(a)) for a in map(math.radians, (heading, pitch, roll)))
    about_z = np.array([[ch, -sh, 0], [sh, ch, 0], [0, 0, 1]])
    about_x = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
    about_y = np.array([[cr, 0, sr], [0, 1, 0], [-sr, 0, cr]])
    turned: Array = about_z @ about_x @ about_y
    return turned


def forward(hpr: Point) -> Point:
    """The direction in which something with these angles points."""
    heading, pitch = math.radians(hpr[0]), math.radians(hpr[1])
    return -math.sin(heading) * math.cos(pitch), math.cos(heading) * math.cos(pitch), math.sin(pitch)


def named_axes(text: str) -> Array:
    """Rows for right, forward and up, from another system's axes that point those ways, as in "x,-z,y"."""
    names = [name.strip().removeprefix("+") for name in text.lower().split(",")]
    if sorted(name.removeprefix("-") for name in names) != ["x", "y", "z"]:
        raise ValueError(f"axes must name x, y and z once each, as in x,-z,y, not {text!r}")
    return np.array([np.eye(3)["xyz".index(name[-1])] * (-1 if name[0] == "-" else 1) for name in names])


class Ray(msgspec.Struct, frozen=True, omit_defaults=True):
    origin: Point
    direction: Point  # of length 1
    hpr: Point | None = None  # of the wand that casts it


class Pose(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Where a sensor is and where it looks. The default is level at the origin, looking along -Y."""

    position: Point = (0.0, 0.0, 0.0)
    hpr: Point = (180.0, 0.0, 0.0)

    @property
    def axes(self) -> Array:
        return rotation(*self.hpr)

    @classmethod
    def of(cls, position: Point, axes: Array) -> Pose:
        heading, roll = math.atan2(-axes[0, 1], axes[1, 1]), math.atan2(-axes[2, 0], axes[2, 2])
        return cls(position, as_point(np.degrees([heading, math.asin(np.clip(axes[2, 1], -1, 1)), roll])))


def angle_between(a: Pose, b: Pose) -> float:
    """Returns the angle between two vectors, in degrees."""
    return math.degrees(math.acos(np.clip((np.trace(a.axes.T @ b.axes) - 1) / 2, -1, 1)))


def ray_toward(eye: Point, target: Point, start: float = 0.0) -> Ray:
    """It begins `start` metres from the eye."""
    direction = unit(np.subtract(target, eye))
    return Ray(as_point(eye + start * direction), as_point(direction))
