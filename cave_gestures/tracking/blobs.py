"""Cuts a depth image into clouds of points that could each be one person."""

import math
from typing import NamedTuple

import numpy as np

from recognizers.compiled import compiled

from ..frames import Camera
from ..geometry import Array
from .claims import FARTHEST, NOTHING, UNCLAIMED, along, are_joined, claim, without_people
from .planes import find_planes, floor_normal, is_structure

WORKING_FOCAL_LENGTH = 160  # pixels; finer images are thinned to about this
FRAMES_BETWEEN_SURVEYS = 30
TRUNK_AREA, LIMB_AREA, LARGEST_AREA = 0.07, 0.11, 1.6  # square metres facing the sensor
SHORTEST, TALLEST, WIDEST = 0.45, 2.7, 2.4
REACH = 0.95
MOST_BLOBS = 32
SCRAP_AREA = 0.04  # with less of them in view, nobody can be followed
NO_BONES = np.empty((0, 2, 8))

# The columns of a table of connected pieces. Positions are in the levelled frame.
AREA, COUNT, MEAN, LOW, HIGH, TOP, BOTTOM, LEFT, RIGHT, CLAIMANT, COLUMNS = 0, 1, 2, 5, 8, 11, 12, 13, 14, 15, 16


class Blob(NamedTuple):
    points: Array  # (n, 3) float32: right, depth and up from the sensor
    centre: Array
    spacing: float  # metres between neighbouring points
    person: int | None  # the index of the bones that claimed it

    @property
    def area(self) -> float:
        return len(self.points) * self.spacing**2


class BlobFinder:
    """Remembers the floor and walls between frames, and looks for them again about once a second."""

    def __init__(self) -> None:
        self.up = np.array([0.0, 0.0, 1.0])
        self.planes = np.empty((0, 10))
        self._age = FRAMES_BETWEEN_SURVEYS

    def find(
        self, depth: Array, camera: Camera, expected_up: Array, bones: Array = NO_BONES, scenery: Array | None = None
    ) -> list[Blob]:
        """The largest first. `expected_up` is in the sensor's frame; a floor in view corrects it, as `self.up`.

        `bones` are those of the people who are expected, as `claim` takes them. `scenery` masks pixels to leave out.
        """
        stride = stride_of(camera)
        angle = stride / camera.fx
        fx = -camera.fx if camera.mirrored else camera.fx
        points = _unproject(depth, stride, fx, camera.fy, camera.cx, camera.cy)
        if self._age >= FRAMES_BETWEEN_SURVEYS:
            self.planes, self._age = find_planes(without_people(points, bones), angle, expected_up), 0
            self.up = floor_normal(self.planes, expected_up)
        self._age += 1

        axes = level_axes(self.up, np.array([0.0, 1.0, 0.0]))
        claims = _unclaimed(points, self.planes, np.zeros(points.shape[:2], np.bool_) if scenery is None else scenery)
        claimants = claim(points, claims, bones, axes, angle)
        labels, count = _connect(points, claims, angle)
        pieces = _measure(points, labels, claims, count, axes, angle)
        clouds, ends, centres = _gather(
            points, labels, _assemble(pieces, np.argsort(-pieces[:, AREA]), claimants), pieces
        )
        blobs = (
            Blob(clouds[start:end], centre, float(centre[1]) * angle, n if n < len(bones) else None)
            for n, (start, end, centre) in enumerate(zip(ends[:-1], ends[1:], centres, strict=True))
        )
        return sorted((blob for blob in blobs if blob.area >= SCRAP_AREA), key=lambda blob: -blob.area)


def stride_of(camera: Camera) -> int:
    return max(round(camera.fx / WORKING_FOCAL_LENGTH), 1)


@compiled
def level_axes(up: Array, toward: Array) -> Array:
    """Rows right, forward and up, with forward as close to `toward` as a level direction can be."""
    axes = np.empty((3, 3))
    for n in range(3):  # np.cross, and assigning whole rows, take seconds to compile
        axes[0, n], axes[2, n] = toward[n - 2] * up[n - 1] - toward[n - 1] * up[n - 2], up[n]
    length = math.sqrt(axes[0, 0] ** 2 + axes[0, 1] ** 2 + axes[0, 2] ** 2) + 1e-12
    for n in range(3):
        axes[0, n] /= length
    for n in range(3):
        axes[1, n] = up[n - 2] * axes[0, n - 1] - up[n - 1] * axes[0, n - 2]
    return axes


@compiled
def _unproject(depth: Array, stride: int, fx: float, fy: float, cx: float, cy: float) -> Array:
    points = np.zeros((depth.shape[0] // stride, depth.shape[1] // stride, 3), np.float32)
    for row in range(points.shape[0]):
        for column in range(points.shape[1]):
            metres = depth[row * stride, column * stride] * 0.001
            if 0 < metres < FARTHEST:
                points[row, column, 0] = (column * stride - cx) / fx * metres
                points[row, column, 1] = metres
                points[row, column, 2] = (cy - row * stride) / fy * metres
    return points


@compiled
def _unclaimed(points: Array, planes: Array, scenery: Array) -> Array:
    claims = np.full(points.shape[:2], NOTHING, np.int32)
    for row in range(points.shape[0]):
        for column in range(points.shape[1]):
            x, depth, z = points[row, column, 0], points[row, column, 1], points[row, column, 2]
            if depth > 0 and not scenery[row, column] and not is_structure(planes, x, depth, z):
                claims[row, column] = UNCLAIMED
    return claims


@compiled
def _root(parents: Array, label: int) -> int:
    while parents[label] != label:
        parents[label] = parents[parents[label]]
        label = parents[label]
    return label


@compiled
def _connect(points: Array, claims: Array, angle: float) -> tuple[Array, int]:
    """Numbers each smooth surface that has one claimant, or none; -1 on the floor and walls."""
    rows, columns = points.shape[:2]
    labels, parents, used = np.full((rows, columns), -1, np.int32), np.empty(rows * columns, np.int32), 0
    for row in range(rows):
        for column in range(columns):
            label, depth, claimant = -1, points[row, column, 1], claims[row, column]
            if claimant == NOTHING:
                continue
            if column and claims[row, column - 1] == claimant and are_joined(depth, points[row, column - 1, 1], angle):
                label = labels[row, column - 1]
            if row and claims[row - 1, column] == claimant and are_joined(depth, points[row - 1, column, 1], angle):
                above = labels[row - 1, column]
                if label >= 0 and label != above:
                    first, second = _root(parents, label), _root(parents, above)
                    parents[max(first, second)] = min(first, second)
                label = above
            if label < 0:
                label = parents[used] = used
                used += 1
            labels[row, column] = label

    numbers, count = np.empty(used, np.int32), 0
    for label in range(used):
        if parents[label] == label:
            numbers[label], count = count, count + 1
        else:
            numbers[label] = numbers[_root(parents, label)]
    for row in range(rows):
        for column in range(columns):
            if labels[row, column] >= 0:
                labels[row, column] = numbers[labels[row, column]]
    return labels, count


@compiled
def _measure(points: Array, labels: Array, claims: Array, count: int, axes: Array, angle: float) -> Array:
    pieces = np.zeros((count, COLUMNS))
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            n = labels[row, column]
            if n < 0:
                continue
            x, depth, z = points[row, column, 0], points[row, column, 1], points[row, column, 2]
            first = pieces[n, COUNT] == 0
            pieces[n, AREA] += (depth * angle) ** 2
            pieces[n, COUNT] += 1
            for axis in range(3):
                value = along(axes, axis, x, depth, z)
                pieces[n, MEAN + axis] += (value - pieces[n, MEAN + axis]) / pieces[n, COUNT]
                pieces[n, LOW + axis] = value if first else min(value, pieces[n, LOW + axis])
                pieces[n, HIGH + axis] = value if first else max(value, pieces[n, HIGH + axis])
            if first:
                pieces[n, TOP], pieces[n, LEFT], pieces[n, CLAIMANT] = row, column, claims[row, column]
            pieces[n, BOTTOM] = row
            pieces[n, LEFT], pieces[n, RIGHT] = min(column, pieces[n, LEFT]), max(column, pieces[n, RIGHT])
    return pieces


@compiled
def _belongs(piece: Array, trunk: Array) -> bool:
    """An arm held toward the sensor is cut off from its body, and an arm held across cuts the body in two."""
    distance = np.hypot(piece[MEAN] - trunk[MEAN], piece[MEAN + 1] - trunk[MEAN + 1])
    if piece[AREA] >= LIMB_AREA:
        return bool(distance < 0.3)
    gap = max(
        piece[TOP] - trunk[BOTTOM], trunk[TOP] - piece[BOTTOM], piece[LEFT] - trunk[RIGHT], trunk[LEFT] - piece[RIGHT]
    )
    behind = piece[MEAN + 1] - trunk[MEAN + 1]
    far_arm = piece[COUNT] > 10 and piece[MEAN + 2] > trunk[MEAN + 2]  # of somebody who stands side-on
    return bool(distance < REACH and gap <= 4 and behind < (0.8 if far_arm else 0.45 if piece[COUNT] > 3 else 0.1))


@compiled
def _attach(piece: Array, trunk: Array) -> None:
    if trunk[AREA] == 0:
        for column in range(COLUMNS):
            trunk[column] = piece[column]
    trunk[TOP], trunk[BOTTOM] = min(trunk[TOP], piece[TOP]), max(trunk[BOTTOM], piece[BOTTOM])
    trunk[LEFT], trunk[RIGHT] = min(trunk[LEFT], piece[LEFT]), max(trunk[RIGHT], piece[RIGHT])


@compiled
def _assemble(pieces: Array, largest_first: Array, claimants: int) -> Array:
    """The blob that each piece is part of, or -1. The first blobs are the claimants', and may be empty."""
    owners, trunks, count = np.full(len(pieces), -1), np.zeros((MOST_BLOBS, COLUMNS)), claimants
    for n in largest_first:
        if pieces[n, CLAIMANT] != UNCLAIMED:
            owners[n] = int(pieces[n, CLAIMANT])
            _attach(pieces[n], trunks[owners[n]])
    for n in largest_first:
        piece, nearest = pieces[n], np.inf
        height = piece[HIGH + 2] - piece[LOW + 2]
        width = max(piece[HIGH] - piece[LOW], piece[HIGH + 1] - piece[LOW + 1])
        if owners[n] >= 0 or piece[AREA] > LARGEST_AREA or height > TALLEST or width > WIDEST:
            continue
        for blob in range(count):
            distance = np.hypot(piece[MEAN] - trunks[blob, MEAN], piece[MEAN + 1] - trunks[blob, MEAN + 1])
            if trunks[blob, AREA] > 0 and distance < nearest and _belongs(piece, trunks[blob]):
                owners[n], nearest = blob, distance
        if owners[n] < 0 and piece[AREA] >= TRUNK_AREA and height >= SHORTEST and count < MOST_BLOBS:
            owners[n], count = count, count + 1
        if owners[n] >= 0:
            _attach(piece, trunks[owners[n]])
    return owners


@compiled
def _gather(points: Array, labels: Array, owners: Array, pieces: Array) -> tuple[Array, Array, Array]:
    count = 0
    for owner in owners:
        count = max(count, owner + 1)
    ends = np.zeros(count + 1, np.int64)
    for n in range(len(owners)):
        for later in range(owners[n] + 1, count + 1 if owners[n] >= 0 else 0):
            ends[later] += int(pieces[n, COUNT])
    clouds, filled, centres = np.empty((ends[-1], 3), np.float32), ends[:-1].copy(), np.zeros((count, 3))
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            blob = owners[labels[row, column]] if labels[row, column] >= 0 else -1
            if blob >= 0:
                for axis in range(3):
                    clouds[filled[blob], axis] = points[row, column, axis]
                    centres[blob, axis] += points[row, column, axis] / (ends[blob + 1] - ends[blob])
                filled[blob] += 1
    return clouds, ends, centres


@compiled
def gap_to(points: Array, place: Array) -> float:
    nearest = np.inf
    for n in range(len(points)):
        distance = (points[n, 0] - place[0]) ** 2 + (points[n, 1] - place[1]) ** 2 + (points[n, 2] - place[2]) ** 2
        nearest = nearest if nearest < distance else distance  # NaN for an unknown place
    return float(np.sqrt(nearest))
