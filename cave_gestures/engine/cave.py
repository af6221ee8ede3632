"""`init()` and the handle that it returns."""

import atexit
import logging
import time
from pathlib import Path
from typing import Any

from direct.showbase import ShowBaseGlobal
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AsyncTask, NodePath

from ..display import head_orientation, open_display
from ..errors import CaveError, LibraryError
from ..events import GestureEvent, Hand
from ..frames import Person
from ..library.names import fold
from ..room import Room
from ..studio import Studio
from . import launch
from .dispatch import dispatch, unknown_listeners
from .keyboard import Keyboard
from .manager import GestureManager
from .snapshot import Snapshot

log = logging.getLogger("cave_gestures")

TASK_SORT = -40  # after Panda3D has read its input, and before any task of the scene
LISTENER_CHECK_SECONDS = 1.0


class Cave:
    """`room` is the node that navigation moves. `head`, `left_hand` and `right_hand` are its children.

    `display` has the settings `eye_distance`, `swap_eyes`, `mono` and `test_pattern`.
    """

    def __init__(self, base: ShowBase, layout: Room, source: str, library: str, view: str) -> None:
        self.layout = layout
        self.snapshot = Snapshot(time.monotonic(), layout.eye)
        self.gestures = GestureManager(layout, source, library)
        self.room: NodePath[Any] = base.render.attach_new_node("cave-room")
        try:
            self.display = self._display = open_display(base, layout, self.room, view)
        except BaseException:
            self.gestures.close()
            self.room.remove_node()
            raise
        self.head, self.left_hand, self.right_hand = map(self.room.attach_new_node, ("head", "left_hand", "right_hand"))
        self._base, self._keyboard = base, Keyboard(base, self.gestures, simulated=source == "simulator")
        self.display.keep_plain(studio := self.room.attach_new_node("cave-studio"))
        self.studio = Studio(base, layout, studio, self.gestures, self._keyboard)
        self._warned: set[str] = set()
        self._checked_at = 0.0
        self._show(self.snapshot)
        self._task: AsyncTask | None = base.taskMgr.add(self._step, "cave-gestures", sort=TASK_SORT)
        atexit.register(self.gestures.close)

    @property
    def people(self) -> tuple[Person, ...]:
        return self.snapshot.people

    @property
    def operator(self) -> Person | None:
        return self.snapshot.operator

    @property
    def destroyed(self) -> bool:
        return self._task is None

    def inject(self, name: str, hand: Hand = "right") -> None:
        """Sends a gesture in the next frame, as if the operator had made it. Muting applies to it too."""
        if (name := fold(name)) not in self.gestures.names:
            raise LibraryError(f"cannot inject {self.gestures.describe_unknown(name)}")
        x, y, z = (self.left_hand if hand == "left" else self.right_hand).get_pos()
        now, person = time.monotonic(), self.snapshot.operator_id
        self.gestures.inject(
            GestureEvent("gesture", name, 1.0, person, hand, now, now, (x, y, z), (0, 0, 0), path=((x, y, z),))
        )

    def screenshot(self, file: str | Path) -> None:
        """Saves every window, side by side, as one picture."""
        self.display.screenshot(Path(file))

    def destroy(self) -> None:
        if self._task is None:
            return
        self._task.remove()
        self.studio.close()
        self._task, self.snapshot = None, Snapshot(self.snapshot.time, self.layout.eye)
        atexit.unregister(self.gestures.close)
        self.gestures.close()
        self._keyboard.close()
        self.display.close()
        self.room.remove_node()

    def _step(self, _: object) -> int:
        self.snapshot = snapshot = self.gestures.poll(self._keyboard.poll(self.display.under_mouse))
        self._show(snapshot)
        self.studio.update(snapshot)
        if snapshot.time - self._checked_at > LISTENER_CHECK_SECONDS:
            self._check_listeners()
        for event in snapshot.events:
            dispatch(self._base.messenger, event)
        return AsyncTask.DS_cont

    def _show(self, snapshot: Snapshot) -> None:
        operator = snapshot.operator
        hpr = head_orientation(operator)
        self.head.set_pos_hpr(snapshot.eye, hpr or (0, 0, 0))
        for node in (self.left_hand, self.right_hand):
            if at := operator and operator.joints.get(node.name):
                node.set_pos(*at)
                node.show()
            else:
                node.hide()
        self.display.show(snapshot.eye, snapshot.people, hpr)

    def _check_listeners(self) -> None:
        self._checked_at = self.snapshot.time
        for event, name in unknown_listeners(self._base.messenger, (*self.gestures.names, *self.studio.missing)):
            if event not in self._warned:
                self._warned.add(event)
                log.warning("%r listens for %s", event, self.gestures.describe_unknown(name))


def init(
    base: ShowBase | None = None,
    *,
    room: str | Path | None = None,
    source: str | Path | None = None,
    library: str | Path | None = None,
    view: str | None = None,
) -> Cave:
    """Draws `base.render` on the room's screens and starts sending gestures as events.

    Each setting is a built-in name or a path, and defaults to the PRC variable `cave-room`, `cave-source`,
    `cave-library` or `cave-view`. `view` is "walls", or "unfolded" or "model" for a preview on a laptop.
    """
    base = base or getattr(ShowBaseGlobal, "base", None)
    if base is None:
        raise CaveError("create a ShowBase before calling cave_gestures.init()")
    layout = Room.load(launch.setting("room", room))
    cave = Cave(
        base, layout, launch.setting("source", source), launch.setting("library", library), launch.setting("view", view)
    )
    for observe in launch.observers:
        observe(cave)
    return cave
