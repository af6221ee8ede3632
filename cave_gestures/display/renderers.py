"""Finds out what can draw here, and sets Panda3D up to draw with no window."""

import os
import sys
from functools import cache

from panda3d.core import ClockObject, GraphicsPipe, GraphicsPipeSelection, load_prc_file_data, unload_prc_file

OFFSCREEN_RATE = 30
NO_COMPLAINTS = "\n".join(f"notify-level-{name} fatal" for name in ("x11display", "egldisplay", "device"))
QUIET = f"{NO_COMPLAINTS}\naudio-library-name null\nprint-pipe-types false"


@cache  # an X server resets when its last client leaves, and refuses the next one meanwhile
def _pipe(choice: str) -> GraphicsPipe | None:
    """`choice` is a value for `load-display`: a module, and optionally one of its pipes."""
    hush = load_prc_file_data("", f"{NO_COMPLAINTS}\nnotify-level-display fatal")
    selection, (module, _, kind) = GraphicsPipeSelection.get_global_ptr(), choice.partition(" ")
    pipe: GraphicsPipe | None = selection.make_module_pipe(module)
    if kind:
        pipe = next((selection.make_pipe(each) for each in selection.pipe_types if each.name == kind), None)
    unload_prc_file(hush)
    return pipe if pipe is not None and pipe.is_valid() else None


def has_display() -> bool:
    return _pipe("pandagl") is not None


def configure_offscreen(size: tuple[int, int]) -> bool:
    """Panda3D never falls back to its software renderer by itself. False if nothing here can draw."""
    # With no DISPLAY, Panda3D would draw on :0, which is somebody else's, and die when they log out.
    on_screen = ["pandagl"] if sys.platform != "linux" or os.environ.get("DISPLAY") else []
    renderer = next(filter(_pipe, [*on_screen, "p3headlessgl", "p3tinydisplay TinyOffscreenGraphicsPipe"]), None)
    drawing = f"window-type offscreen\nload-display {renderer}" if renderer else "window-type none"
    # With no screen to wait for, the loop would spin and the driver would save up seconds of frames.
    pacing = "sleep-precision 0.001\ngl-finish true\nnotify-level-glgsg error"
    load_prc_file_data("", f"{drawing}\n{pacing}\nwin-size {size[0]} {size[1]}\n{QUIET}")
    clock = ClockObject.get_global_clock()  # it has read its settings already
    clock.set_mode(ClockObject.M_limited)
    clock.set_frame_rate(OFFSCREEN_RATE)
    return renderer is not None
