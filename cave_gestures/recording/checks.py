"""What a recording's frames must be, whichever way they are made, written or read."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from ..errors import RecordingError
from ..frames import MOST_AXES, MOST_BUTTONS, MOST_JOINTS, MOST_WANDS, Frame, Wand
from ..geometry import Array

FARTHEST_JOINT = 100.0  # metres
SMALLEST_IMAGE, LARGEST_IMAGE = 16, 2048  # pixels on a side
MOST_PEOPLE = 64
LATEST_TIME = 1e11  # seconds; the Unix clock is within it, unless it counts milliseconds
SLOWEST_RATE, FASTEST_RATE = 4, 1000  # frames a second; beyond them, the units must be wrong


def check_time(time: float, before: float, number: int) -> None:
    if not abs(time) < LATEST_TIME:
        raise RecordingError(f"the time of frame {number} is {time}, and must be in seconds")
    if time <= before:
        fault = "repeats" if time == before else "runs backward"
        raise RecordingError(f"time {fault} at frame {number}: {time} after {before}")


def check_rate(times: Array, advice: str) -> None:
    """For times whose unit is only assumed. A clock that counts whole milliseconds may be a hair fast."""
    if len(times) > 1 and not 0.99 / FASTEST_RATE <= (step := np.median(np.diff(times))) <= 1 / SLOWEST_RATE:
        raise RecordingError(f"its frames are {step:g} seconds apart; {advice}")


def check_image_size(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or not SMALLEST_IMAGE <= min(shape) <= max(shape) <= LARGEST_IMAGE:
        raise RecordingError(
            f"a depth image must be {SMALLEST_IMAGE} to {LARGEST_IMAGE} pixels on each side, not {shape}"
        )


def check_frame(frame: Frame, before: float, number: int) -> None:
    """`before` is the time of the frame before."""
    check_time(frame.time, before, number)
    if len(people := frame.people or ()) > MOST_PEOPLE:
        raise RecordingError(f"frame {number} has {len(people)} people, and may have {MOST_PEOPLE}")
    for person in people:
        if len(person.joints) > MOST_JOINTS:
            raise RecordingError(f"frame {number} has {len(person.joints)} joints, and may have {MOST_JOINTS}")
        for name, at in person.joints.items():
            if not math.hypot(*at) <= FARTHEST_JOINT:
                raise misplaced(name, at, number)
        if person.head_hpr and not math.isfinite(sum(person.head_hpr)):
            raise RecordingError(f"the head's angles are {person.head_hpr} in frame {number}")
        if not all(abs(grip) <= 1 for grip in person.grips.values()):
            raise RecordingError(f"the grips are {person.grips} in frame {number}, and must be from -1 to 1")
    if len(frame.wands) > MOST_WANDS:
        raise RecordingError(f"frame {number} has {len(frame.wands)} wands, and may have {MOST_WANDS}")
    for wand in frame.wands:
        _check_wand(wand, number)
    if frame.depth is not None:
        check_image_size(frame.depth.shape)
        if frame.camera is None:
            raise RecordingError(f"frame {number} has a depth image and no camera")
    if frame.camera and (pose := frame.camera.pose):
        if not math.hypot(*pose.position) <= FARTHEST_JOINT:
            raise misplaced("the sensor", pose.position, number)
        if not math.isfinite(sum(pose.hpr)):
            raise RecordingError(f"the sensor's angles are {pose.hpr} in frame {number}")


def _check_wand(wand: Wand, number: int) -> None:
    if wand.position and not math.hypot(*wand.position) <= FARTHEST_JOINT:
        raise misplaced("a wand", wand.position, number)
    if not (math.isfinite(sum((*(wand.hpr or ()), *wand.analog))) and all(abs(axis) <= 1 for axis in wand.joystick)):
        raise RecordingError(f"a wand's angles must be finite, and its joystick from -1 to 1; see frame {number}")
    too_many = len(wand.buttons) > MOST_BUTTONS or len(wand.analog) > MOST_AXES
    if too_many or not all(0 <= button < MOST_BUTTONS for button in wand.buttons):
        raise RecordingError(
            f"a wand may have buttons 0 to {MOST_BUTTONS - 1} and {MOST_AXES} axes; see frame {number}"
        )


def misplaced(name: str, at: Iterable[float], number: int) -> RecordingError:
    return RecordingError(f"{name} is at {list(at)} in frame {number}; positions must be in metres")


def checked(frames: Iterable[Frame]) -> Iterator[Frame]:
    """That there are none, or that they are all blank images, can only be said at the end."""
    before, blank = -math.inf, True
    for number, frame in enumerate(frames):
        check_frame(frame, before, number)
        before, blank = frame.time, blank and frame.depth is not None and not frame.people and not frame.depth.any()
        yield frame
    if blank:
        raise RecordingError("there are no frames" if before == -math.inf else "no pixel has a depth reading")
