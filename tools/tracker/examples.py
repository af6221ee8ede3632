"""Batches for training: real and synthetic clouds, disturbed anew each time that they are drawn."""

from collections import deque
from typing import NamedTuple

import numpy as np

from cave_gestures.frames import JOINTS
from cave_gestures.geometry import Array, rotation
from cave_gestures.tracking.blobs import gap_to
from cave_gestures.tracking.orthographic import orthographic_image

from ..chance import one_of
from .clouds import HANDS, Cloud
from .pools import Pools

OTHER_SIDE = [0, 4, 5, 6, 1, 2, 3]
# For the head and the hands: a joint this near a point is in view, and one that far from all is hidden.
IN_VIEW = {0: (0.14, 0.17)} | dict.fromkeys(HANDS, (0.07, 0.1))
FOOLED, MOST_HARD = -3.0, 6000  # a thing with higher log-odds is shown again, among that many


class Batch(NamedTuple):
    """Images, joints from each image's middle, and whether each is in view. What is unknown or absent is NaN."""

    images: Array
    joints: Array
    in_view: Array


def _not_a_person(cloud: Cloud, rng: np.random.Generator) -> Cloud:
    """Real surfaces in no human shape, or the net would learn that whatever is real is a person."""
    if (kind := rng.random()) < 0.35:
        return Cloud(cloud.points @ rotation(0, 0, rng.uniform(120, 240)), None, cloud.spacing)
    if kind < 0.7:  # slices, shuffled and turned on their sides
        parts = np.array_split(cloud.points[np.argsort(cloud.points[:, 2])], rng.integers(4, 8))
        turned = ((part - part.mean(axis=0)) @ rotation(*rng.normal(0, (25, 25, 90))) for part in parts)
        return Cloud(np.concatenate([part + rng.normal(0, (0.15, 0.1, 0.25)) for part in turned]), None, cloud.spacing)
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
    side = one_of(rng, (-1, 1))
    if rng.random() < 0.5:
        edge = side * points[:, 0] + rng.normal(0, 0.15) * points[:, 2]
        return points.compress(edge <= np.quantile(edge, rng.uniform(0.55, 0.95)), axis=0)
    apart = rng.uniform(0.45, 0.8)
    neighbour = neighbour + np.array([side * apart, rng.normal(0, 0.2), rng.normal(0, 0.08)])
    return np.concatenate([points, neighbour[side * neighbour[:, 0] < apart * rng.uniform(0.5, 0.8)]])


def _disturb(cloud: Cloud, clutter: Cloud, neighbour: Cloud, turn: float, rng: np.random.Generator) -> Batch:
    points, joints = cloud.points, cloud.joints
    if joints is not None and rng.random() < 0.08:
        points = _in_a_crowd(points, neighbour.points, rng)
    if joints is not None and rng.random() < 0.15:  # legs out of view or behind a desk
        points = points[points[:, 2] > np.quantile(points[:, 2], rng.uniform(0, 0.45))]
    if joints is not None and rng.random() < 0.05:  # touching furniture
        beside = (one_of(rng, (-1, 1)) * rng.uniform(0.45, 0.8), rng.normal(0, 0.25), rng.uniform(-0.9, -0.2))
        points = np.concatenate([points, clutter.points[: len(points) // 2] + beside])
    mirror = one_of(rng, (-1, 1))
    stretch = rng.uniform(0.88, 1.1) * rng.uniform((0.88, 0.88, 1), (1.12, 1.12, 1)) * (mirror, 1, 1)
    axes = rotation(rng.normal(0, turn), rng.normal(0, 7), rng.normal(0, 3)) * stretch
    points, in_view = np.ascontiguousarray(points, np.float32), np.full(len(JOINTS), np.nan)
    image, middle = orthographic_image(points, axes, cloud.spacing * 1.1)
    if joints is None:
        return Batch(image, np.full((len(JOINTS), 3), np.nan), in_view)
    for joint, (near, far) in IN_VIEW.items():
        gap = gap_to(points, joints[joint].copy())
        in_view[joint] = 1 if gap < near else 0 if gap > far else np.nan
    order = slice(None) if mirror > 0 else OTHER_SIDE
    return Batch(image, joints[order] @ axes.T - middle, in_view[order])


class Examples:
    """Draws batches, with more of the things that the net has lately taken for people."""

    def __init__(self, pools: Pools, rng: np.random.Generator) -> None:
        self._pools, self._rng = pools, rng
        self._hard = deque(pools.things[:100], MOST_HARD)
        self._drawn: list[Cloud] = []

    def batch(self, size: int) -> Batch:
        self._drawn, examples = [], []
        for _ in range(size):
            cloud, turn = self._choose()
            neighbour = self._any(self._pools.real if self._rng.random() < 0.5 else self._pools.synthetic)
            examples.append(_disturb(cloud, self._any(self._pools.things), neighbour, turn, self._rng))
            self._drawn.append(cloud)
        return Batch(*(np.array(column, np.float32) for column in zip(*examples, strict=True)))

    def judged(self, odds: list[float]) -> None:
        """Takes the net's log-odds for the last batch."""
        for cloud, each in zip(self._drawn, odds, strict=True):
            if cloud.joints is None and each > FOOLED and self._rng.random() < 0.6:
                self._hard.append(cloud)

    def _any(self, clouds: list[Cloud] | deque[Cloud]) -> Cloud:
        return clouds[self._rng.integers(len(clouds))]

    def _choose(self) -> tuple[Cloud, float]:
        """A cloud, and by about how many degrees it may be turned."""
        kind, pools = self._rng.random(), self._pools
        if kind < 0.24:
            return self._any(pools.real), 12
        if kind < 0.3:
            return _from_elsewhere(self._any(pools.real), self._rng), 3
        if kind < 0.88:
            return self._any(pools.restaged if kind < 0.5 else pools.synthetic), 5
        if kind < 0.99:
            return self._any(pools.things if kind < 0.94 else self._hard), 10
        return _not_a_person(self._any(pools.real), self._rng), 10
