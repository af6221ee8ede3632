"""Synthetic people of every build, standing or seated, with their arms posed at random or as real people held them."""

import math
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cave_gestures.frames import JOINTS
from cave_gestures.geometry import UP, Array, Point, as_point, rotation, unit
from cave_gestures.sources.simulator.body import FOREARM, HANGING, REFERENCE_HEIGHT, UPPER_ARM, Build, Stance, figure
from cave_gestures.sources.simulator.fingers import SHAPES
from tools.benchmark import clips

from .furniture import Random, Solid, chair, context, heap, joined, rod, wheelchair

TRAINING_SUBJECTS = ("s1", "s2", "s3", "s4")  # of UTD-MHAD; 5 and 6 score the tracker
MOVEMENT = {"utd": 0.25, "kard": 0.3, "dance": 0.25, "precog_streams": 0.1, "idle": 0.1}  # each set's share
SEATED = 0.41  # the crouch that puts the thighs on a seat


class Extra(NamedTuple):
    """Somebody at the origin who faces +Y, with their `JOINTS` as (7, 3), and whatever they sit on or at."""

    body: Solid
    joints: Array
    furniture: Solid = Solid()


def _hand(rng: Random, side: int) -> Point:
    kind = rng.random()
    if kind < 0.3:
        offset = np.array(HANGING) + rng.normal(0, (0.05, 0.08, 0.03))
    elif kind < 0.37:  # behind the head, behind the back, on the head or on the hip
        places = (-0.14, -0.13, 0.24), (-0.12, -0.17, -0.42), (-0.12, 0.02, 0.4), (0.0, 0.04, -0.37)
        offset = rng.normal(places[rng.integers(len(places))], 0.025)
    elif kind < 0.6:  # in front of the chest or face, where it is hardest to see
        offset = rng.uniform((-0.42, 0.17, -0.35), (0.1, 0.5, 0.3))
    else:
        offset = unit(rng.normal((0.3, 0.6, 0.1), (0.7, 0.55, 0.75))) * rng.uniform(0.28, 0.64)
        offset[1] = max(offset[1], 0.17 if offset[0] < 0 and offset[2] < 0.35 else -0.2)
    return as_point(offset * (side, 1, 1))


def crossed(stance: Stance, rng: Random) -> Stance:
    """With the arms folded, or crossed before the chest, one forearm in front of the other."""
    height, across = rng.uniform(-0.28, 0.12), rng.uniform(0.24, 0.38)
    left, right = (
        as_point(rng.normal((side * across, forward, height), 0.02))
        for side, forward in zip((1, -1), rng.permutation([0.16, 0.23]) + rng.uniform(0, 0.08), strict=True)
    )
    return replace(stance, left_hand=left, right_hand=right, elbows_out=(rng.uniform(0.05, 0.5),) * 2)


def any_stance(rng: Random) -> Stance:
    right = _hand(rng, 1)
    together = as_point(np.array(right) * (-1, 1, 1) + rng.normal(0, 0.025, 3))
    stride, width = rng.normal(0, 0.12), abs(rng.normal(0.12, 0.06))
    return Stance(
        heading=rng.normal(0, 40) if rng.random() < 0.5 else rng.uniform(-180, 180),
        left_hand=together if rng.random() < 0.25 else _hand(rng, -1),
        right_hand=right,
        elbows_out=(rng.uniform(0.05, 1.1), rng.uniform(0.05, 1.1)),
        lean=(
            rng.normal(0, 10),
            -abs(rng.normal(0, 22)) if rng.random() < 0.15 else rng.normal(0, 5),
            rng.normal(0, 4),
        ),
        nod=(rng.normal(0, 25), rng.normal(0, 12), rng.normal(0, 7)),
        crouch=rng.uniform(0, 0.5) if rng.random() < 0.12 else 0.0,
        left_foot=(-width, stride, 0.07),
        right_foot=(width, -stride, 0.07)
        if rng.random() < 0.95
        else as_point(rng.uniform((0, 0, 0.1), (0.4, 0.8, 0.8))),
    )


@cache
def _skeletons(data: Path, name: str) -> Array:
    """(frames, 7, 3), with few of those in which both arms hang."""
    own = (clip for clip in clips.read(data, name) if name != "utd" or clip.subject in TRAINING_SUBJECTS)
    frames = np.concatenate([np.stack([clip.joints[joint] for joint in JOINTS], axis=1) for clip in own])
    raised = (frames[:, [3, 6], 2] - frames[:, [1, 4], 2]).max(axis=1) > -0.35
    return frames.compress((raised | (np.arange(len(frames)) % 6 == 0)) & np.isfinite(frames).all(axis=(1, 2)), axis=0)


def as_recorded(stance: Stance, data: Path, rng: Random) -> Stance:
    """With the trunk and arms of one frame of real movement."""
    frames = _skeletons(data, rng.choice(list(MOVEMENT), p=list(MOVEMENT.values())))
    joints = frames[rng.integers(len(frames))] + rng.normal(0, 0.008, (len(JOINTS), 3))
    if rng.random() < 0.5:
        joints = joints[[0, 4, 5, 6, 1, 2, 3]] * (-1, 1, 1)
    across = joints[4] - joints[1]
    joints = joints @ rotation(math.degrees(math.atan2(across[1], across[0])))
    x, y, z = unit(joints[0] - (joints[1] + joints[4]) / 2)
    pitch, roll = np.clip(0.7 * np.degrees([math.atan2(-y, z), math.atan2(x, z)]), (-55, -20), (12, 20))
    joints, hands, elbows = joints @ rotation(0, pitch, roll), [], []
    for shoulder, side in ((1, -1), (4, 1)):
        upper, lower = map(unit, np.diff(joints[shoulder : shoulder + 3], axis=0))
        hand = UPPER_ARM * upper + FOREARM * lower
        if -0.37 < side * hand[0] < -0.01 and hand[2] < 0.33 and -0.1 < hand[1] < 0.16:  # out of the trunk
            hand[1] = 0.16
        hands.append(as_point(hand))
        elbows.append(as_point(upper + np.array([0.15 * side, 0, 0])))
    lean = stance.lean[0], pitch, roll
    return replace(stance, left_hand=hands[0], right_hand=hands[1], elbows=(elbows[0], elbows[1]), lean=lean)


def seated(stance: Stance, forward: float = 0.32) -> Stance:
    """The feet are that far `forward`."""
    return replace(stance, crouch=SEATED, left_foot=(-0.13, forward, 0.07), right_foot=(0.13, forward, 0.07))


def _belongings(joints: Array, rng: Random) -> list[Solid]:
    """A rucksack, a hat, a long coat or something in the hand."""
    neck, across = (joints[1] + joints[4]) / 2, joints[4] - joints[1]
    back, size, parts = -unit(np.cross(UP, across)), np.linalg.norm(across) / 0.35, []
    if rng.random() < 0.1:
        top = neck + size * (0.17 * back - 0.14 * UP)
        parts.append(rod(top, top - 0.2 * size * UP, size * rng.uniform(0.1, 0.16)))
    if rng.random() < 0.06:
        brim = joints[0] + 0.07 * UP
        parts.append(rod(brim, brim - rng.uniform(0, 0.12) * back, rng.uniform(0.05, 0.1)))
    if rng.random() < 0.15:
        length, radius = size * rng.uniform((0.35, 0.11), (0.8, 0.15))
        parts += [
            rod(neck + s * across - 0.12 * UP, neck + 1.3 * s * across - length * UP, radius) for s in (-0.2, 0.2)
        ]
    if rng.random() < 0.08:
        size = rng.uniform(0.15, 0.45)
        parts.append(heap(rng, size).at(joints[rng.choice((3, 6))] - 0.7 * size * UP))
    return parts


def anybody(data: Path | None, rng: Random) -> Extra:
    """With no folder of recordings, every pose is random."""
    build = Build(
        height=rng.uniform(1.0, 1.5) if rng.random() < 0.22 else rng.uniform(1.5, 1.98),
        girth=rng.uniform(0.82, 1.45),
        shoulders=rng.uniform(0.88, 1.18),
        limbs=rng.uniform(0.8, 1.5),
        hair=rng.uniform(0.01, 0.25) if rng.random() < 0.3 else 0.0,
        skirt=rng.random() < 0.12,
    )
    left, right = (SHAPES[rng.choice(("relaxed", "relaxed", "open", "fist", "point"))] for _ in range(2))
    stance, kind = replace(any_stance(rng), heading=0.0, left_shape=left, right_shape=right), rng.random()
    if kind < 0.08:
        stance = crossed(stance, rng)
    elif kind < 0.2:  # walking, or waiting
        swing = np.array([0, rng.normal(0, 0.12), 0])
        left_hand, right_hand = as_point(Stance.left_hand + swing), as_point(Stance.right_hand - swing)
        stance = replace(stance, left_hand=left_hand, right_hand=right_hand, elbows_out=(0.2, 0.2))
    elif kind < 0.65 and data:
        stance = as_recorded(stance, data, rng)

    furniture, scale = [], build.height / REFERENCE_HEIGHT
    if rng.random() < 0.22:
        stance = seated(stance, rng.uniform(0.1, 0.5))
        furniture.append((wheelchair if rng.random() < 0.35 else chair)(rng).at((0, -0.03 * scale, 0), 0, scale))
        if rng.random() < 0.5:
            furniture.append(context(rng).at((rng.normal(0, 0.15), rng.uniform(0.4, 0.65), 0), 180, scale))
            if rng.random() < 0.6:
                left_hand, right_hand = (as_point(rng.normal((0, 0.42, -0.18), (0.1, 0.05, 0.015))) for _ in range(2))
                stance = replace(stance, left_hand=left_hand, right_hand=right_hand, elbows=None)
    body = figure(build, stance)
    joints = np.array([body.joints[name] for name in JOINTS])
    return Extra(joined([Solid(capsules=body.capsules), *_belongings(joints, rng)]), joints, joined(furniture))
