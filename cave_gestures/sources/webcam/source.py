"""The source for a webcam or a video. It gives joints and grips, and never a picture."""

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

from ...frames import Camera, Frame, Person
from ...geometry import Array, Pose, as_point
from ...room import Room
from .. import drivers
from ..settings import split_settings
from . import models
from .body import Body, grip_of, metres_a_pixel
from .landmarks import HANDS, LandmarkFinder, Landmarks
from .pictures import Picture, from_camera, from_video

DIAGONAL_FOV = 70.0  # degrees, as is usual for a webcam
HAND_LENGTH, LOWEST_GRIP = 0.18, 0.35  # metres; the second is below the shoulders
SHOULDERS = [11, 12]
LONGEST_ABSENCE = 1.0  # seconds, after which whoever comes is somebody new


class Webcam:
    """`view` is the latest picture with its camera, for the monitor to show."""

    def __init__(self, text: str = "0", *, room: Room) -> None:
        device, settings = (text, {}) if Path(text).is_file() else split_settings(text, ("fov", "models"))
        if not ((device := device or "0").isdecimal() or Path(device).is_file()):
            raise ValueError(f"{device!r} is neither a camera's number, from 0, nor a video file")
        try:
            self._fov = float(settings.get("fov", DIAGONAL_FOV))
        except ValueError:
            self._fov = math.nan
        if not 10 <= self._fov <= 150:
            raise ValueError(f"fov must be the diagonal field of view, from 10 to 150 degrees, not {settings['fov']!r}")
        self._device, self._room, self._ids = device, room, count(1)
        self._models = models.read(Path(settings["models"]) if "models" in settings else None)
        self._finder: LandmarkFinder | None = None
        self.view: tuple[Array, Camera] | None = None

    def frames(self) -> Generator[Frame]:
        self._load()
        pictures = from_camera(int(self._device)) if self._device.isdecimal() else from_video(Path(self._device))
        with closing(pictures):
            yield from self.tracked(pictures)

    def tracked(self, pictures: Iterable[Picture]) -> Iterator[Frame]:
        finder, body, seen_at = self._load(), None, -math.inf
        for time, picture in pictures:
            (height, width), people = picture.shape[:2], tuple[Person, ...]()
            focal = math.hypot(width, height) / 2 / math.tan(math.radians(self._fov) / 2)
            if (found := finder.body(picture)) and found.visible[SHOULDERS].any():
                if body is None or time - seen_at > LONGEST_ABSENCE:
                    body = Body(next(self._ids), self._room, picture.shape, focal)
                people, seen_at = (body.see(time, found, _grips(finder, picture, found)),), time
            pose = Pose(as_point(body.origin), self._room.sensor.hpr) if body else self._room.sensor
            self.view = picture, Camera(focal, focal, width / 2, height / 2, mirrored=False, pose=pose)
            yield Frame(time, people=people)

    def _load(self) -> LandmarkFinder:
        drivers.load("webcam")
        self._finder = self._finder or LandmarkFinder(self._models)
        return self._finder


def _grips(finder: LandmarkFinder, picture: Array, body: Landmarks) -> dict[str, float]:
    scale = metres_a_pixel(body)
    lowest = body.pixels[SHOULDERS, 1].mean() + LOWEST_GRIP / scale
    raised = (
        name
        for name, points in HANDS.items()
        if body.visible[list(points)].any() and body.pixels[points[2], 1] < lowest
    )
    return {name: grip_of(hand) for name in raised if (hand := finder.hand(picture, body, name, HAND_LENGTH / scale))}
