"""`monitor`."""

import time
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import CaveError
from .options import Library, Offscreen, RoomName, Screenshot, Seconds, Source, check_output, say

if TYPE_CHECKING:
    from ..diagnosis.dashboard import Dashboard
    from ..diagnosis.watch import Watch

REDRAW_SECONDS = 0.03


def monitor(
    room: RoomName = None,
    source: Source = None,
    library: Library = None,
    offscreen: Offscreen = False,
    seconds: Seconds = None,
    screenshot: Screenshot = None,
) -> None:
    """Show depth, people, joints, hand crops and live scores. Escape ends it."""
    from ..diagnosis.dashboard import SIZE, Dashboard
    from ..diagnosis.watch import Watch
    from ..engine.launch import room_setting, setting
    from ..library.library import GestureLibrary
    from ..pipeline import Pipeline
    from ..room import Room
    from ..sources import open_source
    from ..sources.registry import parts_of

    if screenshot:
        check_output(screenshot)
    layout, name = Room.load(room_setting(room, source)), setting("source", source)
    if len(parts := parts_of(name)) > 1:
        raise CaveError(f"the monitor shows one source at a time: {' or '.join(parts)}")
    opened, gestures = open_source(name, layout), GestureLibrary.open(setting("library", library))
    base = _open_window(SIZE, offscreen)
    model = gestures.train() if gestures.teaches else None
    dashboard = Dashboard(base.aspect2d, name, layout, model.names if model else ())
    with closing(Watch(opened, Pipeline(model, layout))) as watch, suppress(KeyboardInterrupt):
        _draw(base, dashboard, watch, seconds, until_finished=offscreen)
    if watch.error:
        raise watch.error
    say(f"{watch.frame_count} frames" + ("" if watch.dropped is None else f"; {watch.dropped} malformed"))
    if screenshot:
        _save(base, screenshot)


def _open_window(size: tuple[int, int], offscreen: bool) -> Any:
    from direct.showbase.ShowBase import ShowBase
    from panda3d.core import ClockObject, load_prc_file_data

    from ..display.renderers import QUIET, configure_offscreen, has_display

    if not offscreen and not has_display():
        raise CaveError("there is no display to open a window on; add --offscreen")
    if offscreen and not configure_offscreen(size):
        raise CaveError("nothing here can draw; install libx11-6, or libegl1 and libgl1")
    load_prc_file_data("", f"win-size {size[0]} {size[1]}\nwindow-title cave-gestures monitor\n{QUIET}")
    ClockObject.get_global_clock().set_mode(ClockObject.M_normal)  # VRPN ticks it too, and must not be made to wait
    return ShowBase()


def _draw(base: Any, dashboard: Dashboard, watch: Watch, seconds: float | None, until_finished: bool) -> None:
    from ..events import as_line

    began, problem, over = None, None, list[bool]()
    base.userExit = lambda: over.append(True)  # ShowBase's own would exit before the summary
    base.accept("escape", base.userExit)
    while not over:
        finished, reading = watch.finished, watch.reading
        while not watch.events.empty():
            if (event := watch.events.get()).kind not in ("progress", "cancel"):
                dashboard.log.append(as_line(event))
                say(as_line(event))
        if reading and reading.problem != problem and (problem := reading.problem):
            say(problem, err=True)
        dashboard.show(reading, watch.dropped)
        base.taskMgr.step()
        began = began or (time.monotonic() if reading else None)
        time_is_up = began and seconds is not None and time.monotonic() - began >= seconds
        if time_is_up or watch.error or (finished and (until_finished or not reading)):
            return
        time.sleep(REDRAW_SECONDS if reading else 10 * REDRAW_SECONDS)  # or else drawing would starve the compiler


def _save(base: Any, file: Path) -> None:
    from panda3d.core import Filename

    if base.win is None:
        raise CaveError("there is no window to take a picture of; end with Escape, and do not close it")
    base.graphicsEngine.render_frame()  # so that both the front and the back buffer hold the last frame
    if not base.win.save_screenshot(Filename.from_os_specific(str(file))):
        raise CaveError(f"cannot write the picture {file}; its name must end in .png or .jpg")
    say(f"saved {file}")
