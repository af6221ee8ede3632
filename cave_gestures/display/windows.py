"""Takes over ShowBase's window, opens any others, and says where they are not what was asked for."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from direct.showbase.DirectObject import DirectObject
from panda3d.core import (
    ButtonThrower,
    ConfigVariableBool,
    FrameBufferProperties,
    GraphicsPipe,
    GraphicsWindow,
    MouseAndKeyboard,
    WindowProperties,
)

from ..errors import CaveError
from ..room import Window

log = logging.getLogger("cave_gestures")

SETTLING_SECONDS = 2.0  # for a window manager to act on a request
CLOSE_REQUEST = "cave-close-request"


class Windows:
    """Whatever it changes is put back when `undo` is closed. `shortfalls` lists what was not granted."""

    def __init__(self, base: Any, undo: ExitStack) -> None:
        self._base, self._undo = base, undo
        self.shortfalls: list[str] = []

    def open(self, windows: tuple[Window, ...]) -> list[Any]:
        outputs = [self._first(windows[0]), *map(self._another, windows[1:])]
        for output, window in zip(outputs, windows, strict=True):
            if window.stereo == "quad-buffer" and not output.is_stereo():
                self._report(window, "is mono, since the driver did not grant quad-buffer stereo")
        check = self._base.taskMgr.do_method_later(
            SETTLING_SECONDS, self._check, "cave-window-check", extraArgs=[outputs, windows]
        )
        self._undo.callback(check.remove)
        return outputs

    def on_close_request(self, outputs: list[Any], handler: Callable[[], object]) -> None:
        listener = DirectObject()
        listener.accept(CLOSE_REQUEST, handler)
        self._undo.callback(listener.ignore_all)
        for output in outputs:
            if isinstance(output, GraphicsWindow) and not output.close_request_event:
                output.close_request_event = CLOSE_REQUEST
                self._undo.callback(output.set_close_request_event, "")

    def request(self, properties: WindowProperties) -> None:
        if isinstance(window := self._base.win, GraphicsWindow):
            before = window.get_properties()
            undone = WindowProperties(size=before.size, undecorated=before.undecorated, fullscreen=before.fullscreen)
            self._undo.callback(window.request_properties, undone)
            window.request_properties(properties)

    def _first(self, window: Window) -> Any:
        """ShowBase's own, unless it lacks stereo buffers, which no window can gain once it is open."""
        if window.stereo == "quad-buffer" and not self._base.win.is_stereo():
            with ExitStack() as trial:
                if (output := self._another(window, trial)).is_stereo():
                    self._undo.push(trial.pop_all())
                    return output
        self.request(_properties(window))
        return self._base.win

    def _another(self, window: Window, undo: ExitStack | None = None) -> Any:
        """Each has a GL context of its own: windows that share one can come out black."""
        base, on_screen, undo = self._base, isinstance(self._base.win, GraphicsWindow), undo or self._undo
        flags = GraphicsPipe.BF_require_window if on_screen else GraphicsPipe.BF_refuse_window
        buffers = FrameBufferProperties(base.win.get_fb_properties())
        buffers.set_stereo(window.stereo == "quad-buffer")
        if buffers.stereo:
            flags |= GraphicsPipe.BF_fb_props_optional
        output = base.graphicsEngine.make_output(base.pipe, "cave", 0, buffers, _properties(window), flags)
        if output is None:
            raise CaveError(
                f"cannot open a window of {window.size[0]} x {window.size[1]} for {window.viewports[0].screen!r}"
            )
        undo.callback(base.graphicsEngine.remove_window, output)
        if on_screen:  # whichever window has the focus, its keys become events
            keyboard, thrower = (
                base.dataRoot.attach_new_node(MouseAndKeyboard(output, 0, "cave")),
                ButtonThrower("cave"),
            )
            thrower.set_modifier_buttons(base.buttonThrowers[0].node().get_modifier_buttons())
            keyboard.attach_new_node(thrower)
            undo.callback(keyboard.remove_node)
        return output

    def _check(self, outputs: list[Any], windows: tuple[Window, ...]) -> None:
        for output, window in zip(outputs, windows, strict=True):
            if isinstance(output, GraphicsWindow):
                for difference in differences(window, output.get_properties()):
                    self._report(window, f"{difference} as the room asks")

    def _report(self, window: Window, shortfall: str) -> None:
        self.shortfalls.append(f"the window of {window.viewports[0].screen!r} {shortfall}")
        log.warning("%s", self.shortfalls[-1])


def differences(window: Window, granted: Any) -> Iterator[str]:
    """`granted` is the WindowProperties that it was given."""
    if tuple(granted.size) != window.size:
        yield f"is {tuple(granted.size)}, not {window.size}"
    if window.fullscreen and not granted.fullscreen:
        yield "is not fullscreen"
    # A border moves the picture by its own width, and a fullscreen window has no place of its own.
    placed = window.origin and granted.has_origin() and not (window.border or window.fullscreen)
    if placed and tuple(granted.origin) != window.origin:
        yield f"is at {tuple(granted.origin)}, not {window.origin}"


def _properties(window: Window) -> WindowProperties:
    properties = WindowProperties(size=window.size, undecorated=not window.border, fullscreen=window.fullscreen)
    if ConfigVariableBool("cursor-hidden", False).value:
        properties.cursor_hidden = True
    if window.origin:
        properties.set_origin(*window.origin)
    return properties
