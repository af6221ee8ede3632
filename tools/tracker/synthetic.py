"""Synthetic training clouds: people of every build in random stances, and things that are not people."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from cave_gestures.frames import JOINTS, Camera
from cave_gestures.geometry import Array, Point, Pose, as_point, rotation, unit
from cave_gestures.sources.simulator.body import HANGING, Build, Stance, figure
from cave_gestures.sources.simulator.optics import DepthCamera, box
from cave_gestures.tracking.blobs import Blob, BlobFinder, level_axes

# The Kinect v2 at the half resolution that the tracker works in.
CAMERA, SHAPE = Camera(182.7, 182.7, 127.5, 105.5, mirrored=False), (212, 256)
NO_PANELS, NO_CAPSULES = np.empty((0, 3, 3)), np.empty((0, 7))


class Cloud(NamedTuple):
    """Points and joints, levelled and centred. Joints are NaN where they are unknown, and None for a thing."""

    points: Array
    joints: Array | None
    spacing: float


def levelled(blob: Blob, up: Array, joints: Array | None) -> Cloud:
    axes = level_axes(up, blob.centre)
    points = ((blob.points - blob.centre) @ axes.T).astype(np.float32)
    return Cloud(points, None if joints is None else (joints - blob.centre) @ axes.T, blob.spacing)


def _hand(rng: np.random.Generator, side: int) -> Point:
    kind = rng.random()
    if kind < 0.3:
        offset = np.array(HANGING) + rng.normal(0, (0.05, 0.08, 0.03))
    elif kind < 0.55:  # in front of the chest or face, where it is hardest to see
        offset = rng.uniform((-0.42, 0.17, -0.35), (0.1, 0.5, 0.3))
    else:
        offset = unit(rng.normal((0.3, 0.6, 0.1), (0.7, 0.55, 0.75))) * rng.uniform(0.28, 0.64)
        offset[1] = max(offset[1], 0.17 if offset[0] < 0 and offset[2] < 0.35 else -0.2)
    return as_point(offset * (side, 1, 1))


def crossed(stance: Stance, rng: np.random.Generator) -> Stance:
    """With the arms folded, or crossed before the chest, one forearm in front of the other."""
    height, across = rng.uniform(-0.28, 0.12), rng.uniform(0.24, 0.38)
    left, right = (
        as_point(rng.normal((side * across, forward, height), 0.02))
        for side, forward in zip((1, -1), rng.permutation([0.16, 0.23]) + rng.uniform(0, 0.08), strict=True)
    )
    return replace(stance, left_hand=left, right_hand=right, elbows_out=(rng.uniform(0.05, 0.5),) * 2)


def any_stance(rng: np.random.Generator) -> Stance:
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


def _sensor(rng: np.random.Generator) -> Pose:
    distance, height = rng.uniform(1.2, 4.2), rng.uniform(0.6, 3.1)
    pitch = np.degrees(np.arctan2(1.25 - height, distance)) + rng.normal(0, 5)
    return Pose((0.0, distance, height), (180 + rng.normal(0, 10), pitch, 0.0))


def _roughen(depth: Array, rng: np.random.Generator) -> Array:
    """Folds of cloth, ragged outlines and holes, so that the net cannot tell these images from real ones."""

    def field(across: int, size: float) -> Array:
        return cv2.resize(size * rng.standard_normal((across, across), np.float32), SHAPE[::-1])

    rows, columns = np.indices(SHAPE, np.float32)
    ragged = rng.uniform(0, 0.9)
    depth = cv2.remap(depth, columns + field(80, ragged), rows + field(80, ragged), cv2.INTER_NEAREST)
    folds = field(50, rng.uniform(0, 14))
    keep = (depth > 0) & (field(30, 1) < rng.uniform(1.7, 4))
    return np.where(keep, depth + folds, 0).astype(np.uint16)


def person(rng: np.random.Generator) -> Cloud:
    while True:
        build = Build(
            height=rng.uniform(1.0, 1.5) if rng.random() < 0.25 else rng.uniform(1.5, 1.98),
            girth=rng.uniform(0.82, 1.35),
            shoulders=rng.uniform(0.88, 1.18),
            limbs=rng.uniform(0.8, 1.4),
            hair=rng.uniform(0.01, 0.2) if rng.random() < 0.3 else 0.0,
            skirt=rng.random() < 0.12,
        )
        stance = any_stance(rng)
        body, pose = figure(build, crossed(stance, rng) if rng.random() < 0.15 else stance), _sensor(rng)
        depth = _roughen(DepthCamera(pose, NO_PANELS, CAMERA, SHAPE).capture(body.capsules, rng), rng)
        joints = (np.array([body.joints[name] for name in JOINTS]) - pose.position) @ pose.axes
        if blobs := BlobFinder().find(depth, CAMERA, pose.axes[2]):
            return levelled(blobs[0], pose.axes[2], joints)


def things(rng: np.random.Generator) -> list[Cloud]:
    """Whatever is left of a cluttered, empty room once the floor and walls are taken out."""
    size = rng.uniform((1.3, 1.0, 2.3), (3.0, 3.0, 3.2))
    panels, capsules = [box(np.array([-size[0], -size[1], 0]), np.array([size[0], 4.5, size[2]]))], [NO_CAPSULES]
    for _ in range(rng.integers(3, 8)):
        place, turn = np.array([*rng.uniform(-size[:2], (size[0], 1)), 0]), rotation(rng.uniform(0, 360)).T
        height, base = rng.uniform(0.5, 2.3), 0.0
        if rng.random() < 0.6:  # cupboards, stacked boxes, a screen on its stand
            for top in np.sort(np.r_[rng.uniform(0, height, rng.integers(0, 4)), height]):
                half, shift = rng.uniform(0.03, 0.45, 2), rng.normal(0, 0.08, 2)
                panels.append(box(np.r_[shift - half, base], np.r_[shift + half, top + 0.01]) @ turn + place)
                base = top
        else:  # plants, tripods, lamps, pillars, bags
            count = rng.integers(1, 10)
            ends = rng.uniform((-0.35, -0.35, 0) * 2, (0.35, 0.35, height) * 2, (count, 6))
            ends[0] = 0, 0, 0, 0, 0, height
            capsules.append(np.c_[ends + np.tile(place, 2), rng.uniform(0.02, rng.uniform(0.05, 0.3), count)])
    pose = _sensor(rng)
    depth = DepthCamera(pose, np.concatenate(panels), CAMERA, SHAPE).capture(np.concatenate(capsules), rng)
    return [
        levelled(blob, pose.axes[2], None) for blob in BlobFinder().find(_roughen(depth, rng), CAMERA, pose.axes[2])
    ]
