"""Makes each frame's cues or takes them from elsewhere, passes them on, and acts on them."""

import random
import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any, cast

from msgspec.structs import replace
from panda3d.core import AsyncTask

from ..frames import Person
from .clock import Tick, held_clock, keeping_pace, read_clock, set_clock
from .cues import Cue, Inlet, Kind, Outlet, Shared, Standing, Start, Turn
from .manager import GestureManager
from .snapshot import Console, Snapshot
from .thrown import InputTap, Thrown

# A task's sort. Drawing, at 50, advances the clock, and Panda3D reads it to wake sleeping tasks as the frame ends.
AFTER_TICK = 52


class Timeline:
    """With no inlet and no outlet, which is a lone process that keeps no log, it only hands on the snapshot."""

    def __init__(self, base: Any, manager: GestureManager, inlet: Inlet | None, outlets: Sequence[Outlet]) -> None:
        self._manager, self._inlet, self._outlets = manager, inlet, outlets
        self._undo, self._following = ExitStack(), ExitStack()
        self._tap: InputTap | None = None
        self._people: tuple[Person, ...] = ()
        self._standing: Standing | None = None
        start = self._agree(
            Start,
            lambda: Start(secrets.randbits(32), random.getstate(), read_clock(), manager.clock(), manager.standing),
        )
        self.seed, self.began = start.seed, start.time
        if not (inlet or outlets):
            return
        with keeping_pace():
            if inlet:
                self._following.enter_context(held_clock())
                set_clock(start.tick)
                random.setstate(start.random_state)
                manager.follow(start.time, start.standing)
        self._tap = self._undo.enter_context(closing(InputTap(base)))
        self._undo.callback(base.taskMgr.add(self._tick, "cave-clock", sort=AFTER_TICK).remove)

    def next_snapshot(self, console: Console) -> Snapshot:
        if self._tap is None:
            return self._manager.poll(console)
        thrown, given = self._tap.take(), self._inlet and self._inlet.take(Turn)
        if self._inlet and not given:
            self._go_on_alone()
        turn = self._pass_on(given or self._turn(self._manager.poll(console), thrown))
        self._tap.give(turn.thrown)
        if not turn.same_people:  # the studio tells a new sighting by its identity
            self._people = turn.snapshot.people
        snapshot = replace(turn.snapshot, people=self._people)
        if given:
            self._manager.follow(snapshot.time, turn.standing)
        return snapshot

    def share(self, pack: Callable[[], bytes]) -> bytes:
        return self._agree(Shared, lambda: Shared(pack())).packed

    def close(self) -> None:
        self._following.close()
        self._undo.close()
        self._inlet, self._outlets = None, ()

    def _turn(self, snapshot: Snapshot, thrown: tuple[Thrown, ...]) -> Turn:
        before, self._standing = self._standing, self._manager.standing
        same = snapshot.people is self._people
        return Turn(
            replace(snapshot, people=()) if same else snapshot,
            same,
            None if self._standing == before else self._standing,
            thrown,
        )

    def _tick(self, _: object) -> int:
        tick = self._agree(Tick, read_clock)
        if self._inlet:
            set_clock(tick)
        return AsyncTask.DS_cont

    def _go_on_alone(self) -> None:
        """A log has ended."""
        self._inlet = None
        self._following.close()

    def _agree(self, kind: type[Kind], make: Callable[[], Kind]) -> Kind:
        return self._pass_on((self._inlet and self._inlet.take(kind)) or make())

    def _pass_on(self, cue: Kind) -> Kind:
        for outlet in self._outlets:
            outlet.put(cast(Cue, cue))
        return cue
