"""Works DirectGUI's widgets, on the wall that the operator faces, with the pointer and select or with the mouse."""

import math
import sys
from contextlib import ExitStack
from typing import Any

from panda3d.core import (
    ButtonRegistry,
    LineSegs,
    MouseWatcher,
    MouseWatcherRegion,
    NodePath,
    PGItem,
    TransparencyAttrib,
    VirtualMouse,
)

from ...display.flat_scenes import FlatScenes
from ...room import Room
from ...room.wall import Wall, faced_wall
from ..snapshot import Snapshot

PIXELS = 2**14  # across the virtual mouse's window
MOUSE_SECONDS = 2.0  # for which a mouse that has moved keeps the cursor from the arm
LOOKING_SECONDS, TURNING_SECONDS = 0.25, 1.0  # between looks at the operator, and for which they face another wall
CURSOR = 0.025  # of half the wall's height


def _ring() -> NodePath[Any]:
    lines = LineSegs()
    lines.set_thickness(3)
    for radius, colour in ((1.25, (0, 0, 0, 0.6)), (1, (1, 0.8, 0.28, 1))):
        lines.set_color(colour)
        lines.move_to(radius, 0, 0)
        for step in range(1, 25):
            lines.draw_to(radius * math.cos(math.tau * step / 24), 0, radius * math.sin(math.tau * step / 24))
    ring: NodePath[Any] = NodePath(lines.create())
    ring.name = "cave-cursor"
    ring.set_bin("gui-popup", 10**6)
    ring.set_transparency(TransparencyAttrib.M_alpha)
    ring.hide()
    return ring


def _is_slider(region: Any) -> bool:
    widgets: Any = sys.modules.get("direct.gui.DirectGuiBase")
    widget = widgets and widgets.DirectGuiWidget.guiDict.get(region.name)
    return bool(widget) and any(each.node().get_type().name == "PGSliderBar" for each in widget.ancestors)


class Gui:
    """It uses snapshots alone, so every node and a replay agree. `has_pointer` is whether a widget has the ray."""

    def __init__(self, base: Any, layout: Room, scenes: FlatScenes, undo: ExitStack) -> None:
        self.has_pointer = False
        self._layout, self._scenes = layout, scenes
        self._mouse, self._watcher, self._typing = (
            VirtualMouse("cave-gui"),
            MouseWatcher("cave-gui"),
            MouseWatcher("cave-typing"),
        )
        self._mouse.set_window_size(PIXELS, PIXELS)
        (device := base.dataRoot.attach_new_node(self._mouse)).attach_new_node(self._watcher)
        undo.callback(device.remove_node)
        self._typing.set_frame(99, 100, 99, 100)  # its mouse is never near a widget, so only its keys count
        if keyboard := base.dataRoot.find("+MouseAndKeyboard"):
            undo.callback(keyboard.attach_new_node(self._typing).remove_node)
        self._tops = [top.node() for root in scenes.roots for top in root.find_all_matches("+PGTop")]
        for top in self._tops:
            undo.callback(top.set_mouse_watcher, top.get_mouse_watcher() or self._typing)  # it cannot be set to none
            top.set_mouse_watcher(self._watcher)
        self._shield = MouseWatcherRegion("cave-gui", -1, 1, -1, 1)  # keeps a widget's clicks from the scene
        if base.mouseWatcherNode:
            base.mouseWatcherNode.add_region(self._shield)
            undo.callback(base.mouseWatcherNode.remove_region, self._shield)
        self._cursor = _ring()
        self._cursor.reparent_to(scenes.roots[0])
        undo.callback(self._cursor.remove_node)
        self._is_idle, self._nudge = True, 0
        self._pressed: Any = None  # the region that select is holding
        self._mouse_at: object = None
        self._mouse_moved = self._looked = self._faced_since = -math.inf
        self._faced: Wall = scenes.wall

    def update(self, snapshot: Snapshot, is_covered: bool) -> None:
        self._scenes.hidden = is_covered
        is_idle = is_covered or not any(self._scenes.filled)
        if is_idle and self._is_idle:
            return
        self._is_idle, console = is_idle, snapshot.console
        if console.clicks or console.mouse != self._mouse_at:
            self._mouse_moved, self._mouse_at = snapshot.time, console.mouse
        by_mouse = console.mouse is not None and (
            snapshot.time - self._mouse_moved < MOUSE_SECONDS or not snapshot.pointer
        )
        ray = None if is_idle else snapshot.mouse_ray if by_mouse else snapshot.pointer
        if self._pressed is None:
            self._follow_operator(snapshot)
        # A closing hand jogs the ray, so only a slider follows it while select is down.
        if self._pressed is None or _is_slider(self._pressed):
            self._point(self._scenes.wall.meet(ray) if ray else None, shown=not by_mouse)
        over = None if is_idle else self._watcher.get_over_region()
        self.has_pointer = not is_idle and (self._pressed is not None or (over is not None and not by_mouse))
        self._shield.set_suppress_flags(over.get_suppress_flags() & MouseWatcherRegion.SF_mouse_button if over else 0)
        for click in (
            console.clicks if by_mouse and not is_idle else (each for each in console.clicks if each.endswith("-up"))
        ):
            self._press(click.removesuffix("-up"), not click.endswith("-up"))
        if over is not None and self._pressed is None and any(event.kind == "select" for event in snapshot.events):
            self._pressed = over
            self._press("mouse1", True)
        elif self._pressed is not None and (is_idle or not snapshot.selecting):
            self._pressed = None
            self._press("mouse1", False)
        self._let_keys_in(not is_idle and PGItem.get_focus_item() is not None)

    def _press(self, name: str, down: bool) -> None:
        (self._mouse.press_button if down else self._mouse.release_button)(ButtonRegistry.ptr().find_button(name))

    def _point(self, spot: tuple[float, float] | None, shown: bool) -> None:
        self._mouse.set_mouse_on(spot is not None)
        self._cursor.hide()
        if spot is None:
            return
        self._nudge = 1 - self._nudge  # a slider hears of each movement only at the next
        self._mouse.set_mouse_pos(round(spot[0] * PIXELS) + self._nudge, round((1 - spot[1]) * PIXELS))
        if shown and any(top.get_group() and top.get_group().get_num_regions() for top in self._tops):
            self._cursor.set_pos_hpr_scale(
                (2 * spot[0] - 1, 0, 2 * spot[1] - 1), (0, 0, 0), (CURSOR / self._scenes.wall.aspect, 1, CURSOR)
            )
            self._cursor.show()

    def _follow_operator(self, snapshot: Snapshot) -> None:
        if len(self._layout.screens) == 1 or snapshot.time - self._looked < LOOKING_SECONDS:
            return
        self._looked, faced = snapshot.time, faced_wall(self._layout, snapshot.operator, snapshot.eye)
        if faced.places != self._faced.places:
            self._faced, self._faced_since = faced, snapshot.time
        elif snapshot.time - self._faced_since >= TURNING_SECONDS:
            self._scenes.wall = self._faced

    def _let_keys_in(self, wanted: bool) -> None:
        """A widget with the focus takes its keys from any watcher that knows of it."""
        while self._typing.get_num_groups():
            self._typing.remove_group(self._typing.get_group(0))
        for group in filter(None, (top.get_group() for top in self._tops)) if wanted else ():
            self._typing.add_group(group)
