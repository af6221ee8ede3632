"""Depth sensors of several kinds, with more faults than the simulator's, at the tracker's working resolution."""

from typing import NamedTuple

import cv2
import numpy as np

from cave_gestures.frames import Camera
from cave_gestures.geometry import Array

from .furniture import Random


class Sensor(NamedTuple):
    """`noise` and `step` are metres at a distance of 1 m, and `ragged` is in pixels.

    A surface steeper than `steepest`, in metres of depth for each metre across, may give no reading.
    """

    camera: Camera
    shape: tuple[int, int]
    noise: float
    step: float
    ragged: float
    steepest: float
    farthest: float


def any_sensor(rng: Random) -> Sensor:
    """A time-of-flight sensor or, with coarse steps of depth and ragged outlines, one that projects a pattern."""
    if rng.random() < 0.5:
        focal = 182.7 if rng.random() < 0.7 else rng.uniform(126, 190)
        shape, faults = (round(1.16 * focal), round(1.4 * focal)), rng.uniform((2e-4, 0, 0, 5), (1e-3, 0, 0.4, 40))
    else:
        focal = rng.uniform(135, 175)
        shape, faults = (
            (round(0.86 * focal), round(1.14 * focal)),
            rng.uniform((5e-4, 0, 0.2, 2), (25e-4, 3e-3, 0.9, 20)),
        )
    camera = Camera(focal, focal, shape[1] / 2, shape[0] / 2, mirrored=False)
    noise, step, ragged, steepest = faults.tolist()
    return Sensor(camera, shape, noise, step, ragged, steepest, farthest=4.5 if rng.random() < 0.4 else 8.0)


def field(rng: Random, shape: tuple[int, int], pixels: float) -> Array:
    """Smooth noise of about unit size, which changes over that many pixels."""
    coarse = rng.standard_normal([int(side / pixels) + 2 for side in shape], np.float32)
    return 1.4 * cv2.resize(coarse, shape[::-1])


def measure(sensor: Sensor, metres: Array, owners: Array, darkness: Array, rng: Random) -> tuple[Array, Array]:
    """An image in millimetres, and the owner of each of its pixels.

    `darkness` says for each owner how readily its surface drops out, from 0 to 1.
    """
    rows, columns = np.indices(sensor.shape, np.float32)
    x, y = (along + sensor.ragged * field(rng, sensor.shape, 3) for along in (columns, rows))
    metres, owners = (cv2.remap(each, x, y, cv2.INTER_NEAREST) for each in (metres.clip(max=20), owners))

    beside = np.roll(metres, 1, rng.integers(2))
    slope, luck = np.abs(beside - metres) * sensor.camera.fx / (metres + 1e-3), rng.random(sensor.shape, np.float32)
    lost = slope * luck > sensor.steepest
    lost |= field(rng, sensor.shape, rng.uniform(3, 14)) + 0.15 * metres > 3.6 - 4.5 * darkness[owners.astype(int)]
    if not sensor.step:
        metres = np.where((slope > 15) & (luck < 0.06), metres + 12 * luck * (beside - metres), metres)

    folds = rng.uniform(0, 0.011) * field(rng, sensor.shape, rng.uniform(3, 7))
    metres = metres + folds + sensor.noise * metres**2 * field(rng, sensor.shape, rng.uniform(1, 3))
    lost |= (metres < 0.5) | (metres > sensor.farthest)
    if sensor.step > 1e-3:
        metres = 1 / (sensor.step * np.round(1 / (sensor.step * metres.clip(0.4))))
    return np.where(lost, 0, 1000 * metres).astype(np.uint16), owners
