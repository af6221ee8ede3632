"""`init()` and the handle that it returns."""

import atexit
import logging
from collections.abc import Coroutine
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from direct.showbase import ShowBaseGlobal
from direct.showbase.ShowBase import ShowBase
from msgspec.structs import replace
from panda3d.core import AsyncTask, NodePath

from .cluster.cluster import Cluster
from .cluster.joining import join
from .cluster.lock import FrameLock
from .display import head_orientation, open_display
from .engine.backend.backend import Backend
from .engine.backend.fake import FakeBackend, ReplayBackend
from .engine.backend.live import LiveBackend
from .engine.camera import carry_room, hang_on_head
from .engine.delivery.awaiting import Awaiting, engine_names
from .engine.delivery.dispatch import dispatch, unknown_listeners
from .engine.delivery.injection import Injection
from .engine.input.console import ConsoleKeys
from .engine.input.gui import Gui
from .engine.input.keyboard import Keyboard
from .engine.launch import SceneSettings, current_launch, room_setting, setting
from .engine.manager import GestureManager
from .engine.snapshot import Snapshot
from .engine.stopping import stop_cleanly
from .engine.sync.clock import held_clock
from .engine.sync.messages import Receiver, Sender
from .engine.sync.run_log import LogReader, LogWriter
from .engine.sync.timeline import Timeline
from .errors import CaveError, printable
from .events import GestureEvent, Hand
from .frames import Person, Wand
from .geometry import Point
from .library.folder import LibraryFolder
from .library.location import find_library
from .room import Room
from .sources.registry import parts_of
from .studio import Studio

log = logging.getLogger("cave_gestures")

TASK_SORT = -40  # after Panda3D has read its input, and before any task of the scene
LISTENER_CHECK_SECONDS = 1.0
COMPILING = "Compiling for this computer, once: {:.0%}"


class Cave:
    """`room` is the node that navigation moves. `head`, `left_hand`, `right_hand` and `wand` are its children.

    `display` has the settings `eye_distance`, `swap_eyes`, `mono` and `test_pattern`.
    """

    def __init__(self, base: ShowBase, settings: SceneSettings, camera_moves_room: bool = False) -> None:
        self._base, self.layout, self._camera_moves_room = base, Room.load(settings.room), camera_moves_room
        self._task: AsyncTask | None = None
        self._warned: set[str] = set()
        self._head_pose: tuple[Point, Point | None] | None = None
        self._people: tuple[Person, ...] | None = None
        self._hpr: Point | None = None
        self._tracked: dict[str, bool] = {}
        with ExitStack() as outside, ExitStack() as inside:
            self._build(settings, outside, inside)
            self._outside, self._inside = outside.pop_all(), inside.pop_all()
        self._checked_at = self.snapshot.time
        self._task = base.taskMgr.add(self._step, "cave-gestures", sort=TASK_SORT)
        atexit.register(self._outside.close)

    def _build(self, settings: SceneSettings, outside: ExitStack, inside: ExitStack) -> None:
        """`outside` gets what must be closed even when the process is ending anyway, and `inside` the rest."""
        base, layout = self._base, self.layout
        if channel := join(layout):
            outside.callback(channel.close)
        leads = channel is None or channel.rank == 0
        receiver: Receiver | None = None if leads else channel
        senders: list[Sender] = [channel] if channel and leads else []
        if leads and settings.replay:
            receiver = outside.enter_context(
                closing(LogReader(Path(settings.replay), paced=not current_launch().hurried))
            )
        if leads and settings.log:
            senders.append(outside.enter_context(closing(LogWriter(Path(settings.log)))))
        library = None if receiver else find_library(settings.library)
        if library:
            LibraryFolder(library, create=False)  # a wrong name must not start a worker
        self.backend = backend = outside.enter_context(closing(self._backend(settings, library)))
        self.gestures = GestureManager(backend, library)
        outside.callback(self.gestures.close)

        self.room: NodePath[Any] = base.render.attach_new_node("cave-room")
        inside.callback(self.room.remove_node)
        self.head, self.left_hand, self.right_hand = map(self.room.attach_new_node, ("head", "left_hand", "right_hand"))
        self.wand = self.room.attach_new_node("wand")
        self.wand.hide()
        node = channel.node if channel else None
        self.display = open_display(base, layout, self.room, settings.view, node)
        inside.callback(self.display.close)
        if base.camera and self._camera_moves_room:
            carry_room(base, self.room, self.head, layout.eye, inside)
            self.display.far = max(layout.far, base.camLens.far)
        elif base.camera:
            hang_on_head(base, self.head, inside)
        self.console = ConsoleKeys(self.gestures, self.display, speaks=leads)
        simulated = settings.source == "simulator" and isinstance(backend, LiveBackend)
        if not (settings.replay or current_launch().pretended is not None):
            self._announce(settings.source, leads)
        stop_cleanly(base, inside)
        self._keyboard = inside.enter_context(closing(Keyboard(base, self.gestures, simulated)))
        self.gui = self.display.flat_scenes and Gui(base, layout, self.display.flat_scenes, inside)
        self.foreground = self.room.attach_new_node("cave-studio")
        self.display.keep_plain(self.foreground)
        self.studio = Studio(base, layout, self.foreground, self.gestures, self._keyboard)
        inside.callback(self.studio.close)

        self._timeline = inside.enter_context(closing(Timeline(base, self.gestures, receiver, senders)))
        self.cluster = Cluster(channel, self._timeline)
        self.cluster.follow(self.room)
        if channel:
            inside.callback(FrameLock(base, channel, self.cluster.followed, self.display, self.console).close)
        self.snapshot = Snapshot(self._timeline.began, layout.eye)
        self._injection = Injection(self.gestures)
        self._awaiting = inside.enter_context(closing(Awaiting(self.snapshot)))
        self._show(self.snapshot)

    def _backend(self, settings: SceneSettings, library: Path | None) -> Backend:
        pretended = current_launch().pretended
        if library is None:
            return ReplayBackend(self.layout.eye, pretended)
        if pretended is not None:
            return FakeBackend(self.layout.eye, pretended)
        return LiveBackend(self.layout, settings.source, str(library))

    def _announce(self, source: str, leads: bool) -> None:
        if simulated := parts_of(source)[0] == "simulator":
            self.display.notice = "Simulated person: no sensor is in use"
        if leads:  # as a warning, because nothing less is shown by default
            source += " (a simulated person, and no sensor)" * simulated
            log.warning("source: %s; library: %s", printable(source), printable(self.gestures.library_in_use))

    @property
    def people(self) -> tuple[Person, ...]:
        return self.snapshot.people

    @property
    def operator(self) -> Person | None:
        return self.snapshot.operator

    @property
    def destroyed(self) -> bool:
        return self._task is None

    def inject(self, name: str, hand: Hand = "right", seconds: float = 0.0, **details: Any) -> None:
        """Sends a gesture in the next frame, as if the operator had made it. Muting applies to it too.

        A posture, "grab" or "select" is held for `seconds`, a frame at least, or until `release`.
        `details` are fields of the event, such as `direction` or `speed`.
        """
        self._injection.inject(self.snapshot, name, hand, seconds, details)

    def release(self, name: str, hand: Hand | None = None) -> None:
        """Ends in the next frame what `inject` is holding."""
        self._injection.release(self.snapshot, name, hand)

    def wait_for(self, *names: str, timeout: float | None = None) -> Coroutine[Any, Any, GestureEvent | None]:
        """To be awaited in a task. It gives the next event with one of these names, or None after `timeout` seconds.

        A name is a gesture's, "grab", "select", or an event's such as "release-grab". With none, any gesture will do.
        """
        if timeout is not None and not timeout >= 0:
            raise CaveError(f"timeout must be None, or 0 or more seconds, not {timeout}")
        return self._awaiting.wait_for(engine_names(names, self.gestures.names), timeout)

    def screenshot(self, file: str | Path) -> None:
        """Saves every window, side by side, as one picture."""
        with held_clock():  # or drawing would put this node ahead of the others
            self.display.screenshot(Path(file))

    def destroy(self) -> None:
        if self._task is None:
            return
        self._task.remove()
        self._task, self.snapshot = None, Snapshot(self.snapshot.time, self.layout.eye)
        atexit.unregister(self._outside.close)
        with self._outside:
            self._inside.close()

    def _step(self, _: object) -> int:
        snapshot = self._timeline.next_snapshot(self._keyboard.poll(self.display.under_mouse), self._keyboard.dragging)
        if snapshot.console.keys:
            self.console.press(snapshot.console.keys)
        self._show(snapshot)
        snapshot = self.snapshot
        self._injection.update(snapshot)
        self.studio.update(snapshot)
        if self.gui:
            self.gui.update(snapshot, self.studio.is_open)
        if snapshot.time - self._checked_at > LISTENER_CHECK_SECONDS and self.cluster.leads:
            self._check_listeners()
        self._awaiting.begin_frame(snapshot)
        self.gestures.futures.settle(snapshot.outcomes)
        for event in snapshot.events:
            for name in event.engine_names:
                dispatch(self._base.messenger, name, event)
        for name in snapshot.wand_events:
            dispatch(self._base.messenger, name)
        return AsyncTask.DS_cont

    def _show(self, snapshot: Snapshot) -> None:
        if snapshot.people is not self._people:
            self._people, self._hpr = snapshot.people, head_orientation(operator := snapshot.operator)
            self._place_hands(operator)
        if snapshot.wands is not self.snapshot.wands:
            self._place_wand(snapshot.wand)
        if not (self.console.head_frozen and self._head_pose):
            self._head_pose = snapshot.eye, self._hpr
        eye, hpr = self._head_pose
        self.snapshot = snapshot if eye is snapshot.eye else replace(snapshot, eye=eye)
        self.head.set_pos_hpr(*eye, *(hpr or (0.0, 0.0, 0.0)))
        status = self.backend.status
        self.display.progress = None if status.started or status.compiled is None else COMPILING.format(status.compiled)
        self.display.show(eye, snapshot.people, hpr)

    def _place_hands(self, operator: Person | None) -> None:
        for node, joint in ((self.left_hand, "left_hand"), (self.right_hand, "right_hand")):
            if at := operator and operator.joints.get(joint):
                node.set_pos(*at)
            if bool(at) != self._tracked.get(joint):
                self._tracked[joint] = bool(at)
                node.show() if at else node.hide()

    def _place_wand(self, wand: Wand | None) -> None:
        if wand and wand.position:
            self.wand.set_pos_hpr(*wand.position, *(wand.hpr or (0.0, 0.0, 0.0)))
            self.wand.show()
        else:
            self.wand.hide()

    def _check_listeners(self) -> None:
        self._checked_at = self.snapshot.time
        for event, name in unknown_listeners(self._base.messenger, (*self.gestures.names, *self.studio.missing)):
            if name not in self._warned:
                self._warned.add(name)
                log.warning("%r listens for %s", event, self.gestures.describe_unknown(name))


def init(
    base: ShowBase | None = None,
    *,
    room: str | Path | None = None,
    source: str | Path | None = None,
    library: str | Path | None = None,
    view: str | None = None,
    log: str | Path | None = None,
    replay: str | Path | None = None,
    camera_moves_room: bool = False,
) -> Cave:
    """Draws `base.render` on the room's screens and starts sending gestures as events.

    Each setting is a built-in name or a path, and defaults to the PRC variable `cave-room`, `cave-source`,
    `cave-library` or `cave-view`. `view` is "walls", or "unfolded" or "model" for a preview on a laptop.
    `log` (`cave-log`) is a new file, or a folder, to store the run in, and `replay` (`cave-replay`) is such a file.
    `base.camera` follows the head, unless `camera_moves_room`, when the room goes wherever the scene puts it.
    """
    base = base or getattr(ShowBaseGlobal, "base", None)
    if base is None:
        raise CaveError("create a ShowBase before calling cave_gestures.init()")
    others = map(setting, SceneSettings._fields[1:], (source, library, view, log, replay), strict=True)
    cave = Cave(base, SceneSettings(room_setting(room, source), *others), camera_moves_room)
    current_launch().on_init(cave)
    return cave
