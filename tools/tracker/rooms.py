"""Films people and furniture in synthetic rooms, and labels the blobs that the tracker cuts out of the images."""

from collections.abc import Callable, Iterator

import numpy as np

from cave_gestures.geometry import Array, Pose, rotation
from cave_gestures.sources.simulator.optics import NO_PANELS, DepthCamera, box
from cave_gestures.tracking.blobs import Blob, BlobFinder

from .clouds import Cloud, levelled
from .furniture import Random, Solid, any_piece
from .people import Extra
from .sensors import any_sensor, measure

PEOPLE, THINGS = 1, 8  # the first owner of each kind in an image of owners; 0 is the room itself
HEAD_RADIUS, LEAST_HEAD = 0.17, 0.008  # a blob has somebody's head if it has this many square metres so near it


class Stage:
    """A random room, furnished with that many pieces, and a random sensor that looks into it."""

    def __init__(self, pieces: int, rng: Random) -> None:
        self._rng, self._sensor = rng, any_sensor(rng)
        height, aim = rng.uniform(0.6, 3.0), rng.uniform(1.6, 3.6)
        self.pose = Pose((0.0, 0.0, height), (0.0, np.degrees(np.arctan2(1.15 - height, aim)) + rng.normal(0, 5), 0.0))
        self._camera = DepthCamera(self.pose, NO_PANELS, self._sensor.camera, self._sensor.shape)
        self._finder, self._taken = BlobFinder(), list[Array]()
        self._metres, self._owners = np.full(self._sensor.shape, np.inf, np.float32), np.zeros(self._sensor.shape, "u1")
        half, self._far = rng.uniform((1.6, aim + 0.8), (4.5, 7.5))
        hall = Solid(box(np.array([-half, -1, 0]), np.array([half, self._far, max(height + 0.2, 2.6)])))
        self._furnish(hall.at((0, 0, 0), rng.normal(0, 12)), 0)
        for owner in range(THINGS, THINGS + pieces):
            self._taken.append(self._anywhere(1.2, 6.0))
            self._furnish(any_piece(rng).at(self._taken[-1], rng.uniform(0, 360), rng.uniform(0.85, 1.15)), owner)
        self._darkness = rng.random(THINGS + pieces + 1) ** 3 * rng.uniform(0.3, 1)
        self._darkness[0] *= 0.7

    def _furnish(self, solid: Solid, owner: int) -> None:
        self._metres, self._owners = self._with(self._metres, self._owners, solid, owner)

    def _with(self, metres: Array, owners: Array, solid: Solid, owner: int) -> tuple[Array, Array]:
        drawn = self._camera.draw(metres, *solid)
        return drawn, np.where(drawn < metres, np.uint8(owner), owners)

    def _anywhere(self, nearest: float, farthest: float, width: float = 0.6) -> Array:
        ahead = self._rng.uniform(nearest, min(farthest, self._far - 0.3))
        return np.array([ahead * self._rng.uniform(-width, width), ahead, 0])

    def _free_place(self, others: list[Array]) -> Array:
        for _ in range(8):
            place = self._anywhere(0.9 if self._rng.random() < 0.25 else 1.6, 4.6, 0.5)
            if others and self._rng.random() < 0.5:
                place = others[0] + self._rng.normal(0, (0.55, 0.4, 0))
            if all(np.linalg.norm(place - other) > 0.45 for other in (*others, *self._taken)):
                break
        return place

    def film(self, extras: list[Extra], heading: Callable[[], float]) -> Iterator[Cloud]:
        """The blobs of one image. `heading` gives each person's turn away from the sensor."""
        rng, metres, owners, places, joints = self._rng, self._metres, self._owners, list[Array](), []
        for owner, extra in enumerate(extras, PEOPLE):
            places.append(place := self._free_place(places))
            turn = 180 - np.degrees(np.arctan2(place[0], place[1])) + heading()
            metres, owners = self._with(metres, owners, extra.furniture.at(place, turn), len(self._darkness) - 1)
            metres, owners = self._with(metres, owners, extra.body.at(place, turn), owner)
            joints.append((extra.joints @ rotation(turn).T + place - self.pose.position) @ self.pose.axes)
        self._darkness[PEOPLE:THINGS] = 0.55 * rng.random(THINGS - PEOPLE) ** 3
        depth, owners = measure(self._sensor, metres, owners, self._darkness, rng)
        blobs = self._finder.find(depth, self._sensor.camera, self.pose.axes[2])
        if extras and rng.random() < 0.5:  # as once the tracker has learnt the furniture
            learnt = (owners >= THINGS) & (owners < len(self._darkness) - 1)
            blobs = self._finder.find(np.where(learnt, 0, depth), self._sensor.camera, self.pose.axes[2])
        for blob in blobs:
            yield from self._labelled(blob, owners, joints)

    def _labelled(self, blob: Blob, owners: Array, joints: list[Array]) -> Iterator[Cloud]:
        """A person if it has one's head and much of them, a thing if it has little of anybody, or else nothing."""
        camera, (x, y, z) = self._sensor.camera, blob.points.T
        own = owners[
            np.rint(camera.cy - camera.fy * z / y).astype(int), np.rint(camera.cx + camera.fx * x / y).astype(int)
        ]
        if not joints:
            yield levelled(blob, self._finder.up, None)
            return
        areas = np.bincount(own, minlength=THINGS)[PEOPLE : PEOPLE + len(joints)] * blob.spacing**2
        main = int(areas.argmax())
        near = np.linalg.norm(blob.points[own == PEOPLE + main, None] - joints[main][[0, 1, 4]], axis=2) < HEAD_RADIUS
        head, *shoulders = near.sum(axis=0) * blob.spacing**2 > LEAST_HEAD
        if head + sum(shoulders) >= 2 and areas[main] > max(0.07, 0.6 * areas.sum(), 0.2 * blob.area):
            yield levelled(blob, self._finder.up, joints[main])
        elif not (head or any(shoulders)) and areas.sum() < 0.2 and self._rng.random() < 0.25 + 10 * areas.sum():
            yield levelled(blob, self._finder.up, None)
