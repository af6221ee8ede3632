"""Batches for training: real and synthetic clouds, disturbed anew each time that they are drawn."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rich.progress import track

from cave_gestures.frames import JOINTS, Camera
from cave_gestures.geometry import UP, Array, Pose, rotation
from cave_gestures.recording.images import KINECTS
from cave_gestures.tracking.blobs import BlobFinder
from cave_gestures.tracking.portrait import portrait

from . import synthetic
from .synthetic import Cloud

TRAINING_SUBJECTS = "1234"  # 5 and 6 score the tracker
UTD_CAMERA = Camera(*KINECTS[240, 320], mirrored=True)
UTD_JOINTS = [0, 4, 5, 7, 8, 9, 11]
OTHER_SIDE = [0, 4, 5, 6, 1, 2, 3]
HANDS = [3, 6]
OFF_SURFACE = 0.13  # a label this far from every point is the SDK's guess, and is not learnt


def real_clouds(folder: Path) -> list[Cloud]:
    files = sorted(folder.glob(f"*-s[{TRAINING_SUBJECTS}]-*.npz"))
    if not files:
        raise SystemExit(f"{folder} holds no UTD-MHAD clips named ACTION-SUBJECT-TRIAL.npz")
    clouds = []
    for file in track(files, "Reading clips"):
        clip, finder = np.load(file), BlobFinder()
        for index, (depth, skeleton) in enumerate(zip(clip["depth"], clip["skeleton"], strict=True)):
            at_rest = skeleton[[7, 11], 2].max() < skeleton[3, 2]
            if (at_rest and index % 3) or not (blobs := finder.find(depth, UTD_CAMERA, UP)):
                continue
            joints = skeleton[UTD_JOINTS] @ Pose().axes
            off = np.linalg.norm(blobs[0].points - joints[HANDS, None], axis=2).min(axis=1) > OFF_SURFACE
            joints[HANDS] = np.where(off[:, None], np.nan, joints[HANDS])
            clouds.append(synthetic.levelled(blobs[0], UP, joints))
    return clouds


def _not_a_person(cloud: Cloud, rng: np.random.Generator) -> Cloud:
    """Real surfaces in no human shape, or the net would learn that whatever is real is a person."""
    if rng.random() < 0.5:
        return Cloud(cloud.points @ rotation(0, 0, rng.uniform(120, 240)), None, cloud.spacing)
    return Cloud(
        cloud.points[cloud.points[:, 2] <= np.quantile(cloud.points[:, 2], rng.uniform(0.2, 0.4))], None, cloud.spacing
    )


def _from_elsewhere(cloud: Cloud, rng: np.random.Generator) -> Cloud:
    """A real person, perhaps shrunk to a child, as a noisier sensor would see them from above and from one side."""
    turn = rotation(rng.normal(0, 32)) * (rng.uniform(0.62, 0.9) if rng.random() < 0.2 else 1.0)
    points, view = cloud.points @ turn, rotation(0, -rng.uniform(0, 40))
    right, depth, up = (points @ view).T
    cell = 1.3 * cloud.spacing
    column, row = (((along - along.min()) / cell).astype(int) for along in (right, up))
    nearest = np.full((row.max() + 1, column.max() + 1), np.inf)
    np.minimum.at(nearest, (row, column), depth)
    points = points[depth < nearest[row, column] + 0.08]
    points += rng.normal(0, rng.uniform(0, 0.008), (len(points), 1)) * view[:, 1]
    return Cloud(points, None if cloud.joints is None else cloud.joints @ turn, cloud.spacing * rng.uniform(0.85, 1.2))


def _in_a_crowd(points: Array, neighbour: Array, rng: np.random.Generator) -> Array:
    """With one side hidden by somebody else, or with a part of that somebody attached."""
    side = rng.choice((-1, 1))
    if rng.random() < 0.5:
        edge = side * points[:, 0] + rng.normal(0, 0.15) * points[:, 2]
        return points.compress(edge <= np.quantile(edge, rng.uniform(0.55, 0.95)), axis=0)
    apart = rng.uniform(0.45, 0.8)
    neighbour = neighbour + np.array([side * apart, rng.normal(0, 0.2), rng.normal(0, 0.08)])
    return np.concatenate([points, neighbour[side * neighbour[:, 0] < apart * rng.uniform(0.5, 0.8)]])


def _disturb(
    cloud: Cloud, clutter: Cloud, neighbour: Cloud, turn: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    points, joints = cloud.points, cloud.joints
    if joints is not None and rng.random() < 0.15:
        points = _in_a_crowd(points, neighbour.points, rng)
    if joints is not None and rng.random() < 0.25:  # legs out of view or behind a desk
        points = points[points[:, 2] > np.quantile(points[:, 2], rng.uniform(0, 0.45))]
    if joints is not None and rng.random() < 0.1:  # touching furniture
        beside = (rng.choice((-1, 1)) * rng.uniform(0.45, 0.8), rng.normal(0, 0.25), rng.uniform(-0.9, -0.2))
        points = np.concatenate([points, clutter.points[: len(points) // 2] + beside])
    mirror = rng.choice((-1, 1))
    stretch = rng.uniform(0.88, 1.1) * rng.uniform((0.88, 0.88, 1), (1.12, 1.12, 1)) * (mirror, 1, 1)
    axes = rotation(rng.normal(0, turn), rng.normal(0, 7), rng.normal(0, 3)) * stretch
    image, middle = portrait(points.astype(np.float32), axes, cloud.spacing * 1.1)
    if joints is None:
        return image, np.full((len(JOINTS), 3), np.nan)
    return image, (joints if mirror > 0 else joints[OTHER_SIDE]) @ axes.T - middle


def batches(folder: Path, size: int, people: int, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """Images, and joints from each image's middle. Every joint is NaN where the image shows no person."""
    real = real_clouds(folder)
    made = [synthetic.person(rng) for _ in track(range(people), "Rendering people")]
    things = [thing for _ in track(range(people // 20), "Rendering rooms") for thing in synthetic.things(rng)]

    def any_of(clouds: list[Cloud]) -> Cloud:
        return clouds[rng.integers(len(clouds))]

    def example() -> tuple[Array, Array]:
        kind = rng.random()
        if kind < 0.24:
            cloud, turn = any_of(real), 12
        elif kind < 0.48:
            cloud, turn = _from_elsewhere(any_of(real), rng), 3
        elif kind < 0.92:
            cloud, turn = any_of(made), 5
        else:
            cloud, turn = any_of(things) if kind < 0.98 else _not_a_person(any_of(real), rng), 10
        return _disturb(cloud, any_of(things), any_of(real if kind < 0.48 else made), turn, rng)

    while True:
        images, joints = zip(*(example() for _ in range(size)), strict=True)
        yield np.array(images), np.array(joints, np.float32)
