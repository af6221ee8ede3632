"""What all pieces have in common, and how they share the one pointer and the one button."""

import logging
from collections.abc import Callable
from typing import Any, ClassVar, Literal

from direct.task.TaskManagerGlobal import taskMgr
from panda3d.core import AsyncTask, LPoint3, LVector3, NodePath

from ..cave import TASK_SORT, Cave
from ..errors import CaveError
from ..events import GRAB, GestureEvent
from ..frames import HANDS
from ..geometry import Ray
from . import marks
from .casting import Hit, on_show

log = logging.getLogger("cave_gestures")


class Piece:
    """A scene uses `enabled`, `busy` and `destroy`. The rest is called by the controller."""

    works: ClassVar[Works] = "alone"
    lingers: ClassVar[bool] = False  # its thing stays chosen for a moment after the ray has slipped off
    carries: ClassVar[bool] = False  # the arm moves while it is held

    def __init__(self, cave: Cave) -> None:
        self.distance: float | None = None  # at which it wants the beam to end, while it is busy
        self.has_pointer = False  # it lies over the scene, so no other piece may have the ray
        self._cave, self._controller = cave, controller_of(cave)
        self._enabled = True
        self._nodes: list[NodePath[Any]] = []
        self._controller.pieces.append(self)

    @property
    def enabled(self) -> bool:
        """Switching it off lets go of whatever it holds."""
        return self._enabled and self in self._controller.pieces

    @enabled.setter
    def enabled(self, wanted: bool) -> None:
        was, self._enabled = self.enabled, bool(wanted)
        if was and not wanted:
            self._controller.withdraw(self)

    @property
    def busy(self) -> bool:
        """Whether it has the button."""
        return self._controller.holder is self

    def destroy(self) -> None:
        """Lets go, and removes all that it added to the scene."""
        self.enabled = False
        if self in self._controller.pieces:
            self._controller.remove(self)
        while self._nodes:
            self._nodes.pop().remove_node()

    def find(self, ray: Ray) -> Hit | None:
        """The nearest of its things along the ray."""
        return None

    def hover(self, hit: Hit | None) -> None:
        """In each frame in which a press would be its own, and then once with None."""

    def press(self, hit: Hit | None) -> None:
        """A `release` always follows."""

    def release(self) -> None:
        """The button is no longer its own."""

    def interrupt(self) -> None:
        """Whatever it meant to do next is no longer wanted."""

    def update(self, seconds: float) -> None:
        """In every frame, even when it is not enabled, so that it can come to rest."""

    def _own(self, node: NodePath[Any]) -> NodePath[Any]:
        self._nodes.append(node)
        return node

    def _tell(self, handler: Callable[..., object] | None, *arguments: object) -> bool:
        """Calls a scene's handler, and returns False if it raised."""
        try:
            if handler:
                handler(*arguments)
        except Exception:
            log.exception("a handler of %s failed", type(self).__name__)
            return False
        return True


Works = Literal["at things", "anywhere", "two hands", "alone"]
Grip = Literal["button", "fist", "fists", "latch"]  # what began a hold, and so what ends it

TASK = "cave-interaction"
INTERRUPTIONS = ("operator-left", "sensor-lost", "studio-opened")
LONGEST_FRAME = 0.25  # seconds; after a stall, nothing leaps
LINGER = 0.2  # seconds for which a thing outlasts the ray, since closing a hand jogs it
RAISED = 0.6  # metres below the eyes
BEAM, CURSOR = 6.0, 0.012  # metres when it meets nothing, and a radius for each metre


def controller_of(cave: Cave) -> Controller:
    if not isinstance(cave, Cave):
        raise TypeError(f"the first argument must be what cave_gestures.init() returned, not {cave!r}")
    if cave.destroyed:
        raise CaveError("the cave was destroyed")
    running: list[Any] = taskMgr.getTasksNamed(TASK)  # so that a controller lasts no longer than its task
    controllers = (task.get_function().__self__ for task in running)
    return next((each for each in controllers if each._cave is cave), None) or Controller(cave)


class Controller:
    """A press goes to one piece, the `holder`, until it is let go. It lives as long as it has a piece."""

    def __init__(self, cave: Cave) -> None:
        self.pieces: list[Piece] = []
        self.holder: Piece | None = None
        self._cave = cave
        self._grip: Grip = "button"
        self._fists: set[str | None] = set()
        self._aim: tuple[Piece, Hit] | None = None
        self._aimed_at = 0.0
        self._time: float | None = None
        self._beam, self._cursor = marks.beam(cave.room), marks.cursor(cave.room)
        self._task = taskMgr.add(self._step, TASK, sort=TASK_SORT + 1)

    @property
    def attended(self) -> bool:
        return self._cave.operator is not None and not self._cave.studio.is_open

    @property
    def ray(self) -> Ray | None:
        return self._cave.snapshot.pointer if self.attended and (self.holder or not self._is_covered) else None

    @property
    def _is_covered(self) -> bool:
        return bool(self._cave.gui and self._cave.gui.has_pointer) or any(piece.has_pointer for piece in self.pieces)

    @property
    def both_hands_up(self) -> bool:
        snapshot = self._cave.snapshot
        joints = snapshot.operator.joints if snapshot.operator else {}
        return all(hand in joints and joints[hand][2] > snapshot.eye[2] - RAISED for hand in HANDS)

    def remove(self, piece: Piece) -> None:
        self.pieces.remove(piece)
        if not self.pieces:
            self._task.remove()
            self._beam.remove_node()
            self._cursor.remove_node()

    def withdraw(self, piece: Piece) -> None:
        if self.holder is piece:
            self.let_go()
        if self._aim and self._aim[0] is piece:
            self._point_at(None)
        piece.interrupt()

    def let_go(self) -> None:
        holder, self.holder = self.holder, None
        if holder:
            holder.release()

    def _step(self, _: object) -> int:
        if self._cave.destroyed:
            for piece in self.pieces[:]:
                piece.destroy()
            return AsyncTask.DS_done
        snapshot = self._cave.snapshot
        seconds = 0.0 if self._time is None else min(max(snapshot.time - self._time, 0), LONGEST_FRAME)
        self._time = snapshot.time
        if self.holder is None:
            self._take_aim(snapshot.time)
        elif self._grip == "latch" and self.ray is None:
            self.let_go()
        self._hear(snapshot.events)
        for piece in self.pieces[:]:
            if piece in self.pieces and not self._cave.destroyed:  # a handler may have removed either
                piece.update(seconds)
        if self.pieces and not self._cave.destroyed:
            self._draw()
        return AsyncTask.DS_cont

    def _take_aim(self, time: float) -> None:
        ray = self.ray
        hits = [(piece, hit) for piece in self.pieces if ray and piece.enabled and (hit := piece.find(ray))]
        nearest = min(hits, key=lambda each: each[1].distance, default=None)
        if nearest and nearest[0].lingers:
            self._aimed_at = time
        elif ray and self._aim and self._aim[0].lingers and time - self._aimed_at < LINGER:
            nearest = self._aim if on_show(self._aim[1].thing, self._cave.room) else nearest
        self._point_at(nearest)

    def _point_at(self, aim: tuple[Piece, Hit] | None) -> None:
        before, self._aim = self._aim, aim
        if before and not (aim and aim[0] is before[0]):
            before[0].hover(None)
        if aim and self._aim is aim:
            aim[0].hover(aim[1] if aim[1].usable else None)

    def _hear(self, events: tuple[GestureEvent, ...]) -> None:
        # A fist's select comes just before its hold.
        closing = any(event.kind == "hold" and event.name == GRAB for event in events)
        for event in events:
            if self._cave.destroyed:
                return
            if event.kind == "status" and event.name in INTERRUPTIONS:
                self._fists.clear()
                for piece in self.pieces[:]:
                    self.withdraw(piece)
            elif event.kind == "select":
                self._press(by_fist=closing or bool(self._fists))
            elif event.kind == "deselect" and self._grip in ("button", "fist"):
                self.let_go()
            elif event.name == GRAB and event.kind in ("hold", "release"):
                self._follow_fist(event)

    def _press(self, by_fist: bool) -> None:
        if self.holder:
            if self._grip == "latch":
                self.let_go()
            return
        if not self.attended or self._is_covered:
            return
        piece, hit = self._aim if self._aim and self._aim[1].usable else (self._first("anywhere"), None)
        if (two_handed := self._first("two hands")) and self.both_hands_up:
            piece, hit = None if by_fist else two_handed, None  # one fist waits for the other
        if piece:
            # A dwell lets go as soon as the arm moves, so it takes a second one to put a thing down.
            latch = piece.carries and self._cave.gestures.dwell is not None
            self._give(piece, hit, "fist" if by_fist else "latch" if latch else "button")

    def _follow_fist(self, event: GestureEvent) -> None:
        if event.kind == "release":
            self._fists.discard(event.hand)
            if self._grip == "fists" or (self._grip == "fist" and not self._fists):
                self.let_go()
        elif event.person == self._cave.snapshot.operator_id:
            self._fists.add(event.hand)
            if len(self._fists) == 2 and (piece := self._first("two hands")):
                self.let_go()
                self._give(piece, None, "fists")

    def _give(self, piece: Piece, hit: Hit | None, grip: Grip) -> None:
        if hit is None:
            self._point_at(None)
        if piece.enabled:
            self.holder, self._grip = piece, grip
            piece.press(hit)

    def _first(self, works: Works) -> Piece | None:
        return next((piece for piece in self.pieces if piece.enabled and piece.works == works), None)

    def _draw(self) -> None:
        ray, holder = self.ray, self.holder
        wanted = self._first("at things") or self._first("anywhere")
        if ray is None or not wanted or (holder and holder.works == "two hands"):
            self._beam.hide()
            self._cursor.hide()
            return
        hit = self._aim[1] if self._aim else None
        length = max((holder and holder.distance) or (hit.distance if hit else BEAM), 0.01)
        origin = LPoint3(*ray.origin)
        end = origin + LVector3(*ray.direction) * length
        self._beam.set_pos_hpr_scale(origin, (0, 0, 0), (1, length, 1))
        self._beam.look_at(end)
        self._cursor.set_pos(end)
        self._cursor.set_scale(CURSOR * length)
        for mark in (self._beam, self._cursor):
            mark.set_color(marks.BUSY if holder else marks.READY if hit and hit.usable else marks.IDLE, marks.OVERRIDE)
            mark.show()
