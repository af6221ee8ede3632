"""Makes each frame's messages or takes them from elsewhere, passes them on, and acts on them."""

import random
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any, cast

from msgspec.structs import replace
from panda3d.core import AsyncTask

from ...frames import Person
from ...notices import Message
from ..input.events import InputEvent, InputTap
from ..manager import GestureManager
from ..snapshot import Console, Snapshot
from .clock import Tick, held_clock, keeping_pace, read_clock, set_clock
from .messages import FrameState, ManagerState, Receiver, Sender, Shared, Start, SyncMessage

# A task's sort. Drawing, at 50, advances the clock, and Panda3D reads it to wake sleeping tasks as the frame ends.
AFTER_TICK = 52


class Timeline:
    """With no receiver and no sender, which is a lone process that keeps no log, it only hands on the snapshot."""

    def __init__(
        self, base: Any, manager: GestureManager, receiver: Receiver | None, senders: Sequence[Sender]
    ) -> None:
        self._manager, self._receiver, self._senders = manager, receiver, senders
        self._undo, self._following = ExitStack(), ExitStack()
        self._tap: InputTap | None = None
        self._people: tuple[Person, ...] = ()
        self._state: ManagerState | None = None
        start = self._agree(
            Start,
            lambda: Start(
                random.SystemRandom().getrandbits(32), random.getstate(), read_clock(), manager.clock(), manager.state
            ),
        )
        self.seed, self.began = start.seed, start.time
        if not (receiver or senders):
            return
        with keeping_pace():
            if receiver:
                self._following.enter_context(held_clock())
                set_clock(start.tick)
                random.setstate(start.random_state)
                manager.follow(start.time, start.state)
        self._tap = self._undo.enter_context(closing(InputTap(base)))
        self._undo.callback(base.taskMgr.add(self._tick, "cave-clock", sort=AFTER_TICK).remove)

    def next_snapshot(self, console: Console, dragging: bool) -> Snapshot:
        if self._tap is None:
            return self._manager.poll(console, dragging)
        input_events, given = self._tap.take(), self._receiver and self._receiver.take(FrameState)
        if self._receiver and not given:
            self._go_on_alone()
        frame = self._pass_on(given or self._frame_state(self._manager.poll(console, dragging), input_events))
        self._tap.give(frame.input_events)
        if not frame.same_people:  # the studio tells a new sighting by its identity
            self._people = frame.snapshot.people
        snapshot = replace(frame.snapshot, people=self._people)
        if given:
            self._manager.follow(snapshot.time, frame.state)
        return snapshot

    def share(self, pack: Callable[[], bytes]) -> bytes:
        return self._agree(Shared, lambda: Shared(pack())).packed

    def close(self) -> None:
        self._following.close()
        self._undo.close()
        self._receiver, self._senders = None, ()

    def _frame_state(self, snapshot: Snapshot, input_events: tuple[InputEvent, ...]) -> FrameState:
        before, self._state = self._state, self._manager.state
        same = snapshot.people is self._people
        return FrameState(
            replace(snapshot, people=()) if same else snapshot,
            same,
            None if self._state == before else self._state,
            input_events,
        )

    def _tick(self, _: object) -> int:
        tick = self._agree(Tick, read_clock)
        if self._receiver:
            set_clock(tick)
        return AsyncTask.DS_cont

    def _go_on_alone(self) -> None:
        """A log has ended."""
        self._receiver = None
        self._following.close()

    def _agree[Kind: Message](self, kind: type[Kind], make: Callable[[], Kind]) -> Kind:
        return self._pass_on((self._receiver and self._receiver.take(kind)) or make())

    def _pass_on[Kind: Message](self, message: Kind) -> Kind:
        for sender in self._senders:
            sender.put(cast(SyncMessage, message))
        return message
