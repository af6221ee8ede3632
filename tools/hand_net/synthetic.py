"""Images of synthetic hands from varied sensors: families of postures that are easy to confuse, and grips."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from cave_gestures.frames import Camera
from cave_gestures.geometry import UP, Array, Pose, rotation, unit
from cave_gestures.sources.simulator.fingers import WRIST, HandShape, hand_capsules
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera
from cave_gestures.tracking.hands import cut_hand
from recognizers.compiled import compiled
from recognizers.grip import FEWEST_PIXELS
from recognizers.hand_net import net_input

from ..chance import one_of
from . import anatomy

POSTURES, TAKES = 4, 3  # in a family, and of each posture
CAMERA, SHAPE, POSE = Camera(KINECT2.fx, KINECT2.fy, 99.5, 99.5, mirrored=False), (200, 200), Pose()
_SENSOR = DepthCamera(POSE, np.empty((0, 3, 3)), CAMERA, SHAPE)


class Example(NamedTuple):
    planes: Array  # as the net takes them
    tips: Array  # (15,): the fingertips from the palm, on the room's axes
    handshape: anatomy.Handshape
    turn: Array  # the posture's own rotation, around which its takes vary


class Sensor(NamedTuple):
    live: bool  # the simulator's sensor with `cut_hand`, and not some other
    faults: Array  # (4,) from 0 to 1: blur, a ragged edge, lost readings and noise
    stub: float  # metres of forearm that are left on
    distance: float
    forearm: Array  # its direction, on the hand's axes
    smear: float  # metres over which structured light blurs, or 0


def photograph(shape: HandShape, turn: Array, distance: float, rng: np.random.Generator) -> Array | None:
    """The simulator's right hand, of random build. `turn` rotates it from facing the sensor with its fingers up."""
    size = rng.uniform(0.8, 1.15)
    build = size * rng.uniform((0.88, 0.8, 0.88), (1.18, 1.1, 1.08))
    capsules, wrist = hand_capsules(shape), -WRIST * build[2] * UP
    elbow = wrist + 0.27 * size * unit(rng.normal((0, -0.5, -0.9), (0.5, 0.5, 0.2)))
    ends = np.vstack([capsules[:, :6] * np.tile(build, 2), [*(wrist + 0.05 * (elbow - wrist)), *elbow]])
    radii = size * np.append(capsules[:, 6] * rng.uniform(0.9, 1.35), rng.uniform(0.025, 0.036))
    return _tracked(_turned(np.column_stack([ends, radii]), turn), distance, rng)


def _turned(capsules: Array, turn: Array) -> Array:
    return np.column_stack([(capsules[:, :6].reshape(-1, 3) @ turn.T).reshape(-1, 6), capsules[:, 6]])


def _tracked(capsules: Array, distance: float, rng: np.random.Generator) -> Array | None:
    """The hand as the simulator's sensor sees it and the live pipeline cuts it out. The last capsule is the forearm."""
    place = np.array([0, -distance, 0])
    placed = capsules + np.array([*place, *place, 0])
    depth = _SENSOR.capture(placed, rng)
    joints = np.array([place, placed[-1, 3:6]]) + rng.normal(0, 0.02, (2, 3))
    return cut_hand(depth, CAMERA, POSE, joints[0], joints[1], left=False)


def _cropped(capsules: Array, pixel: float, stub: float, rng: np.random.Generator) -> Array:
    """The hand as some other sensor and segmenter might give it: cut straight across, `stub` below the wrist."""
    wrist, along = capsules[-1, :3], unit(capsules[-1, 3:6] - capsules[-1, :3] + rng.normal(0, 0.03, 3))
    shift = np.tile(rng.uniform(0, pixel, 3), 2)
    return _draw(capsules[:, :6] + shift, capsules[:, 6].copy(), pixel, along, float(wrist @ along + stub))


@compiled
def _draw(ends: Array, radii: Array, pixel: float, along: Array, limit: float) -> Array:
    """An orthographic depth image in millimetres, without what lies beyond `limit` in the direction `along`."""
    half = int(0.19 / pixel)
    image = np.zeros((2 * half, 2 * half), np.float32)
    for n in range(len(ends)):
        a, b, radius = ends[n, :3], ends[n, 3:], radii[n]
        steps = int(math.sqrt(((b - a) ** 2).sum()) / (0.4 * radius)) + 1
        for step in range(steps + 1):
            share = step / steps
            x, y, z = a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])
            if x * along[0] + y * along[1] + z * along[2] > limit + radius:
                continue
            for r in range(
                max(int(half - (z + radius) / pixel), 0), min(int(half - (z - radius) / pixel) + 1, 2 * half)
            ):
                for c in range(
                    max(int(half - (x + radius) / pixel), 0), min(int(half - (x - radius) / pixel) + 1, 2 * half)
                ):
                    u, v = (half - c) * pixel, (half - r) * pixel
                    spare = radius**2 - (u - x) ** 2 - (v - z) ** 2
                    if spare > 0 and u * along[0] + y * along[1] + v * along[2] < limit:
                        depth = 1000 * (2 - y - math.sqrt(spare))
                        image[r, c] = min(image[r, c], depth) if image[r, c] else depth
    return image


def _smeared(image: Array, sigma: float, faults: Array, rng: np.random.Generator) -> Array:
    """As structured light sees a hand: swollen, with webbed fingers, a wobbly edge and depth in steps."""
    left, top, width, height = cv2.boundingRect((image > 0).view(np.uint8))
    depth = np.pad(image[top : top + height, left : left + width], 4)
    cover, depth = (cv2.GaussianBlur(each, (0, 0), sigma) for each in ((depth > 0).astype(np.float32), depth))
    wobble = sigma * cv2.GaussianBlur(rng.normal(0, 0.1 + 0.3 * faults[1], depth.shape), (0, 0), 0.7 * sigma)
    step = 1 + 11 * faults[3]
    kept = (cover > 0.05) & (cover + wobble > 0.22 + 0.3 * faults[2])
    return np.asarray(kept * step * np.rint(depth / np.maximum(cover, 0.05) / step), np.float32)


def _roughened(image: Array, faults: Array, rng: np.random.Generator) -> Array:
    left, top, width, height = cv2.boundingRect((image > 0).view(np.uint8))
    depth: Array = np.zeros((height + 2, width + 2), np.float32)
    depth[1:-1, 1:-1] = image[top : top + height, left : left + width]
    kept = depth > 0
    cover = cv2.GaussianBlur(kept.astype(np.float32), (3, 3), 0.7)
    if faults[0] > 0.6:
        depth = cv2.GaussianBlur(depth, (3, 3), 0.7) / np.maximum(cover, 1e-3)
        kept = cover > faults[0] - 0.35
    luck = rng.random(depth.shape)
    kept &= luck > max(faults[1] - 0.6, 0) * (cover < 0.9) + 0.06 * max(faults[2] - 0.7, 0)
    if faults[2] < 0.2:  # a shadow between fingers
        row, column = (rng.uniform(0.3, 0.7, 2) * depth.shape).astype(int)
        kept[row : row + rng.integers(1, 3), column : column + rng.integers(1, 4)] = False
    return np.asarray(kept * (depth + rng.normal(0, 5 * faults[3] ** 2, depth.shape)), np.float32)


def _random_turn(rng: np.random.Generator) -> Array:
    """Mostly with the palm toward the sensor and the fingers up, but any way at all."""
    view = anatomy.pick(rng, palm=5, oblique=2.5, edge=1.2, back=1.5)
    heading = rng.normal(
        *{"palm": (0, 15), "oblique": (0, 45), "edge": (one_of(rng, (-75, 75)), 20)}.get(view, (180, 35))
    )
    roll = rng.uniform(-180, 180) if rng.random() < 0.28 else rng.normal(0, 16)
    return np.asarray(rotation(0, 0, roll) @ rotation(heading, rng.normal(-5, 15 if rng.random() < 0.55 else 35)))


def _random_sensor(rng: np.random.Generator, live: bool) -> Sensor:
    faults, stub = rng.random(4), rng.uniform(-0.012, 0.03)
    distance = rng.uniform(1.1, 2.6) if live else rng.uniform(0.8, 2.5)
    forearm = rng.normal((0, -0.5, -0.9), (0.45, 0.45, 0.2)) if live else rng.normal((0, -0.1, -1), 0.2)
    if live:
        faults[:2] = 0  # that sensor has its own
    smear = rng.uniform(0.003, 0.008) if not live and rng.random() < 0.33 else 0.0
    return Sensor(live, faults, stub, distance, forearm, smear)


def _take(
    joints: anatomy.Joints, build: anatomy.Build, turn: Array, sensor: Sensor, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The net's input, and the fingertips."""
    wrist, radius = anatomy.WRIST * build.scale, build.flesh[2] * build.scale[0] * (1.2 if sensor.live else 1)
    elbow = wrist + 0.27 * unit(sensor.forearm + rng.normal(0, 0.15, 3))
    solid = _turned(np.vstack([anatomy.capsules(joints, build), [*wrist, *elbow, radius]]), turn)
    away = min(sensor.distance * rng.uniform(0.85, 1.15), 2.65)
    image = _tracked(solid, away, rng) if sensor.live else None
    if image is None or np.count_nonzero(image) < FEWEST_PIXELS:
        image = _cropped(solid, away / KINECT2.fx, sensor.stub + rng.normal(0, 0.007), rng)
    if sensor.smear:
        image = _smeared(image, sensor.smear * KINECT2.fx / away, sensor.faults, rng)
    else:
        image = _roughened(image, sensor.faults, rng)
    return net_input(image), solid[:5, 3:6].ravel()


def family(rng: np.random.Generator) -> list[Example]:
    """`TAKES` takes each of `POSTURES` postures, before one sensor. All but the last are neighbours."""
    first, turn, build = anatomy.random_handshape(rng), _random_turn(rng), anatomy.random_build(rng)
    shapes = [first]
    while len(shapes) < POSTURES:
        shape = anatomy.neighbour(first, rng) if len(shapes) < POSTURES - 1 else anatomy.random_handshape(rng)
        if anatomy.appearance(shape) not in map(anatomy.appearance, shapes):
            shapes.append(shape)
    sensor, examples = _random_sensor(rng, rng.random() < 0.3), []
    for shape in shapes:
        joints, own_turn = anatomy.random_joints(shape, rng), turn @ rotation(*rng.normal(0, 4, 3))
        for take in range(TAKES):
            stranger = take == TAKES - 1 and rng.random() < 0.5
            person = anatomy.random_build(rng) if stranger else build
            made = anatomy.random_joints(shape, rng) if stranger else anatomy.repeated(joints, rng)
            seen = rotation(*rng.normal(0, (9, 9, 7))) @ own_turn
            examples.append(Example(*_take(made, person, seen, sensor, rng), anatomy.appearance(shape), own_turn))
    return examples


def _simulators_shape(kind: str, rng: np.random.Generator) -> HandShape:
    thumb, spread = rng.random(), rng.uniform(0, 1.3) * (rng.random() < 0.7)
    if kind == "folded":
        thumb, spread = (thumb, 0.0) if rng.random() < 0.4 else (rng.uniform(0.75, 1), spread)
    elif kind == "relaxed":
        thumb, spread = 0.4 * thumb, 0.35 * spread
    middle = rng.uniform(*{"folded": (0.82, 1.05), "straight": (0, 0.13), "relaxed": (0.24, 0.38)}[kind])
    curls = middle + rng.normal(0, 0.03, 4) + (kind == "relaxed") * np.linspace(-1, 1, 4) * rng.uniform(0, 0.1)
    return HandShape((thumb, *curls.clip(0, 1).tolist()), spread)


def grip_example(rng: np.random.Generator) -> tuple[Array, int]:
    """The net's input for a fist, an open hand, a relaxed one or any other, and which grip that is."""
    kind, shape = anatomy.pick(rng, folded=30, tucked=3, straight=28, relaxed=16, any=30), anatomy.random_handshape(rng)
    shape = shape if kind == "any" else shape._replace(fingers=(kind,) * 4)
    turn = _random_turn(rng)
    if rng.random() < (0.5 if kind == "relaxed" else 0.1):  # in line with an arm that reaches toward the sensor
        turn = rotation(rng.normal(0, 25), rng.uniform(-110, -20)) @ rotation(rng.normal(0, 70))
    facing = turn[1, 1]
    if kind in ("folded", "straight", "relaxed") and rng.random() < 0.35:
        image = photograph(_simulators_shape(kind, rng), turn, rng.uniform(1.0, 2.65), rng)
        if image is not None:
            planes = net_input(_roughened(image, rng.random(4) * (0, 0, 1, 0.7), rng))
            return planes, anatomy.grip_of(shape._replace(thumb="across", fan="together"), facing)
    sensor = _random_sensor(rng, rng.random() < 0.45)
    planes, _ = _take(anatomy.random_joints(shape, rng), anatomy.random_build(rng), turn, sensor, rng)
    return planes, anatomy.grip_of(shape, facing)
