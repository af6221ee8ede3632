"""Synthetic hands of every build, seen from every side, cut out as the live pipeline cuts them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cave_gestures.frames import Camera
from cave_gestures.geometry import UP, Array, Pose, rotation, unit
from cave_gestures.sources.simulator.fingers import SHAPES, WRIST, HandShape, hand_capsules
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera
from cave_gestures.tracking.hands import cut_hand

FIST, OPEN, OTHER = range(3)
CAMERA, SHAPE, POSE = Camera(KINECT2.fx, KINECT2.fy, 99.5, 99.5, mirrored=False), (200, 200), Pose()
_SENSOR = DepthCamera(POSE, np.empty((0, 3, 3)), CAMERA, SHAPE)


def photograph(shape: HandShape, turn: Array, distance: float, rng: np.random.Generator) -> Array | None:
    """A right hand of random build. `turn` rotates it from facing the sensor with its fingers up."""
    size = rng.uniform(0.8, 1.15)
    build = size * rng.uniform((0.88, 0.8, 0.88), (1.18, 1.1, 1.08))
    capsules, place = hand_capsules(shape), np.array([0, -distance, 0])
    wrist = -WRIST * build[2] * UP
    elbow = wrist + 0.27 * size * unit(rng.normal((0, -0.5, -0.9), (0.5, 0.5, 0.2)))
    ends = np.vstack([capsules[:, :6] * np.tile(build, 2), [*(wrist + 0.05 * (elbow - wrist)), *elbow]])
    radii = size * np.append(capsules[:, 6] * rng.uniform(0.9, 1.35), rng.uniform(0.025, 0.036))
    ends = (ends.reshape(-1, 3) @ turn.T + place).reshape(-1, 6)
    depth = _SENSOR.capture(np.column_stack([ends, radii]), rng)
    joints = np.array([place, ends[-1, 3:]]) + rng.normal(0, 0.02, (2, 3))
    return cut_hand(depth, CAMERA, POSE, joints[0], joints[1], left=False)


def _shape(kind: int, rng: np.random.Generator) -> HandShape:
    thumb, spread = rng.random(), rng.uniform(0, 1.3)
    if kind == FIST:
        thumb, spread = (thumb, 0.0) if rng.random() < 0.4 else (rng.uniform(0.75, 1), spread)
        curls = rng.uniform(0.82, 1.05) + rng.normal(0, 0.04, 4)
    elif kind == OPEN:
        spread, curls = spread * (rng.random() < 0.75), rng.uniform(0, 0.1) + rng.normal(0, 0.03, 4)
    elif rng.random() < 0.45:  # relaxed or cupped
        thumb, spread = 0.4 * thumb, 0.5 * spread
        curls = rng.uniform(0.24, 0.38) + np.linspace(-1, 1, 4) * rng.uniform(0, 0.1)
    elif rng.random() < 0.15:
        return replace(SHAPES["thumb-up"], spread=rng.uniform(0.7, 1))
    else:  # up to three fingers out
        curls = rng.uniform(0.8, 1, 4)
        curls[rng.choice(4, rng.choice((1, 1, 2, 2, 3)), replace=False, p=(0.5, 0.27, 0.08, 0.15))] = rng.uniform(
            0, 0.15
        )
    return HandShape((thumb, *curls.clip(0, 1).tolist()), spread)


def _roughen(image: Array, rng: np.random.Generator) -> Array:
    """Lost readings and extra noise; a third of the hands keep only their mask."""
    kept = (image > 0) & (rng.random(image.shape) > rng.choice((0, 0, 0.005, 0.02)))
    depth = 1.0 if rng.random() < 0.35 else image + rng.normal(0, rng.uniform(0, 3), image.shape)
    return np.asarray(kept * depth, np.float32)


def examples(rng: np.random.Generator) -> Iterator[tuple[Array, int]]:
    """Without end. An open hand counts as open only while its palm or its back is toward the sensor."""
    while True:
        kind = int(rng.choice(3, p=(0.3, 0.3, 0.4)))
        heading = rng.normal(0, 35) + (180 if rng.random() < 0.2 else 0)
        turn = rotation(0, 0, rng.normal(0, 35)) @ rotation(heading, rng.normal(-8, 32))
        image = photograph(_shape(kind, rng), turn, rng.uniform(0.9, 2.7), rng)
        facing = abs(turn[1, 1])
        if image is not None and not (kind == OPEN and 0.35 < facing < 0.6):
            yield _roughen(image, rng), OTHER if kind == OPEN and facing <= 0.35 else kind
