"""Synthetic right hands of random build in random postures, with more joints than the simulator's hand has.

Lengths are in metres, on the simulator's axes: X toward the little finger, Y out of the palm, Z toward the fingertips.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cave_gestures.geometry import Array
from recognizers.compiled import compiled
from recognizers.grip import FIST, OPEN, OTHER

UNLABELLED = -1  # between two grips, so that neither answer is wrong
WRIST = np.array([0.0, 0.0, -0.055])

# The least and the most degrees by which a finger bends at its knuckle, and then at its middle joint.
BENDS = {
    "straight": ((-8, 0), (12, 10)),
    "relaxed": ((18, 22), (36, 40)),
    "curved": ((25, 45), (55, 68)),
    "hooked": ((0, 60), (25, 95)),
    "level": ((55, 0), (90, 20)),
    "tucked": ((20, 95), (55, 115)),
    "folded": ((55, 82), (98, 110)),
}
# Two corners of the box in which the thumb's tip lies. A thumb may also be "touching" a fingertip.
THUMB_TIPS = {
    "beside": ((-0.058, 0.005, 0.04), (-0.04, 0.03, 0.06)),
    "out": ((-0.115, 0.0, -0.015), (-0.085, 0.03, 0.03)),
    "across": ((-0.025, 0.025, 0.0), (0.022, 0.055, 0.035)),
    "between": ((-0.025, 0.025, 0.04), (0.015, 0.045, 0.062)),
    "opposed": ((-0.055, 0.065, -0.01), (-0.015, 0.095, 0.025)),
}
# Degrees by which each finger fans out, from the index.
FANS = {"together": (2, 0, -2, -4), "spread": (-16, -1, 12, 28), "crossed": (11, -9, 0, 0), "split": (-9, -12, 13, 11)}
_KNUCKLES = np.array([(-0.029, 0, 0.04), (-0.009, 0, 0.044), (0.011, 0, 0.04), (0.029, 0, 0.031)])
_LENGTHS, _RADII = np.array([0.087, 0.096, 0.089, 0.071]), np.array([0.0095, 0.0095, 0.009, 0.008])


class Handshape(NamedTuple):
    """A posture as a person would describe it, by keys of `BENDS`, `THUMB_TIPS` and `FANS`."""

    fingers: tuple[str, ...]
    thumb: str
    fan: str


class Joints(NamedTuple):
    angles: Array  # (4, 3) degrees: each finger's fan, and its bends at the knuckle and the middle joint
    thumb_tip: Array
    touched: int  # the finger whose tip the thumb goes to instead, or -1


class Build(NamedTuple):
    scale: Array  # along each axis
    lengths: Array  # of the fingers
    radii: Array  # of the fingers
    flesh: Array  # (5,): the palm's, the thumb's and the wrist's radii, the palm's taper, and how far the webs reach


def pick(rng: np.random.Generator, **weights: float) -> str:
    bounds = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(bounds, rng.random() * bounds[-1]))]


def _finger(rng: np.random.Generator) -> str:
    return pick(rng, straight=6, folded=4, curved=1.5, hooked=1, level=1)


def _thumb(rng: np.random.Generator) -> str:
    return pick(rng, beside=2, out=2.5, across=4, between=0.7, opposed=1, touching=1.5)


def _fan(rng: np.random.Generator) -> str:
    return pick(rng, together=4, spread=5, crossed=0.6, split=0.3)


def random_handshape(rng: np.random.Generator) -> Handshape:
    if rng.random() < 0.5:
        alike = pick(rng, straight=5, folded=5, tucked=1, relaxed=2, curved=1.5, hooked=0.3, level=0.5)
        return Handshape((alike,) * 4, _thumb(rng), _fan(rng))
    raised, lowered = pick(rng, straight=8, hooked=1, level=0.7, curved=0.4), pick(rng, folded=3, curved=1)
    which = pick(rng, i=5, im=4, imr=1.2, l=2, il=1.2, mrl=1.5, iml=0.7, irl=0.7, m=0.3, rl=0.3)  # by their initials
    return Handshape(tuple(raised if finger in which else lowered for finger in "imrl"), _thumb(rng), _fan(rng))


def neighbour(shape: Handshape, rng: np.random.Generator) -> Handshape:
    """The same handshape with one finger, the thumb or the fan drawn anew."""
    part = pick(rng, finger=4, thumb=1, fan=1)
    if part == "finger":
        changed = rng.integers(4)
        return shape._replace(fingers=tuple(_finger(rng) if n == changed else f for n, f in enumerate(shape.fingers)))
    return shape._replace(thumb=_thumb(rng)) if part == "thumb" else shape._replace(fan=_fan(rng))


def appearance(shape: Handshape) -> Handshape:
    """The handshape without the differences that are too slight to make another posture."""
    fingers = tuple("folded" if finger == "tucked" else finger for finger in shape.fingers)
    closed = shape.thumb in ("across", "between", "touching") or (shape.thumb == "beside" and fingers[0] == "folded")
    fanned = any(a == b == "straight" for a, b in pairwise(fingers))
    return Handshape(fingers, "across" if closed else shape.thumb, shape.fan if fanned else "together")


def grip_of(shape: Handshape, facing: float) -> int:
    """`facing` is 1 for a palm that is toward the sensor, 0 for an edge and -1 for a back."""
    fingers = set(shape.fingers)
    if fingers <= {"folded", "tucked"}:
        return {"out": OTHER, "opposed": UNLABELLED}.get(shape.thumb, FIST)
    if fingers == {"straight"}:
        return OTHER if abs(facing) < 0.35 else OPEN if abs(facing) > 0.6 else UNLABELLED
    nearly_closed = fingers <= {"folded", "tucked", "curved"} and shape.fingers.count("curved") == 1
    nearly_open = fingers == {"relaxed"} and shape.fan in ("spread", "split") and abs(facing) > 0.6
    hidden = fingers <= {"folded", "tucked", "curved", "level"} and facing < -0.5  # behind the back of the hand
    return UNLABELLED if nearly_closed or nearly_open or hidden else OTHER


def random_build(rng: np.random.Generator) -> Build:
    scale = rng.uniform(0.8, 1.15) * rng.uniform((0.86, 0.8, 0.88), (1.18, 1.15, 1.12))
    lengths = _LENGTHS * rng.uniform(0.88, 1.1) * rng.uniform(0.95, 1.05, 4)
    girth = rng.uniform(0.85, 1.35)
    flesh = rng.uniform((0.012, 0.0095, 0.018, 0.5, 0.0), (0.016, 0.012, 0.031, 0.9, 0.45))
    flesh[:2] *= math.sqrt(girth)
    return Build(scale, lengths, _RADII * girth, flesh)


def random_joints(shape: Handshape, rng: np.random.Generator) -> Joints:
    """One person's way of making a handshape."""
    low, high = np.array([BENDS[finger] for finger in shape.fingers]).swapaxes(0, 1)
    bends = low + (high - low) * (0.7 * rng.random(2) + 0.3 * rng.random((4, 2)))
    fan = np.array(FANS[shape.fan]) * rng.uniform(0.6, 1.4) + rng.normal(0, 4)
    fan += rng.normal(0, 3 if shape.fan == "spread" else 1, 4)
    bent = [n for n, finger in enumerate(shape.fingers) if finger in ("curved", "level")]
    touched = bent[0] if bent and shape.thumb == "touching" else -1
    tip = rng.uniform(*THUMB_TIPS.get(shape.thumb, THUMB_TIPS["across"]))
    return Joints(np.column_stack([fan, bends]), tip, touched)


def repeated(joints: Joints, rng: np.random.Generator) -> Joints:
    """The same joints as they come out another time."""
    spread = np.where(joints.angles[:, 1:].max(axis=1, keepdims=True) > 15, (2, 7, 7), (1.7, 4, 3))
    angles = joints.angles + spread * (0.7 * rng.normal(size=(4, 3)) + 0.7 * rng.normal(size=3))
    angles[:, 0] *= rng.uniform(0.8, 1.2)
    return Joints(angles, joints.thumb_tip + rng.normal(0, 0.005, 3), joints.touched)


def capsules(joints: Joints, build: Build) -> Array:
    """(n, 7): one end, the other end and the radius. The first five end at the fingertips."""
    solid = _capsules(np.radians(joints.angles), joints.thumb_tip, joints.touched, *build[1:])
    return np.asarray(solid * np.concatenate([build.scale, build.scale, [build.scale.mean()]]))


@compiled
def _capsules(angles: Array, tip: Array, touched: int, lengths: Array, radii: Array, flesh: Array) -> Array:
    palm_radius, thumb_radius, _, taper, web = flesh
    chains = np.empty((5, 4, 3))
    for n in range(4):
        fan, knuckle, middle = angles[n]
        fan *= max(math.cos(knuckle), 0) ** 2  # a folded finger cannot move sideways
        chains[n, 0] = _KNUCKLES[n]
        for bone, (share, bend) in enumerate(
            ((0.49, knuckle), (0.29, knuckle + middle), (0.22, knuckle + 1.6 * middle))
        ):
            along = np.array([math.sin(fan) * math.cos(bend), math.sin(bend), math.cos(fan) * math.cos(bend)])
            chains[n, bone + 1] = chains[n, bone] + share * lengths[n] * along
    root = np.array([-0.016, 0.006, -0.04])
    reach = (chains[touched, 3] + np.array([0, 0, -0.012]) if touched >= 0 else tip) - root
    length = math.sqrt((reach**2).sum())
    reach *= min(0.108 / length, 1)
    # A thumb whose tip is near its root bows outward.
    bow = np.array([-1.0, 0.1, -0.1]) * (0.005 + 0.33 * math.sqrt(max(0.105**2 - length**2, 0)))
    for joint, (share, out) in enumerate(((0.0, 0.0), (0.38, 1.0), (0.73, 0.7), (1.0, 0.0))):
        chains[4, joint] = root + share * reach + out * bow

    parts = [(chains[n, 2], chains[n, 3], 0.88 * (radii[n] if n < 4 else thumb_radius)) for n in range(5)]
    for n in range(4):
        heel = np.array([taper * _KNUCKLES[n, 0] + 0.002, 0.002, -0.04])
        parts.append((heel, chains[n, 0] - np.array([0, 0, 0.003]), palm_radius))
        parts.append((chains[n, 0], chains[n, 1], 1.04 * radii[n]))
        parts.append((chains[n, 1], chains[n, 2], 0.95 * radii[n]))
    webs = chains[:4, 0] + web * (chains[:4, 1] - chains[:4, 0])
    for n in range(3):
        parts.append((webs[n], webs[n + 1], 0.006))
    parts.append((chains[4, 0], chains[4, 1], 1.55 * thumb_radius))
    parts.append((chains[4, 1], chains[4, 2], 1.05 * thumb_radius))
    parts.append((chains[4, 1], np.array([-0.026, 0.002, 0.04 * web]), 0.011))
    solid = np.empty((len(parts), 7))
    for n, (start, end, radius) in enumerate(parts):
        solid[n, :3], solid[n, 3:6], solid[n, 6] = start, end, radius
    return solid
