"""Takes over ShowBase's window, opens any others, and gives each viewport its screen's camera."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from panda3d.core import (
    ButtonThrower,
    Filename,
    GraphicsPipe,
    GraphicsWindow,
    MouseAndKeyboard,
    NodePath,
    PNMImage,
    WindowProperties,
)

from ..errors import CaveError
from ..frames import Person
from ..geometry import Point
from ..room import Room, Window
from .preview import SIZE as PREVIEW_SIZE
from .preview import Preview
from .projection import ScreenCamera

log = logging.getLogger("cave_gestures")

VIEWS = ("walls", "unfolded", "model")
SETTLING_SECONDS = 2.0  # for a window manager to act on a request


def window_sizes(layout: Room, view: str) -> list[tuple[int, int]]:
    return [window.size for window in layout.windows] if view == "walls" else [PREVIEW_SIZE]


class Display:
    def __init__(self, base: Any, layout: Room, room: "NodePath[Any]") -> None:
        self._base, self._layout = base, layout
        self._cameras = {name: ScreenCamera(name, layout, room) for name in layout.screens}
        self._preview: Preview | None = None
        self._undo = ExitStack()
        self.outputs: list[Any] = []

    def open(self, view: str) -> None:
        base = self._base
        # The region is switched off as well as the camera, or it would still clear its part of the window.
        for region in [base.camNode.get_display_region(n) for n in range(base.camNode.get_num_display_regions())]:
            self._undo.callback(region.set_active, region.is_active())
            region.set_active(False)
        self.outputs = [base.win]
        if view == "walls":
            self._open_walls()
        else:
            self._request(WindowProperties(size=PREVIEW_SIZE))
            self._preview = Preview(base, self._layout, self._cameras, flat=view == "unfolded")
            self._undo.callback(self._preview.close)

    def _open_walls(self) -> None:
        first, *others = self._layout.windows
        self._request(_properties(first))
        self.outputs += [self._open_window(window) for window in others]
        for output, window in zip(self.outputs, self._layout.windows, strict=True):
            for viewport in window.viewports:
                left, bottom, width, height = viewport.area
                region = output.make_mono_display_region(left, min(left + width, 1), bottom, min(bottom + height, 1))
                region.set_camera(self._cameras[viewport.screen].node)
                region.set_clear_depth_active(True)
                self._undo.callback(output.remove_display_region, region)
        check = self._base.taskMgr.do_method_later(
            SETTLING_SECONDS, self._check_sizes, "cave-window-check", extraArgs=[]
        )
        self._undo.callback(check.remove)

    def _request(self, properties: WindowProperties) -> None:
        if isinstance(window := self._base.win, GraphicsWindow):
            before = window.get_properties()
            undone = WindowProperties(size=before.size, undecorated=before.undecorated, fullscreen=before.fullscreen)
            self._undo.callback(window.request_properties, undone)
            window.request_properties(properties)

    def _open_window(self, window: Window) -> Any:
        """Each has a GL context of its own: windows that share one can come out black."""
        base, on_screen = self._base, isinstance(self._base.win, GraphicsWindow)
        flags = GraphicsPipe.BF_require_window if on_screen else GraphicsPipe.BF_refuse_window
        output = base.graphicsEngine.make_output(
            base.pipe, "cave", 0, base.win.get_fb_properties(), _properties(window), flags
        )
        if output is None:
            raise CaveError(
                f"cannot open a window of {window.size[0]} x {window.size[1]} for {window.viewports[0].screen!r}"
            )
        self._undo.callback(base.graphicsEngine.remove_window, output)
        if on_screen:  # whichever window has the focus, its keys become events
            keyboard, thrower = (
                base.dataRoot.attach_new_node(MouseAndKeyboard(output, 0, "cave")),
                ButtonThrower("cave"),
            )
            thrower.set_modifier_buttons(base.buttonThrowers[0].node().get_modifier_buttons())
            keyboard.attach_new_node(thrower)
            self._undo.callback(keyboard.remove_node)
        return output

    def _check_sizes(self) -> None:
        for output, window in zip(self.outputs, self._layout.windows, strict=True):
            if isinstance(output, GraphicsWindow) and (granted := tuple(output.get_size())) != window.size:
                log.warning(
                    "the window of %r is %s, not %s as the room asks", window.viewports[0].screen, granted, window.size
                )

    def show(self, eye: Point, people: tuple[Person, ...]) -> None:
        for camera in self._cameras.values():
            camera.look_from(eye)
        for output in self.outputs[1:]:
            output.set_clear_color(self._base.win.get_clear_color())
        if self._preview:
            self._preview.show(people)

    def under_mouse(self) -> Point | None:
        """The point of a screen that the mouse is over."""
        for output, window in zip(self.outputs, self._layout.windows, strict=False):
            if isinstance(output, GraphicsWindow) and (mouse := output.get_pointer(0)).in_window:
                x, y = mouse.x / output.get_x_size(), 1 - mouse.y / output.get_y_size()
                if self._preview:
                    return self._preview.under(x, y)
                for viewport in window.viewports:
                    left, bottom, width, height = viewport.area
                    if left <= x <= left + width and bottom <= y <= bottom + height:
                        return self._layout.screens[viewport.screen].at((x - left) / width, (y - bottom) / height)
        return None

    def screenshot(self, file: Path) -> None:
        if not self.outputs:
            raise CaveError("there is no window to take a picture of")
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
        self._undo.close()
        self.outputs = []


def _properties(window: Window) -> WindowProperties:
    properties = WindowProperties(size=window.size, undecorated=not window.border, fullscreen=window.fullscreen)
    if window.origin:
        properties.set_origin(*window.origin)
    return properties


def open_display(base: Any, layout: Room, room: "NodePath[Any]", view: str) -> Display:
    """With `window-type none` it draws nothing, and the rest of the plugin works as usual."""
    if view not in VIEWS:
        raise CaveError(f"there is no view {view!r}; choose from {', '.join(VIEWS)}")
    display = Display(base, layout, room)
    try:
        if base.win is not None:
            display.open(view)
    except BaseException:
        display.close()
        raise
    return display
