"""The worker's part in calibration: it knows the planes, solves for the pose, and notices a sensor that has moved."""

import math
from collections import deque

import numpy as np
from msgspec.structs import replace

from ..calibration.fists import fist_near
from ..calibration.planes import displacement, steady_planes
from ..calibration.solving import solve
from ..errors import CalibrationError
from ..frames import Camera, Frame
from ..geometry import Array, Point, angle_between
from ..notices import Solved, StatusText
from ..pipeline import Pipeline
from ..room import Room
from ..room.calibration import Calibration, save_calibration
from . import messages as m

SURVEYS, SURVEY_SECONDS = 7, 1.05  # the tracker looks for planes once a second
SURVEYS_TO_CHECK = 3
IMAGES = 5  # in which a fist is measured


class Calibrator:
    def __init__(self, room: Room, pipeline: Pipeline, report: m.Reporter) -> None:
        self._room, self._pipeline, self._report = room, pipeline, report
        self._surveys = deque[Array](maxlen=SURVEYS)
        self._surveyed_at = -math.inf
        self._images = deque[tuple[Array, Camera]](maxlen=IMAGES)
        self._touches: dict[str, Array] = {}
        self._found: Calibration | None = None

    def see(self, frame: Frame) -> None:
        if frame.depth is None or frame.camera is None or frame.camera.pose:  # a recording has its own place
            return
        time = frame.time
        self._images.append((frame.depth, frame.camera))
        if time - self._surveyed_at < SURVEY_SECONDS or (tracker := self._pipeline.tracker) is None:
            return
        if time - self._surveyed_at > 2 * SURVEY_SECONDS:  # it may have been moved while it was unplugged
            self._surveys.clear()
        self._surveyed_at = time
        self._surveys.append(tracker.planes)
        if (known := self._room.calibration) and len(self._surveys) == SURVEYS_TO_CHECK:  # noqa: SIM102
            if moved := displacement(np.reshape(known.planes, (-1, 4)), self._planes(), known.sensor):
                self._report(m.Moved(f"the sensor has moved since it was calibrated: {moved}; calibrate it again"))

    def touch(self, mark: str, place: Point) -> None:
        if not self._surveys:
            raise CalibrationError("only a depth sensor can be calibrated; a tracker's axes and origin are in its name")
        pose = self._pipeline.sensor
        self._touches[mark] = fist_near(np.subtract(place, pose.position) @ pose.axes, self._images.copy())

    def solve(self) -> None:
        if untouched := [mark for mark in self._room.marks if mark not in self._touches]:
            raise CalibrationError(f"the mark {untouched[0]!r} has not been touched")
        room, before, planes = self._room, self._pipeline.sensor, self._planes()
        found = solve(self._touches, room, planes, before)
        written = room.calibration.replaces if room.calibration else room.sensor
        self._found = Calibration(found.pose, written, 100 * found.error, tuple(map(tuple, planes.tolist())))
        moved = 100 * math.dist(before.position, found.pose.position)
        self._report(
            Solved(self._found.error_cm, found.worst, moved, angle_between(before, found.pose), found.on_floor)
        )

    def save(self) -> None:
        if self._found is None:
            raise CalibrationError("there is no calibration to save")
        file = save_calibration(self._room.file, self._found)
        self._room = replace(self._room, sensor=self._found.sensor, calibration=self._found)
        self._pipeline.sensor = self._room.sensor
        self._report(m.Calibrated(self._room))
        self._report(StatusText(f"Saved in {file.name}."))

    def _planes(self) -> Array:
        return steady_planes(list(self._surveys))
