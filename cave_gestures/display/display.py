"""Gives each viewport and eye its picture, and keeps them all looking from the head."""

import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from panda3d.core import (
    AsyncTask,
    ConfigVariableInt,
    Filename,
    GraphicsWindow,
    LColor,
    NodePath,
    PNMImage,
    WindowProperties,
)

from ..errors import CaveError
from ..frames import Person
from ..geometry import Point
from ..room import Room, Viewport, Window
from ..room.description import check_eye_distance
from ..room.screen import WHOLE
from ..room.wall import faced_wall
from ..room.warp import load_warp
from .filters import Filters, filter_managers
from .fitting import fitted
from .flat_scenes import FlatScenes
from .overlay import Guard, Overlay
from .picture import PLAIN, Picture, Slot, Stage
from .preview import SIZE as PREVIEW_SIZE
from .preview import Preview
from .seams import Seams
from .stereo import MIDDLE, EyeChannel, channels
from .tone_mapping import ToneMapping, running_pipeline
from .windows import Windows

log = logging.getLogger("cave_gestures")

VIEWS = ("walls", "unfolded", "model")
MOST_CLUSTER_WINDOWS = 8  # that one process will open in the cluster's stead
SAMPLES = 4
BEFORE_DRAWING = 49  # a task's sort


def _windows_to_open(layout: Room, view: str, node: str | None) -> tuple[Window, ...]:
    """Returns this node's windows, or none where a preview takes their place."""
    if view not in VIEWS:
        raise CaveError(f"there is no view {view!r}; choose from {', '.join(VIEWS)}")
    windows = layout.windows_of(node)
    too_many = node is None and len(layout.nodes) > 1 and len(windows) > MOST_CLUSTER_WINDOWS
    return windows if view == "walls" and not too_many else ()


def window_sizes(layout: Room, view: str, node: str | None = None) -> list[tuple[int, int]]:
    return [window.size for window in _windows_to_open(layout, view, node)] or [PREVIEW_SIZE]


class Display:
    """`eye_distance`, `swap_eyes`, `mono`, `test_pattern`, `notice` and `antialias` may be set at any time.

    `notice` is a few words that every wall shows, and `antialias` the samples a pixel. `shortfalls` lists what the
    windows were not granted.
    """

    def __init__(self, base: Any, layout: Room, room: NodePath[Any]) -> None:
        self.eye_distance, self.swap_eyes = layout.eye_distance, layout.swap_eyes
        self.mono = self.test_pattern = False
        self.notice: str | None = None
        self.progress: str | None = None  # shown in place of the notice
        self.antialias = ConfigVariableInt("cave-antialias", SAMPLES).value
        self.far: float | None = None  # in place of the room's
        self.outputs: list[Any] = []
        self.flat_scenes: FlatScenes | None = None
        self._base, self._layout = base, layout
        self._undo, self._undo_pictures = ExitStack(), ExitStack()
        self._windows = Windows(base, self._undo)
        self.shortfalls = self._windows.shortfalls
        self._stage = Stage(layout, room, base.cam)
        self._slots: list[Slot] = []
        self._pictures: list[Picture] = []
        self._built_for: object = None
        self._seen: tuple[Point, tuple[Person, ...], Point | None] = layout.eye, (), None
        self._looked_from: object = None
        self._seams: Seams | None = None
        self._resizable: dict[Any, Window] = {}
        self._dressed: object = None
        self._mouse: tuple[object, Point | None] = None, None
        self._preview: Preview | None = None
        self._tone_mapping: ToneMapping | None = None

    @property
    def eye_distance(self) -> float:
        return self._eye_distance

    @eye_distance.setter
    def eye_distance(self, metres: float) -> None:
        check_eye_distance(metres)
        self._eye_distance = metres

    def keep_plain(self, node: NodePath[Any]) -> None:
        """This node is drawn after any tone mapping or filter, and over the scene, so that it keeps its colours."""
        node.hide(~PLAIN)
        self._stage.plain.append(node)

    def open(self, view: str, node: str | None) -> None:
        base = self._base
        self._follow_simplepbr()
        # The region is switched off as well as the camera, or it would still clear its part of the window.
        regions = [region for region in base.camNode.display_regions if region.window == base.win]
        self._regions = regions + [each.region for each in self._managers() if each.region not in regions][:1]
        for region in self._regions:
            self._undo.callback(region.set_active, region.is_active())
            region.set_active(False)
        if windows := _windows_to_open(self._layout, view, node):
            self._open_walls(windows)
        else:
            if view == "walls" and node is None:
                log.warning(
                    "the room is a cluster of %d nodes, so one process shows a preview", len(self._layout.nodes)
                )
            self._open_preview(flat=view != "model")
        names = list(dict.fromkeys(slot.viewport.screen for slot in self._slots))
        self._stage.overlays = {name: Overlay(name, self._layout) for name in names}
        self._guard = Guard(self._layout, names)
        self._others = {slot.output for slot in self._slots} - {base.win}
        self.flat_scenes = FlatScenes(base, faced_wall(self._layout, None, self._layout.eye), self._undo)
        if np.ptp([screen.inward for screen in self._layout.screens.values()], axis=0).max() > 0.01:
            self._seams = Seams(base.render, base.cam, self._stage.room, self._layout)
        self._undo.callback(base.taskMgr.add(self._prepare, "cave-display", sort=BEFORE_DRAWING).remove)
        self._prepare()

    def _open_walls(self, windows: tuple[Window, ...]) -> None:
        self.outputs = self._windows.open(windows)
        for output, window in zip(self.outputs, windows, strict=True):
            stereo = "mono" if window.stereo == "quad-buffer" and not output.is_stereo() else window.stereo
            if isinstance(output, GraphicsWindow) and window.border and not window.fullscreen:
                self._resizable[output] = window
            for viewport in window.viewports:
                warp = load_warp(self._layout, viewport)
                self._slots += [Slot(output, viewport, channel, warp) for channel in channels(stereo, viewport)]

    def _open_preview(self, flat: bool) -> None:
        self.outputs = [self._base.win]
        self._windows.request(WindowProperties(size=PREVIEW_SIZE))
        self._preview = Preview(self._base, self._layout, flat)
        self._undo.callback(self._preview.close)
        buffers, facets, whole = self._preview.buffers, self._layout.facets, EyeChannel(MIDDLE, WHOLE)
        self._slots = [Slot(buffer, facets.get(name, Viewport(name)), whole) for name, buffer in buffers.items()]

    def _follow_simplepbr(self) -> None:
        """A scene may start it before the display or after."""
        if self._tone_mapping is None and (pipeline := running_pipeline(self._base)):
            self._tone_mapping = ToneMapping(self._base, pipeline)
            self._undo.callback(self._tone_mapping.close)

    def _managers(self) -> list[Any]:
        return filter_managers(self._base) if "direct.filter.FilterManager" in sys.modules else []

    def _fitted(self) -> list[Slot]:
        return [
            fitted(slot, window, slot.viewport.screen not in self._layout.cylinders)
            if (window := self._resizable.get(slot.output))
            else slot
            for slot in self._slots
        ]

    def _prepare(self, _: object = None) -> int:
        """Just before drawing, it catches up with whatever the scene has done to the engine."""
        if not all(output.is_valid() for output in self.outputs):
            return AsyncTask.DS_cont
        if "simplepbr" in sys.modules:
            self._follow_simplepbr()
        self._build_pictures()
        if self._tone_mapping:
            shader = self._tone_mapping.follow()
            for picture in self._pictures:
                picture.tone_map(shader, self._tone_mapping.pipeline.render_node)
        for picture in self._pictures if self._stage.filters else ():
            picture.follow_filters()
        if self.flat_scenes:
            self.flat_scenes.follow(self._pictures)
        if self._seams:
            self._seams.search()
            self._seams.level_fog(self._cameras, self._seen[0])
        return AsyncTask.DS_cont

    def _build_pictures(self) -> None:
        """Builds the pictures, and builds them again whenever the windows or the scene's filters have changed."""
        base, stage = self._base, self._stage
        final = next((region.camera for region in self._regions if region.camera != base.cam), None)
        managers = [each for each in self._managers() if each.region in self._regions] if final else []
        stage.plain = [node for node in stage.plain if not node.is_empty()]
        needs = (
            self._tone_mapping.pipeline.msaa_samples if self._tone_mapping else self.antialias,
            bool(self._tone_mapping),
            self.far,
            [node.get_key() for node in stage.plain],
            [tuple(output.get_size()) for output in self.outputs],
            [tuple(each.buffers) for each in managers],
            base.camNode.initial_state,
            base.camNode.camera_mask.get_word(),
        )
        if needs == self._built_for:
            return
        self._undo_pictures.close()
        smooths = all(each.gsg.supports_tex_non_pow2 and each.gsg.supports_glsl for each in self.outputs)
        stage.samples, stage.tone_mapped, stage.far = max(needs[0], 0) * smooths, needs[1], self.far
        stage.filters = Filters(managers, final, base.cam, self._undo_pictures) if managers and final else None
        if stage.filters and not base.win.get_clear_color_active():  # the filters' last quad no longer fills the window
            base.win.set_clear_color_active(True)
        self._pictures = [Picture(stage, slot, self._undo_pictures) for slot in self._fitted()]
        self._cameras = [camera for picture in self._pictures for camera in picture.cameras]
        self._built_for, self._dressed, self._looked_from = needs, None, None
        self.show(*self._seen)

    def show(self, eye: Point, people: tuple[Person, ...], hpr: Point | None = None) -> None:
        """`eye` is midway between the eyes, and `hpr` is the head's orientation if it is known."""
        if not self.outputs:
            return
        self._seen, background = (eye, people, hpr), LColor(self._base.win.get_clear_color())
        order = 0 if self.mono else -1 if self.swap_eyes else 1
        strengths = self._guard.strengths(people)
        dress = strengths, self.test_pattern, self.progress or self.notice, order, background
        if dress != self._dressed:
            self._dressed = dress
            self._dress(strengths, order, background)
        if (looking := (eye, hpr, apart := order * self._eye_distance / 2)) != self._looked_from:
            self._looked_from = looking
            for picture in self._pictures:
                picture.look_from(eye, hpr, picture.side * apart)
        if self._preview:
            self._preview.show(people)

    def _dress(self, strengths: list[float], order: int, background: Any) -> None:
        """What seldom changes."""
        for overlay, strength in zip(self._stage.overlays.values(), strengths, strict=True):
            overlay.show(self.test_pattern, strength, self.progress or self.notice)
        for picture in self._pictures:
            picture.dress(order * picture.side, background)
        for output in self._others:
            output.set_clear_color(background)

    def on_close_request(self, handler: Callable[[], object]) -> None:
        """Calls `handler` in place of closing a window, when the user asks for that."""
        self._windows.on_close_request(self.outputs, handler)

    def under_mouse(self) -> Point | None:
        """The point of a screen that the mouse is over."""
        for output in self.outputs:
            if isinstance(output, GraphicsWindow) and (mouse := output.get_pointer(0)).in_window:
                if (at := (output, mouse.x, mouse.y, self._pictures)) != self._mouse[0]:
                    self._mouse = (
                        at,
                        self.under(output, mouse.x / output.get_x_size(), 1 - mouse.y / output.get_y_size()),
                    )
                return self._mouse[1]
        return None

    def under(self, output: Any, x: float, y: float) -> Point | None:
        """The point of a screen that is shown at these shares of one of `outputs`, from its lower left."""
        if self._preview:
            return self._preview.under(x, y)
        hits = ((slot.viewport.screen, slot.under(x, y)) for slot in self._fitted() if slot.output == output)
        return next((self._layout.surfaces[name].at(*hit) for name, hit in hits if hit), None)

    def screenshot(self, file: Path) -> None:
        if not self.outputs or not all(output.is_valid() for output in self.outputs):
            raise CaveError("there is no window to take a picture of; it was closed, or never opened")
        self._prepare()
        for _ in range(2):  # so that both the front and the back buffer hold this frame
            self._base.graphicsEngine.render_frame()
        whole = PNMImage(
            sum(output.get_x_size() for output in self.outputs), max(output.get_y_size() for output in self.outputs)
        )
        left = 0
        for output in self.outputs:
            output.get_screenshot(part := PNMImage())
            whole.copy_sub_image(part, left, 0)
            left += part.get_x_size()
        if not whole.write(Filename.from_os_specific(str(file))):
            raise CaveError(f"cannot write the picture {file}; its folder must exist, and its name end in .png or .jpg")

    def close(self) -> None:
        self._undo_pictures.close()
        self._undo.close()
        self.outputs, self._slots, self._pictures = [], [], []


def open_display(base: Any, layout: Room, room: NodePath[Any], view: str, node: str | None = None) -> Display:
    """Opens one node's windows, or else all of them. A node that has none gets a preview, as does a large cluster.

    With `window-type none` it draws nothing, and the rest of the plugin works as usual.
    """
    _windows_to_open(layout, view, node)  # a wrong view or node is an error even where nothing is drawn
    display = Display(base, layout, room)
    try:
        if base.win is not None:
            display.open(view, node)
    except BaseException:
        display.close()
        raise
    return display
