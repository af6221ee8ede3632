"""A synthetic articulated person, made of capsules."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry import UP, Array, Point, rotation, unit
from .fingers import SHAPES, WRIST, HandShape, hand_axes, hand_capsules, hand_middle

HANGING: Point = (0.05, 0.06, -0.57)  # a right hand at rest, from its shoulder
REFERENCE_HEIGHT = 1.75  # lengths here are those of a person this tall, and are scaled to the real height
UPPER_ARM, FOREARM = 0.28, 0.33


@dataclass(frozen=True)
class Build:
    height: float = REFERENCE_HEIGHT
    girth: float = 1.0
    shoulders: float = 1.0
    limbs: float = 1.0
    hair: float = 0.0
    skirt: bool = False


@dataclass(frozen=True)
class Stance:
    """Hands are given from their own shoulder: to the right, forward and up. Angles are in degrees."""

    place: tuple[float, float] = (0.0, 0.0)
    heading: float = 0.0
    left_hand: Point = (-HANGING[0], HANGING[1], HANGING[2])
    right_hand: Point = HANGING
    elbows_out: tuple[float, float] = (0.4, 0.4)
    elbows: tuple[Point, Point] | None = None  # the directions in which they point, in place of `elbows_out`
    lean: Point = (0.0, 0.0, 0.0)  # the trunk's heading, pitch and roll on the hips
    nod: Point = (0.0, 0.0, 0.0)  # the head's, on the trunk
    crouch: float = 0.0
    left_foot: Point = (-0.11, 0.0, 0.07)
    right_foot: Point = (0.11, 0.0, 0.07)
    left_shape: HandShape = SHAPES["relaxed"]
    right_shape: HandShape = SHAPES["relaxed"]


class Figure(NamedTuple):
    joints: dict[str, Array]
    capsules: Array  # (n, 7): one end, the other end, radius


def _bend(root: Array, target: Array, upper: float, lower: float, toward: Array) -> tuple[Array, Array]:
    """The middle joint and the tip of a two-bone limb that reaches for `target`."""
    along = unit(target - root)
    reach = min(max(math.dist(root, target), abs(upper - lower) + 0.08), upper + lower - 1e-3)
    foot = (reach**2 + upper**2 - lower**2) / (2 * reach)
    aside = unit(toward - along * (toward @ along))
    return root + along * foot + aside * math.sqrt(max(upper**2 - foot**2, 0)), root + along * reach


def _moved(capsules: Array, axes: Array, origin: Array, scale: float = 1.0) -> Array:
    return np.hstack([capsules[:, :3] @ axes + origin, capsules[:, 3:6] @ axes + origin, capsules[:, 6:] * scale])


def figure(build: Build, stance: Stance) -> Figure:
    """The joints and the solid shape of a person, in room coordinates."""
    hips = np.array([0, -0.35 * stance.crouch, 0.93 - stance.crouch])
    trunk = rotation(*stance.lean)
    skull = trunk @ rotation(*stance.nod)
    capsules: list[tuple[float, ...]] = []
    hands: list[Array] = []

    def on_trunk(*offset: float) -> Array:
        return hips + trunk @ offset  # type: ignore[no-any-return]

    def add(start: Array, end: Array, radius: float) -> None:
        capsules.append((*start.tolist(), *end.tolist(), radius))

    head_size = (REFERENCE_HEIGHT / build.height) ** 0.6  # children's heads are large for their height
    neck = on_trunk(0, 0, 0.57)
    head = neck + skull @ (0, 0.02, 0.14)
    joints = {"head": head}
    add(head + skull @ (0, -0.005, 0.025), head + skull @ (0, 0.015, -0.04), 0.082 * head_size)
    add(on_trunk(0, 0, 0.48), head, 0.054 * build.girth)
    if build.hair:
        add(head + skull @ (0, -0.035, 0.02), head + skull @ (0, -0.06, -build.hair), 0.095 * head_size)
    add(on_trunk(0, 0.01, 0.08), on_trunk(0, 0.01, 0.24), 0.11 * build.girth**1.5)
    if build.skirt:
        add(hips - 0.1 * UP, hips - 0.35 * UP, 0.19 * build.girth)

    for name, side, hand_offset, shape, elbow_out, foot in (
        ("left", -1, stance.left_hand, stance.left_shape, stance.elbows_out[0], stance.left_foot),
        ("right", 1, stance.right_hand, stance.right_shape, stance.elbows_out[1], stance.right_foot),
    ):
        add(on_trunk(side * 0.06, 0, 0.02), on_trunk(side * 0.07 * build.shoulders, 0, 0.38), 0.105 * build.girth)
        shrug = 0.08 * max(hand_offset[2], 0)
        shoulder = on_trunk(side * 0.175 * build.shoulders, -0.01, 0.45 + shrug)
        add(on_trunk(0, -0.015, 0.5), shoulder, 0.058 * build.girth)

        target = shoulder + trunk @ hand_offset
        toward = stance.elbows[side > 0] if stance.elbows else (side * elbow_out, -0.35, elbow_out - 1.2)
        elbow, hand = _bend(shoulder, target, UPPER_ARM, FOREARM, trunk @ toward)
        axes = hand_axes(shape, side, elbow - shoulder, unit(hand - elbow))
        palm = hand - hand_middle(shape) @ axes
        wrist = palm - WRIST * axes[2]
        add(shoulder, elbow, 0.047 * build.limbs)
        add(elbow, elbow + 0.12 * unit(wrist - elbow), 0.041 * build.limbs)
        add(elbow, wrist + 0.015 * unit(elbow - wrist), 0.028 * build.limbs)
        hands.append(_moved(hand_capsules(shape), axes, palm))
        joints |= {f"{name}_shoulder": shoulder, f"{name}_elbow": elbow, f"{name}_hand": hand}

        hip = hips + np.array([side * 0.085, 0, -0.03])
        knee, ankle = _bend(hip, np.array(foot), 0.42, 0.42, np.array([side * 0.2, 1, 0.2]))
        add(hip, knee, 0.08 * build.girth)
        add(knee, ankle, 0.055 * build.limbs)
        add(ankle - 0.03 * UP, ankle + np.array([side * 0.03, 0.15, -0.035]), 0.04)

    scale = build.height / REFERENCE_HEIGHT
    to_room, origin = scale * rotation(stance.heading).T, np.array([*stance.place, 0])
    solid = _moved(np.vstack([np.array(capsules), *hands]), to_room, origin, scale)
    return Figure({name: at @ to_room + origin for name, at in joints.items()}, solid)
