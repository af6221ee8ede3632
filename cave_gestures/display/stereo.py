"""Where the eyes are, and how a window carries a picture for each."""

import math
from dataclasses import dataclass

from panda3d.core import ColorWriteAttrib, Lens

from ..frames import Person
from ..geometry import Point, as_point, rotation, unit
from ..room import Screen, Viewport
from ..room.screen import Area
from ..room.window import Stereo

LEFT, MIDDLE, RIGHT = -1, 0, 1  # along the line through the eyes
SIDES = {"left": LEFT, None: MIDDLE, "right": RIGHT}
RED, CYAN = ColorWriteAttrib.C_red, ColorWriteAttrib.C_green | ColorWriteAttrib.C_blue
NARROWEST_SHOULDERS = 0.1  # metres; closer than this, they say nothing of a direction


@dataclass(frozen=True)
class EyeChannel:
    """One eye's share of a window: an area, and perhaps one of its two back buffers or some of its colours."""

    side: int
    area: Area
    buffer: int = Lens.SC_mono
    colours: int = ColorWriteAttrib.C_all


def channels(stereo: Stereo, viewport: Viewport) -> list[EyeChannel]:
    """Side by side and top and bottom halve the whole window, as the displays that take them expect."""
    left, bottom, width, height = area = viewport.area
    match stereo:
        case "mono":
            return [EyeChannel(SIDES[viewport.eye], area)]
        case "quad-buffer":
            return [EyeChannel(LEFT, area, buffer=Lens.SC_left), EyeChannel(RIGHT, area, buffer=Lens.SC_right)]
        case "anaglyph":
            return [EyeChannel(LEFT, area, colours=RED), EyeChannel(RIGHT, area, colours=CYAN)]
        case "side-by-side":
            return [
                EyeChannel(side, ((left + (side == RIGHT)) / 2, bottom, width / 2, height)) for side in (LEFT, RIGHT)
            ]
        case "top-bottom":
            return [
                EyeChannel(side, (left, (bottom + (side == LEFT)) / 2, width, height / 2)) for side in (LEFT, RIGHT)
            ]


def head_orientation(person: Person | None) -> Point | None:
    """Returns the head's angles as tracked, or else level and square to the shoulders."""
    if person is None or person.head_hpr:
        return person.head_hpr if person else None
    left, right = person.joints.get("left_shoulder"), person.joints.get("right_shoulder")
    if left and right and math.dist(left[:2], right[:2]) > NARROWEST_SHOULDERS:
        return math.degrees(math.atan2(right[1] - left[1], right[0] - left[0])), 0.0, 0.0
    return None


def rightward(hpr: Point | None, screen: Screen) -> Point:
    """From the left eye to the right. An unknown head faces each wall in turn, and the front over a floor."""
    if hpr is None:
        x, y, _ = screen.inward
        hpr = (0.0 if screen.lies_flat else math.degrees(math.atan2(x, -y)), 0.0, 0.0)
    return as_point(unit(rotation(*hpr)[:, 0]))
