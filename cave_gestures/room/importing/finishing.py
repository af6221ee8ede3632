"""Completes a draft with what other tools leave out: a floor to stand on, a resting eye and a sensor."""

import math
from typing import Any

import msgspec
import numpy as np

from ...geometry import Array
from ..screen import Screen
from ..window import Viewport, Window
from .draft import STANDING, Draft
from .walls import join_into_walls

CLEAR = 0.05  # metres that the eye keeps from every screen
FARTHEST_SENSOR = 3.5  # metres from the eye
LOWEST_EYE = 0.5  # below this, it is where a tracker starts and not where anybody looks from


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple | np.ndarray):
        return [_rounded(each) for each in value]
    return round(float(value), 6) + 0.0 if isinstance(value, float) else value


def _lift(walls: dict[str, Screen], draft: Draft) -> float:
    floors = [wall.lower_left[2] for wall in walls.values() if wall.inward[2] > 0.999]
    lowest = min(wall.corners[:, 2].min() for wall in walls.values())
    if floors and min(floors) < lowest + CLEAR:
        lift, why = -min(floors), "its floor is at 0"
    else:
        lift, why = (STANDING - draft.eye[2]) * (lowest < -CLEAR), f"the eye is {STANDING} m above the floor"
    if abs(lift) < 0.001:
        return 0.0
    draft.assumed.append(f"the room is moved {'up' if lift > 0 else 'down'} by {abs(lift):.3f} m, so that {why}")
    return float(lift)


def _resting_eye(walls: dict[str, Screen], draft: Draft, lift: float) -> Array:
    def behind(eye: Array) -> list[str]:
        return [name for name, wall in walls.items() if wall.inward @ (eye - wall.lower_left) < CLEAR]

    given = np.array(draft.eye)
    standing = np.array([*given[:2], STANDING - lift])
    if (behind(given) or given[2] + lift < LOWEST_EYE) and not behind(standing):
        draft.assumed.append(f"the viewpoint rests at {given[2] + lift:.2f} m in the file, and is put at {STANDING} m")
        return standing
    if names := behind(given):
        key = next(view.key for view in draft.views if view.settings["screen"] == names[0])
        raise ValueError(f"its viewpoint is on or behind the screen of {key}; move it to where somebody would stand")
    return given


def _sensor(walls: dict[str, Screen], eye: Array, draft: Draft) -> tuple[Array, list[float]]:
    name = min(walls, key=lambda name: walls[name].inward[1])
    draft.assumed.append(f"the sensor is on top of {name!r}; measure where yours is")
    position = walls[name].at(0.5, 1) + CLEAR * walls[name].inward
    if math.dist(position, eye) > FARTHEST_SENSOR:
        draft.assumed[-1] = f"the sensor stands between the eye and {name!r}; measure where yours is"
        position = eye + (position - eye) * (FARTHEST_SENSOR / math.dist(position, eye))
    x, y, z = eye - (0, 0, 0.5) - position
    return position, [
        round(math.degrees(math.atan2(-x, y)) % 360, 1),
        round(math.degrees(math.atan2(z, math.hypot(x, y))), 1),
        0.0,
    ]


def _checked(key: str, settings: dict[str, Any], kind: type[msgspec.Struct]) -> Any:
    """Without whatever is at its default."""
    try:
        checked = msgspec.convert(_rounded(settings), kind)
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from error
    defaults = {field.name: field.default for field in msgspec.structs.fields(kind)}
    return {name: _rounded(settings[name]) for name in defaults if getattr(checked, name) != defaults[name]}


def as_table(draft: Draft) -> dict[str, Any]:
    """Returns the value as a room file has it."""
    if not draft.windows:
        raise ValueError("; ".join(["it has no viewport on a flat screen", *draft.lost[:3]]))
    flat = [view for view in draft.views if "screen" not in view.settings]
    walls = (join_into_walls(flat) if flat else {}) | {
        view.settings["screen"]: view.screen for view in draft.views if view.settings["screen"] in draft.cylinders
    }
    shift = np.array([0, 0, lift := _lift(walls, draft)])
    eye = _resting_eye(walls, draft, lift)
    position, hpr = _sensor(walls, eye, draft)
    windows = []
    for settings, views in draft.windows:
        viewports = [_checked(view.key, view.settings, Viewport) for view in views]
        windows.append(_checked(f"the window of {views[0].key}", settings | {"viewports": viewports}, Window))
    screens = {
        name: {corner: (at + shift).round(5) for corner, at in msgspec.structs.asdict(wall).items()}
        for name, wall in walls.items()
        if name not in draft.cylinders
    }
    cylinders = {
        name: msgspec.structs.asdict(each) | {"height": np.add(each.height, lift)}
        for name, each in draft.cylinders.items()
    }
    sensor = {"position": (position + shift).round(3), "hpr": hpr}
    return dict(
        _rounded(
            {
                "eye": eye + shift,
                **draft.settings,
                "sensor": sensor,
                "screens": screens or None,
                "cylinders": cylinders or None,
                "windows": windows,
            }
        )
    )
