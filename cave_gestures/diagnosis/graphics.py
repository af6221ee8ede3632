"""Checks the displays and stereo against a room's windows. `check_graphics` runs in a probe."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from panda3d.core import (
    FrameBufferProperties,
    GraphicsEngine,
    GraphicsPipe,
    GraphicsPipeSelection,
    WindowProperties,
)

from ..room import Room, Window
from .findings import Finding

GL_REMEDY = "install the graphics card's own OpenGL driver"
SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "gdi generic", "software")


class Desktop(NamedTuple):
    """`size` spans all of the monitors, under X."""

    size: tuple[int, int]
    renderer: str
    quad_buffer: bool


def check_graphics(room: str, node: str | None) -> Iterator[Finding]:
    windows = Room.load(room).windows_of(node)
    pipe = GraphicsPipeSelection.get_global_ptr().make_module_pipe("pandagl")
    if pipe is None or not pipe.is_valid():
        remedy = (
            "run on the room's desktop, or set DISPLAY to it, with libgl1 installed; for no windows, add --offscreen"
        )
        yield Finding("failed", "displays", "there is no display to open a window on", remedy)
    elif (desktop := _try_window(pipe)) is None:
        yield Finding("failed", "displays", "an OpenGL window does not open", GL_REMEDY)
    else:
        yield from judge_displays(desktop, windows)
        yield judge_stereo(desktop, windows)


def _try_window(pipe: GraphicsPipe) -> Desktop | None:
    """A driver without quad-buffer stereo silently gives a mono window, so only an open one can tell."""
    buffers, engine = FrameBufferProperties(FrameBufferProperties.get_default()), GraphicsEngine.get_global_ptr()
    buffers.set_stereo(True)
    properties = WindowProperties(size=(64, 64), undecorated=True, foreground=False)
    flags = GraphicsPipe.BF_require_window | GraphicsPipe.BF_fb_props_optional
    window = engine.make_output(pipe, "doctor", 0, buffers, properties, flags)
    engine.open_windows()
    desktop, size = None, (pipe.get_display_width(), pipe.get_display_height())
    if window is not None and window.is_valid():
        desktop = Desktop(size, window.get_gsg().get_driver_renderer(), window.is_stereo())
    engine.remove_all_windows()  # one that is left open aborts the process as it exits
    return desktop


def judge_displays(desktop: Desktop, windows: Sequence[Window]) -> Iterator[Finding]:
    width, height = desktop.size
    summary = f"a desktop of {width} x {height}, drawn by {desktop.renderer}"
    if any(word in desktop.renderer.lower() for word in SOFTWARE_RENDERERS):
        yield Finding("warning", "displays", f"{summary}, which is software and slow", GL_REMEDY)
    else:
        yield Finding("ok", "displays", summary)
    for window in windows:
        left, top = window.origin or (0, 0)
        if not (0 <= left <= width - window.size[0] and 0 <= top <= height - window.size[1]):
            yield Finding(
                "failed" if window.origin or window.fullscreen or not window.border else "warning",
                "displays",
                f"the window of {window.viewports[0].screen!r}, {window.size[0]} x {window.size[1]} at {left}, {top}, "
                "does not fit on the desktop",
                "switch every projector on and extend the desktop over them, or change the window's size and origin",
            )


def judge_stereo(desktop: Desktop, windows: Sequence[Window]) -> Finding:
    modes = {
        "one eye a viewport" if any(each.eye for each in window.viewports) else window.stereo for window in windows
    }
    if "quad-buffer" in modes and not desktop.quad_buffer:
        return Finding(
            "failed",
            "stereo",
            "the room asks for quad-buffer stereo, and the driver gives a mono window",
            'switch stereo on in the driver of a workstation card (NVIDIA: Option "Stereo" in xorg.conf), or choose '
            "side-by-side, top-bottom or anaglyph in the room file",
        )
    asked = ", ".join(sorted(modes)) or "no window here"
    return Finding(
        "ok", "stereo", f"the room asks for {asked}; quad-buffer is {'' if desktop.quad_buffer else 'not '}offered"
    )
