"""What a source delivers and the pipeline consumes."""

import math
from typing import Annotated

import msgspec
import numpy as np

from .errors import RecordingError
from .geometry import Array, Point, Pose

JOINTS = ("head", "left_shoulder", "left_elbow", "left_hand", "right_shoulder", "right_elbow", "right_hand")
HANDS = ("right_hand", "left_hand")
LARGEST_CROP, MOST_JOINTS = 512, 256
MOST_WANDS, MOST_BUTTONS, MOST_AXES = 2, 64, 32
TRACKER_NAME = "cave-gestures joints 3"  # kept with each take whose joints came from our own tracker


class Crop(msgspec.Struct, frozen=True):
    """One hand cut out of a depth image, turned to look like a right hand in an image that is not mirrored."""

    width: int
    depth: bytes  # little-endian uint16 millimetres, row by row, with 0 around the hand

    def __post_init__(self) -> None:
        rows, rest = divmod(len(self.depth), 2 * max(self.width, 1))
        if rest or not (0 < self.width <= LARGEST_CROP and 0 < rows <= LARGEST_CROP):
            raise RecordingError(f"a hand's crop must be whole rows, and 1 to {LARGEST_CROP} pixels on each side")

    @classmethod
    def of(cls, image: Array) -> Crop:
        return cls(image.shape[1], image.astype("<u2").tobytes())

    @property
    def image(self) -> Array:
        return np.frombuffer(self.depth, "<u2").reshape(-1, self.width)


class Person(msgspec.Struct, frozen=True, omit_defaults=True):
    """Somebody in view. `joints` holds whichever of `JOINTS` are known, in room coordinates.

    `hidden` names the hands that the sensor cannot see, whose places are guesses. `crops` has each raised hand that
    is near enough for its shape to be judged. A source that judges hands itself gives `grips` instead, from -1 for
    a hand that is plainly open to 1 for a fist.
    """

    id: int
    joints: Annotated[dict[str, Point], msgspec.Meta(max_length=MOST_JOINTS)]
    head_hpr: Point | None = None
    hidden: tuple[str, ...] = ()
    crops: dict[str, Crop] = {}
    grips: dict[str, float] = {}


class Wand(msgspec.Struct, frozen=True, omit_defaults=True):
    """A tracked controller. `position` and `hpr` are None while it is out of view, and it points along its own +Y.

    `buttons` has the numbers of those that are down. `joystick` runs from -1 to 1, rightward and forward, and `analog`
    has every axis that the device reports.
    """

    position: Point | None = None
    hpr: Point | None = None
    buttons: tuple[int, ...] = ()
    joystick: tuple[float, float] = (0.0, 0.0)
    analog: tuple[float, ...] = ()


class Camera(msgspec.Struct, frozen=True):
    """How a depth image's pixels become points.

    `mirrored` means that the image's right is the right of a person who faces the sensor. `pose` is set where the
    images know their own place in the room, as a recording does; otherwise the room file gives it.
    """

    fx: float
    fy: float
    cx: float
    cy: float
    mirrored: bool
    pose: Pose | None = None

    def __post_init__(self) -> None:
        if not (self.fx > 0 and self.fy > 0 and math.isfinite(self.fx + self.fy + self.cx + self.cy)):
            raise RecordingError(
                f"intrinsics must be finite, with fx and fy above 0, not {self.fx, self.fy, self.cx, self.cy}"
            )


class Frame(msgspec.Struct, frozen=True):
    """One instant: a depth image (uint16 millimetres, 0 for no reading) with its camera, or people, or both.

    `button` is whether the select button is down, from a source that has one.
    """

    time: float
    depth: Array | None = None
    camera: Camera | None = None
    people: tuple[Person, ...] | None = None
    button: bool | None = None
    wands: tuple[Wand, ...] = ()


def millimetres(image: Array) -> Array:
    """A depth image as a frame holds it. Negative, NaN, infinite and absurd readings become 0."""
    if image.dtype != np.uint16:
        image = np.where((image > 0) & (image < 65535), image + 0.5, 0).astype(np.uint16)
    return np.ascontiguousarray(image)
