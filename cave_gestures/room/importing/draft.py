"""What every format is read into: windows whose viewports each have a rectangle of their own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from panda3d.core import StringStream

from ...geometry import Array, Point, as_point
from ..cylinder import Cylinder
from ..description import MOST_WINDOWS
from ..mask import decode_mask
from ..screen import Screen
from ..warp import Warp
from ..window import USUAL_GAMMA

STANDING = 1.65  # metres up to the eye
GUESSED_DISTANCE = 2.0  # metres to a screen of which a file gives only angles
FROM_Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # and -Z forward
MOST_VIEWS = 512
MOST_UNPACKED = 512 * 2**20  # bytes of meshes and masks in all


@dataclass
class View:
    """`key` says where the file has it, and `settings` are a `Viewport`'s. One on a cylinder names it there."""

    key: str
    screen: Screen
    name: str = ""
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass
class Draft:
    """`fetch` gives a file that the imported one names. `files` will lie beside the room, with names from `stem`."""

    stem: str
    fetch: Callable[[str], bytes]
    eye: Point = (0.0, 0.0, STANDING)
    settings: dict[str, Any] = field(default_factory=dict)
    windows: list[tuple[dict[str, Any], list[View]]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    lost: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    cylinders: dict[str, Cylinder] = field(default_factory=dict)
    to_measure: list[str] = field(default_factory=list)
    _unpacked: int = 0

    @property
    def views(self) -> list[View]:
        return [view for _, views in self.windows for view in views]

    def add_window(self, key: str, views: list[View], **settings: Any) -> None:
        if not views:
            self.lost.append(f"{key}: a window with no viewport that could be carried over")
            return
        self.windows.append(_as_stereo(settings, views, self.assumed))
        if len(self.windows) > MOST_WINDOWS or len(self.views) > MOST_VIEWS:
            raise ValueError(f"a room may have {MOST_WINDOWS} windows, and an imported one {MOST_VIEWS} viewports")

    def _spend(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > MOST_UNPACKED:
            raise ValueError(f"its meshes and masks come to more than {MOST_UNPACKED // 2**20} MB")

    def read(self, name: str, decode: Callable[[bytes], Any]) -> Any:
        try:
            self._spend(len(data := self.fetch(name)))
            return decode(data)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from error

    def _attach(self, view: View, kind: str, suffix: str, data: bytes) -> None:
        view.settings[kind] = name = f"{self.stem}-{kind}-{len(self.files) + 1}{suffix}"
        self.files[name] = data

    def attach_warp(self, view: View, warp: Warp) -> None:
        self._spend(10 * warp.shown.nbytes)
        whole = np.allclose([warp.shown.min(axis=(0, 1)), warp.shown.max(axis=(0, 1))], [(0, 0), (1, 1)], atol=1e-5)
        edges = np.diff(warp.shown[..., 0] + 1j * warp.shown[..., 1])
        filled = abs(np.abs((edges[:, 0].conj() * edges[:, 1]).imag).sum() / 2 - 1) < 1e-4
        if not (whole and filled and np.allclose(warp.shown, warp.taken, atol=1e-5)):  # else it changes nothing
            self._attach(view, "warp", ".obj", warp.as_obj().encode())

    def attach_mask(self, view: View, name: str, gamma: float = USUAL_GAMMA) -> None:
        """`gamma` is that which the picture was made for."""
        image = self.read(name, decode_mask)
        self._spend(6 * image.get_x_size() * image.get_y_size())
        if gamma != USUAL_GAMMA:
            image.apply_exponent(gamma / USUAL_GAMMA)
            self.assumed.append(f"masks made for a gamma of {gamma:g} are converted for projectors of {USUAL_GAMMA}")
        image.write(stream := StringStream(), "mask.png")
        self._attach(view, "mask", ".png", stream.data)


def _as_stereo(settings: dict[str, Any], views: list[View], assumed: list[str]) -> tuple[dict[str, Any], list[View]]:
    """A left and a right eye in the same pixels can only be the two buffers of a stereo window."""
    left, right = ([view for view in views if view.settings.get("eye") == eye] for eye in ("left", "right"))
    places = [{(view.screen, tuple(view.settings["area"])) for view in each} for each in (left, right)]
    if not left or len(left) + len(right) < len(views) or places[0] != places[1]:
        return settings, views
    assumed.append("a window that draws both eyes in the same pixels is quad-buffer stereo")
    for view in left:
        view.settings["eye"] = None
    return settings | {"stereo": "quad-buffer"}, left


def rectangle(key: str, corners: Array) -> Screen:
    """Makes a rectangle from its lower left, lower right and upper left corners."""
    try:
        return Screen(*map(as_point, corners))
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from error


def frustum(left: float, right: float, down: float, up: float) -> Array:
    """The corners that `rectangle` takes, 1 m along +Y, from angles that are positive to the right and upward."""
    if not (-90 < left < right < 90 and -90 < down < up < 90):
        raise ValueError(f"no flat screen spans {left:g} to {right:g} degrees across and {down:g} to {up:g} upward")
    across, upward = np.tan(np.radians([(left, right, left), (down, down, up)]))
    return np.column_stack([across, np.ones(3), upward])
