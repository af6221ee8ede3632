"""A scene under a test's control: its clock, its operator and its keys."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from direct.showbase import ShowBaseGlobal
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AsyncTask, NodePath

from ..cave import Cave, init
from ..engine.backend.client import NOBODY
from ..engine.backend.fake import FakeBackend
from ..engine.input.events import throw
from ..engine.launch import DEFAULTS, Launch, launching
from ..engine.sync.clock import Tick, held_clock, read_clock, set_clock
from ..errors import CaveError, nearest_name
from ..events import GestureEvent, Hand
from ..frames import JOINTS, Person, Wand
from ..geometry import Point, Ray, as_point, unit
from ..gesture_types import GestureType
from ..library.layout import check_type
from ..library.names import gesture_name
from ..worker.messages import TrackingUpdate
from .sandbox import CapturedErrors, Running, sandboxed

RATE = 60
INPUT, DRAWING = -50, 50  # the sorts of Panda3D's tasks
OPERATOR = 1
ARM = 0.55  # metres
HANGING = math.sin(math.radians(-45))  # an arm below this points at nothing, as with a real tracker
# From the head, for the right side of somebody who faces the front with their arms down.
STANDING = {"shoulder": (0.18, 0.0, -0.22), "elbow": (0.2, 0.0, -0.5), "hand": (0.2, 0.0, -0.78)}


class SceneUnderTest:
    """`globals` are the script's, `base` is its ShowBase, and `events` are all that it has been sent.

    Time passes only in `step` and `until`, at 60 frames a second. They raise what a handler or a task raised.
    """

    def __init__(
        self,
        showbase: Any,
        undo: ExitStack,
        script: str | Path | None = None,
        *,
        arguments: Iterable[object] = (),
        gestures: Iterable[str] | Mapping[str, str] = (),
        **settings: str | Path,
    ) -> None:
        for unknown in settings.keys() - DEFAULTS.keys():
            raise CaveError(f"there is no setting {unknown!r}; is it {nearest_name(unknown, DEFAULTS)!r}?")
        self.events: list[GestureEvent] = []
        self.globals: dict[str, Any] = {"__name__": "__main__"}
        self._caves: list[Cave] = []
        self._pointing: Hand = "right"
        self._wands: tuple[Wand, ...] = ()
        self._errors = CapturedErrors(undo)
        undo.enter_context(held_clock())
        undo.enter_context(sandboxed(showbase))

        def adopt(cave: Cave) -> None:
            self._caves.append(cave)
            caves.callback(cave.destroy)

        caves = undo.enter_context(ExitStack())
        overrides = {name: str(value) for name, value in ({"log": "", "replay": ""} | settings).items()}
        undo.enter_context(launching(Launch(overrides, adopt, hurried=True, pretended=_types(gestures))))
        showbase.taskMgr.add(self._advance, "cave-test", sort=DRAWING)
        if script is None:
            init(ShowBase())
        else:
            self._run(Path(script), arguments, undo)
        if not self._caves:
            raise CaveError(f"{script} did not call cave_gestures.init()")
        self.base: Any = ShowBaseGlobal.base
        self.step()

    @property
    def cave(self) -> Cave:
        return self._caves[-1]

    def step(self, seconds: float = 0.0) -> None:
        """One frame at least."""
        for _ in range(max(round(seconds * RATE), 1)):
            self.base.taskMgr.step()
            if (flat := self.cave.display.flat_scenes) and any(flat.filled) and not self.cave.destroyed:
                with held_clock():  # DirectGUI finds its widgets as they are drawn
                    self.base.graphicsEngine.render_frame()
            self.events += self.cave.snapshot.events
            self._errors.raise_first()

    def until(self, condition: Callable[[], object], seconds: float = 60.0) -> None:
        deadline = self.cave.snapshot.time + seconds
        while not condition():
            if self.cave.snapshot.time > deadline or self.cave.destroyed:
                raise AssertionError(f"the condition did not come true within {seconds} seconds of the scene's time")
            self.step()

    def move(self, seconds: float = 0.0, **joints: Sequence[float]) -> None:
        """Takes the operator's joints to these places in the room. If there is no operator, one comes in first."""
        for unknown in joints.keys() - JOINTS:
            raise CaveError(f"there is no joint {unknown!r}; the joints are {', '.join(JOINTS)}")
        start, frames = self._joints(), max(round(seconds * RATE), 1)
        for frame in range(1, frames + 1):
            share = frame / frames
            moved = {
                name: as_point(np.multiply(start[name], 1 - share) + np.multiply(at, share))
                for name, at in joints.items()
            }
            self._see(start | moved)

    def point_at(self, target: NodePath[Any] | Sequence[float], hand: Hand = "right", seconds: float = 0.0) -> None:
        """Stretches an arm toward a node's origin, or toward a point in the room."""
        place = target.get_pos(self.cave.room) if isinstance(target, NodePath) else target
        shoulder = np.array(self._joints()[f"{hand}_shoulder"])
        arm = ARM * unit(np.array(place) - shoulder)
        self._pointing = hand
        self.move(seconds, **{f"{hand}_elbow": shoulder + arm / 2, f"{hand}_hand": shoulder + arm})

    def wand(
        self,
        position: Point | None,
        hpr: Point = (0, 0, 0),
        buttons: Iterable[int] = (),
        joystick: tuple[float, float] = (0, 0),
    ) -> None:
        """Puts a wand in the operator's right hand, with these buttons down. Button 0 is select."""
        self._wands = (Wand(position, position and hpr, tuple(buttons), joystick, joystick),)
        self._see(self._joints() | ({"right_hand": position} if position else {}))

    def leave(self) -> None:
        self._backend.seen, self._wands = NOBODY, ()
        self.step()

    @contextmanager
    def holding(self, name: str, hand: Hand = "right") -> Iterator[None]:
        """Holds a posture, "grab" or "select" for the length of a `with` block."""
        self.cave.inject(name, hand, math.inf)
        self.step()
        yield
        self.cave.release(name, hand)
        self.step()

    def press(self, *keys: str) -> None:
        """Presses each key for a frame, and lets it go."""
        for key in keys:
            for suffix in ("", "-up"):
                event = (f"cave-key{suffix}", (key,)) if self.cave.studio.is_open else (f"{key}{suffix}", ())
                self.base.taskMgr.add(throw, "cave-test-key", sort=INPUT, extraArgs=event)
                self.step()

    @property
    def _backend(self) -> FakeBackend:
        assert isinstance(self.cave.backend, FakeBackend)
        return self.cave.backend

    def _joints(self) -> dict[str, Point]:
        if people := self._backend.seen.people:
            return people[0].joints
        x, y, z = head = self.cave.layout.eye
        sides = (("left", -1), ("right", 1))
        limbs = {
            f"{side}_{part}": (x + sign * a, y + b, z + c)
            for side, sign in sides
            for part, (a, b, c) in STANDING.items()
        }
        return {"head": head} | limbs

    def _see(self, joints: dict[str, Point]) -> None:
        rays = (_ray(joints, side) for side in (self._pointing, "right", "left"))
        pointer = next((ray for ray in rays if ray.direction[2] > HANGING), None)
        people, selecting = (Person(OPERATOR, joints),), any(0 in wand.buttons for wand in self._wands)
        self._backend.seen = TrackingUpdate(self._backend.now(), people, OPERATOR, pointer, selecting, self._wands)
        self.step()

    def _run(self, script: Path, arguments: Iterable[object], undo: ExitStack) -> None:
        """Not with runpy, which loses the globals of a script that does not end."""
        if not script.is_file():
            raise CaveError(f"there is no script {script}")
        command, path = [str(script), *map(str, arguments)], [str(script.absolute().parent), *sys.path]
        undo.enter_context(patch.multiple(sys, argv=command, path=path))
        self.globals["__file__"] = str(script)
        with suppress(Running):
            exec(compile(script.read_bytes(), script, "exec"), self.globals)

    def _advance(self, _: object) -> int:
        tick = read_clock()
        set_clock(Tick(tick.frame_time + 1 / RATE, 1 / RATE, tick.count + 1))
        return AsyncTask.DS_cont


def _ray(joints: Mapping[str, Point], side: str) -> Ray:
    hand = joints[f"{side}_hand"]
    return Ray(hand, as_point(unit(np.subtract(hand, joints[f"{side}_shoulder"]))))


def _types(gestures: Iterable[str] | Mapping[str, str]) -> dict[str, GestureType]:
    typed = gestures if isinstance(gestures, Mapping) else dict.fromkeys(gestures, "path")
    return {gesture_name(name): check_type(kind) for name, kind in typed.items()}
