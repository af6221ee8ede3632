"""A synthetic hand: its named shapes, the capsules that make one, and how it sits on the forearm."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...geometry import UP, Array, Point, as_point, rotation, unit

# A right hand of a person 1.75 m tall, from the middle of its palm: X toward the little finger, Y out of the palm,
# Z toward the fingertips. Held up with the palm forward, these are the body's own axes.
WRIST = 0.055
# For each finger from the index: its knuckle's X and Z, its length, its radius, and the degrees by which it fans out.
_FINGERS = (
    (-0.029, 0.04, 0.083, 0.0095, -15),
    (-0.009, 0.044, 0.092, 0.0095, -2),
    (0.011, 0.04, 0.085, 0.009, 11),
    (0.03, 0.032, 0.067, 0.008, 28),
)
_BONE_SHARES, _FULL_BENDS = np.array([0.5, 0.3, 0.2]), np.radians([92, 190, 245])
# The thumb's four joints from its root: beside the index finger, spread wide, and folded over a fist.
_THUMB_BESIDE = np.array(
    [(-0.018, 0.006, -0.04), (-0.041, 0.012, -0.008), (-0.049, 0.014, 0.024), (-0.05, 0.014, 0.047)]
)
_THUMB_WIDE = np.array([(-0.018, 0.006, -0.04), (-0.05, 0.01, -0.017), (-0.077, 0.01, 0.002), (-0.098, 0.008, 0.012)])
_THUMB_FOLDED = np.array(
    [(-0.018, 0.006, -0.04), (-0.038, 0.024, -0.012), (-0.029, 0.045, 0.004), (-0.006, 0.053, 0.013)]
)
_THUMB_RADII = (0.017, 0.0115, 0.01)
_FORWARD = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True)
class HandShape:
    """How the fingers of a right hand are held. A left hand makes its mirror image."""

    curls: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0, 0.0)  # from the thumb to the little finger: 0 straight, 1 folded
    spread: float = 0.0  # 0 with the fingers together, 1 with them wide apart
    shown: float = 1.0  # 0 in line with the forearm; 1, once the arm is raised, palm forward and fingers up
    turn: Point = (0.0, 0.0, 0.0)  # heading, pitch and roll in degrees, from palm forward and fingers up

    def __post_init__(self) -> None:
        if len(self.curls) != 5 or not all(0 <= curl <= 1 for curl in self.curls):
            raise ValueError(f"curls must be five numbers from 0 to 1, the thumb's first, not {self.curls}")


SHAPES = {
    "relaxed": HandShape((0.15, 0.25, 0.3, 0.35, 0.4), spread=0.2, shown=0.0),
    "open": HandShape(spread=1.0),
    "flat": HandShape(),
    "fist": HandShape((1, 1, 1, 1, 1)),
    "point": HandShape((1, 0, 1, 1, 1)),
    "victory": HandShape((1, 0, 0, 1, 1), spread=1.4),
    "three": HandShape((1, 0, 0, 0, 1), spread=1.2),
    "horns": HandShape((1, 0, 1, 1, 0), spread=0.6),
    "ell": HandShape((0, 0, 1, 1, 1), spread=1.0),
    "shaka": HandShape((0, 1, 1, 1, 0), spread=1.2),
    "thumb-up": HandShape((0, 1, 1, 1, 1), spread=1.0, turn=(140.0, 0.0, 80.0)),
}


def blend(a: HandShape, b: HandShape, share: float) -> HandShape:
    """`a` at a share of 0 or less, `b` at 1 or more."""
    if not 0 < share < 1:
        return b if share >= 1 else a
    first, last = (np.array([*shape.curls, shape.spread, shape.shown, *shape.turn]) for shape in (a, b))
    mixed = first + share * (last - first)
    return HandShape(tuple(mixed[:5].tolist()), float(mixed[5]), float(mixed[6]), as_point(mixed[7:]))


@lru_cache(maxsize=64)
def hand_capsules(shape: HandShape) -> Array:
    """(n, 7), read-only: one end, the other end and the radius, on the hand's own axes."""
    straight = _THUMB_BESIDE + min(shape.spread, 1) * (_THUMB_WIDE - _THUMB_BESIDE)
    thumb = straight + shape.curls[0] * (_THUMB_FOLDED - straight)
    capsules = [(*thumb[n], *thumb[n + 1], radius) for n, radius in enumerate(_THUMB_RADII)]
    for (x, z, length, radius, fan), curl in zip(_FINGERS, shape.curls[1:], strict=True):
        joint = np.array([x, 0, z])
        capsules.append((0.6 * x + 0.003, 0, 0.012 - WRIST, x, 0, z - 0.003, 0.014))
        aside = math.radians(fan) * shape.spread * (1 - curl)
        for share, bend in zip(_BONE_SHARES, curl * _FULL_BENDS, strict=True):
            bone = np.array([math.sin(aside) * math.cos(bend), math.sin(bend), math.cos(aside) * math.cos(bend)])
            start, joint = joint, joint + share * length * bone
            capsules.append((*start, *joint, radius))
    solid = np.array(capsules)
    solid.flags.writeable = False
    return solid


@lru_cache(maxsize=64)
def hand_middle(shape: HandShape) -> Point:
    """The middle of its skin, on its own axes, which is where a tracker puts the hand's joint."""
    starts, ends, radii = np.split(hand_capsules(shape), (3, 6), axis=1)
    areas = np.linalg.norm(ends - starts, axis=1) * radii[:, 0]
    return as_point(np.average((starts + ends) / 2, axis=0, weights=areas))


def hand_axes(shape: HandShape, side: int, upper_arm: Array, forearm: Array) -> Array:
    """The hand's axes as rows, in the body's frame. `side` is 1 for a right hand and -1 for a left one."""
    hinge = unit(_cross(upper_arm, forearm))
    along, palm = forearm, 0.6 * _cross(forearm, hinge) - 0.8 * side * hinge
    # No wrist can hold the fingers up on a hanging arm.
    if shown := shape.shown * min(max(2 * forearm[2] + 1.6, 0), 1):
        turn = rotation(*shape.turn) * np.array([[side], [1], [1]])
        along = unit(along + shown * (turn @ UP - along))
        palm = palm + shown * (turn @ _FORWARD - palm)
        palm = unit(palm - along * (palm @ along))
    return np.array([side * _cross(palm, along), palm, along])


def _cross(a: Array, b: Array) -> Array:
    """Ten times as fast as numpy's, for one pair."""
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
