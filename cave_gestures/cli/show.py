"""Runs a scene's script under the command line's settings, and watches over it."""

import logging
import runpy
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO
from urllib.parse import quote

import msgspec
from direct.showbase import ShowBaseGlobal
from direct.task.TaskManagerGlobal import taskMgr
from panda3d.core import (
    AsyncTask,
    Filename,
    get_model_path,
    load_prc_file_data,
)

from ..cave import Cave, init
from ..cluster.launcher import rank_and_size
from ..display import window_sizes
from ..display.renderers import configure_offscreen, has_display
from ..engine.backend.live import LiveBackend
from ..engine.launch import Launch, launching, room_setting, setting
from ..errors import CaveError, printable
from ..events import as_line
from ..room import Room
from .kiosk import Heartbeat
from .porting import calls_init

log = logging.getLogger("cave_gestures")

BEFORE_ALL, AFTER_DRAWING = -60, 60  # sorts of tasks
SLOW_START_SECONDS = 8.0


def _of_node(file: Path, node: str | None) -> Path:
    return file if node is None else file.with_stem(f"{file.stem}-{quote(node, safe='')}")


@dataclass
class Show:
    settings: dict[str, str]
    offscreen: bool
    seconds: float | None
    screenshot: Path | None
    events: Path | None
    studio_pose: bool
    _heartbeat: Heartbeat | None = field(default_factory=Heartbeat.of_this_process)
    _cave: Cave | None = None
    _has_drawn: bool = False  # and has not failed to start
    _event_file: IO[bytes] | None = None
    _launched: float | None = None
    _began: float | None = None

    def run(self, scene: Path) -> None:
        with launching(Launch(self.settings, self._attach, self.offscreen, self.studio_pose)):
            self._run(scene)

    def _run(self, scene: Path) -> None:
        layout = Room.load(room_setting(None, None))
        rank, ranks = rank_and_size() or (0, 1)
        node = layout.nodes[rank] if len(layout.nodes) == ranks > 1 else None  # the script may name another room
        size = window_sizes(layout, setting("view", None), node)[0]
        self.events = None if rank else self.events
        if not self.offscreen and not has_display():
            raise CaveError("there is no display to open a window on; add --offscreen")
        if any(window.stereo == "quad-buffer" for window in layout.windows_of(node)[:1]):
            load_prc_file_data("", "framebuffer-stereo true")  # or ShowBase's own window could not be used
        if self.offscreen and not configure_offscreen(size):
            log.warning("nothing here can draw, so there is no picture; install libx11-6, or libegl1 and libgl1")
            self.screenshot = None
        if self._heartbeat:
            load_prc_file_data("", "cursor-hidden true")
        events, mode = self.events if rank == 0 else None, "ab" if self._heartbeat else "wb"
        sys.argv, sys.path[: 0 if sys.flags.safe_path else 1] = [str(scene)], [str(scene.absolute().parent)]
        get_model_path().prepend_directory(Filename.from_os_specific(sys.path[0]))  # as $MAIN_DIR would be under python
        taskMgr.add(self._adopt, "cave-adopt", sort=BEFORE_ALL, extraArgs=[scene.absolute()])
        taskMgr.add(self._watch, "cave-show", sort=AFTER_DRAWING)
        with ExitStack() as cleanup, suppress(KeyboardInterrupt):
            self._event_file = cleanup.enter_context(events.open(mode, buffering=0)) if events else None
            cleanup.callback(self._finish)
            runpy.run_path(str(scene), run_name="__main__")
            if self._cave is None:
                raise CaveError(f"{scene} ended without calling cave_gestures.init(), or running Panda3D's main loop")

    def _adopt(self, scene: Path) -> int:
        """In its first frame, puts an ordinary program on the walls."""
        if not hasattr(ShowBaseGlobal, "base"):
            return AsyncTask.DS_cont
        if self._cave is None and not calls_init(scene):
            try:
                init(camera_moves_room=True)
            except CaveError as error:  # Panda3D prints a traceback for any other exception in a task
                sys.exit(f"error: {error}")
        return AsyncTask.DS_done

    def _attach(self, cave: Cave) -> None:
        self._cave, self._launched, self._began = cave, cave.snapshot.time if cave.cluster.leads else None, None
        if self.screenshot:  # a window that has closed has no picture to give
            cave.display.on_close_request(sys.exit)

    def _watch(self, _: object) -> int:
        if self._heartbeat:
            self._heartbeat.beat()
        cave = self._cave
        now = cave.snapshot.time if cave and not cave.destroyed else time.monotonic()  # the same on every node
        if cave is not None:
            self._has_drawn = self._began is not None or not cave.gestures.error
            if cave.cluster.leads:
                self._log_events(cave)
            if cave.gestures.error and not cave.destroyed:
                sys.exit(1)  # the manager has logged why
            if self._launched and not cave.gestures.started and now - self._launched > SLOW_START_SECONDS:
                self._launched = None
                log.warning("still starting; the first start compiles the tracker, which takes about half a minute")
            if self.offscreen and not cave.gestures.started and isinstance(cave.backend, LiveBackend):
                time.sleep(0.2)  # nobody is watching, and a software renderer would starve the compiler
        if self._began is None and (cave is None or cave.gestures.started):
            self._began = now
        if self.seconds is None:
            if self.offscreen and cave is not None and cave.gestures.finished:
                sys.exit()
        elif self._began is not None and now - self._began >= self.seconds:
            sys.exit()
        return AsyncTask.DS_cont

    def _log_events(self, cave: Cave) -> None:
        for event in cave.snapshot.events:
            if event.kind not in ("progress", "cancel"):
                print(as_line(event), flush=True)
            if self._event_file:
                self._event_file.write(msgspec.json.encode(event) + b"\n")

    def _finish(self) -> None:
        if self._cave is not None and self.screenshot and self._has_drawn:
            self._cave.screenshot(file := _of_node(self.screenshot, self._cave.cluster.node))
            sys.stdout.write(f"saved {printable(str(file))}\n")  # in one piece, or the nodes' lines would mingle
