"""The skeletons and hand states that Microsoft's own SDK finds with a Kinect v2, through kinect-next."""

import sys
import time
from collections.abc import Generator
from contextlib import closing
from itertools import count
from typing import Any

import numpy as np

from ..errors import SensorUnavailable, SourceError
from ..frames import HANDS, JOINTS, Frame, Person
from ..geometry import as_point
from ..room import Room
from ..tracking.one_euro import OneEuroFilter
from . import drivers

SDK_JOINTS = (3, 4, 5, 7, 8, 9, 11)  # the SDK's number for each of `JOINTS`
NOT_TRACKED, INFERRED, TRACKED = range(3)
# By a hand's state and the SDK's confidence. A doubtful fist keeps a grab going, and begins none.
GRIPS = {(2, 1): -1.0, (2, 0): -0.3, (3, 1): 1.0, (3, 0): 0.2, (4, 1): 0.0, (4, 0): 0.0}
WAKING_SECONDS = 5.0  # more, for the first frame, as the SDK powers the sensor up


class KinectSdk:
    def __init__(self, room: Room) -> None:
        self._sensor, self._ids = room.sensor, count(1)
        self._known: dict[int, tuple[int, OneEuroFilter]] = {}

    def frames(self) -> Generator[Frame]:
        driver = drivers.load("kinect-sdk")
        try:
            sensor = driver.KinectSensor(driver.StreamType.BODY)
        except driver.KinectError as error:
            remedy = drivers.DRIVERS["kinect-sdk"].remedy if sys.platform == "win32" else "use kinect2 on this system"
            raise SourceError(f"the Kinect SDK cannot be used ({error}); {remedy}") from error
        with closing(sensor):
            try:
                for number, seconds in enumerate(drivers.patience()):
                    bodies = sensor.wait_for_frames(
                        round(1000 * (seconds + WAKING_SECONDS * (not number)))
                    ).tracked_bodies
                    now, ids = time.monotonic(), {body.tracking_id for body in bodies}
                    self._known = {number: known for number, known in self._known.items() if number in ids}
                    yield Frame(now, people=tuple(self._person(body, now) for body in bodies))
            except driver.KinectError as error:  # an unplugged sensor opens, and is then silent
                raise SensorUnavailable(f"the Kinect SDK gives no frames: {error}") from error

    def _person(self, body: Any, now: float) -> Person:
        joints = [body.joints[number] for number in SDK_JOINTS]
        seen = np.array([(-each.position.x, each.position.z, each.position.y) for each in joints])  # its X is leftward
        seen = np.nan_to_num(seen) @ self._sensor.axes.T + self._sensor.position
        if body.tracking_id not in self._known:
            self._known[body.tracking_id] = next(self._ids), OneEuroFilter(seen, now)
        number, steady = self._known[body.tracking_id]
        states = {name: joint.tracking_state for name, joint in zip(JOINTS, joints, strict=True)}
        hands = zip(HANDS, (body.hand_right, body.hand_left), strict=True)
        return Person(
            number,
            {
                name: as_point(at)
                for name, at in zip(JOINTS, steady.follow(seen, now), strict=True)
                if states[name] != NOT_TRACKED
            },
            hidden=tuple(hand for hand in HANDS if states[hand] == INFERRED),
            grips={name: GRIPS[key] for name, hand in hands if (key := (hand.state, hand.confidence)) in GRIPS},
        )
