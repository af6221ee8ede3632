"""`cave.studio`: opens and closes the panel, and runs its pages from each frame's snapshot."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from panda3d.core import NodePath

from ..engine.dispatch import is_heard
from ..engine.keyboard import STUDIO_KEY, Keyboard
from ..engine.manager import GestureManager
from ..engine.snapshot import Snapshot
from ..geometry import Point, Ray
from ..library.names import gesture_name
from ..room import Room
from ..worker import messages as m
from .desk import Desk
from .frame import Frame
from .opening import OpeningPose
from .pages.home import HomePage
from .pages.message import problem_page
from .panel import faced_screen
from .picking import Picking

INVITES_AFTER = 0.25  # of the pose's hold


class Studio:
    """`pose_opens` and `key_opens` may be turned off, to keep visitors out.

    So that a show is not left muted, it closes after `idle_seconds` with nobody in view and no key or mouse.
    """

    def __init__(
        self, base: Any, layout: Room, room: "NodePath[Any]", manager: GestureManager, keyboard: Keyboard
    ) -> None:
        self.pose_opens = self.key_opens = True
        self.idle_seconds = 60.0
        self._base, self._layout, self._room, self._manager, self._keyboard = base, layout, room, manager, keyboard
        self._snapshot = Snapshot(0.0, layout.eye)
        self._needs: dict[str, str] = {}
        self._pose, self._picking = OpeningPose(), Picking()
        self._desk: Desk | None = None
        self._inviting = False
        self._used_at: float | None = None

    @property
    def is_open(self) -> bool:
        return self._desk is not None

    @property
    def missing(self) -> tuple[str, ...]:
        """The required gestures that the library lacks."""
        return tuple(name for name in self._needs if name not in self._manager.names)

    @property
    def page(self) -> str | None:
        """The title on show."""
        return self._desk.pages[-1].title if self._desk and self._desk.pages else None

    @property
    def buttons(self) -> dict[str, Point]:
        """The middle of each button on show, in room coordinates."""
        buttons = self._frame.canvas.buttons if self._desk else []
        return {button.label: self._frame.panel.in_room(*button.box.middle) for button in buttons}

    def open(self) -> None:
        if self._desk is not None:
            return
        self._hang()
        self._desk = desk = Desk(self._layout, self._manager.tell, self._needs, self._scene_uses)
        self._picking, self._inviting, self._used_at = Picking(), False, None
        self._manager.lend(True)
        self._keyboard.divert(True)
        desk.push(HomePage(desk))
        desk.tell(m.Browse())

    def close(self) -> None:
        if (desk := self._desk) is None:
            return
        desk.back(len(desk.pages))
        self._desk, self._keyboard.typing = None, False
        self._frame.hide()
        self._keyboard.divert(False)
        self._manager.lend(False)
        self._pose.spend()

    def require(self, gestures: str | Iterable[str] | Mapping[str, str], ask: bool = True) -> None:
        """Declares the gestures that the scene needs, optionally each with a few words on what it does.

        If any is missing the studio opens and asks for it, unless `ask` is false.
        """
        for name in [gestures] if isinstance(gestures, str) else gestures:
            self._needs[gesture_name(name)] = str(gestures[name]) if isinstance(gestures, Mapping) else ""
        if self._desk:
            self._desk.stale = True
        if ask and self.missing:
            self.open()

    def update(self, snapshot: Snapshot) -> None:
        before, self._snapshot = self._snapshot, snapshot
        held = self._pose.held(snapshot.time, snapshot.operator) if self.pose_opens else 0.0
        if STUDIO_KEY in snapshot.console.keys and (self._desk or self.key_opens):
            self.close() if self._desk else self.open()
        elif self._desk is None:
            self._invite(held)
        if self._desk is not None:
            self._run(self._desk, snapshot)
        if self._desk is not None and self._is_abandoned(before, snapshot):
            self.close()

    @cached_property
    def _frame(self) -> Frame:
        return Frame(self._room)

    def _hang(self) -> None:
        self._frame.panel.hang(faced_screen(self._layout, self._snapshot.operator), self._snapshot.eye)

    def _invite(self, held: float) -> None:
        if held >= 1:
            self.open()
        elif held > INVITES_AFTER:
            if not self._inviting:
                self._hang()
            self._inviting = True
            self._frame.invite(held)
        elif self._inviting:
            self._inviting = False
            self._frame.hide()

    def _run(self, desk: Desk, snapshot: Snapshot) -> None:
        desk.time, shown, keys = snapshot.time, desk.pages[-1], snapshot.console.keys
        moved = desk.mirror.see(snapshot.time, snapshot.operator)
        for notice in snapshot.notices:
            if isinstance(notice, m.Recognised) and shown.takes_arm and any(e.kind == "select" for e in notice.events):
                keys += ("select",)
            page = desk.pages[-1]
            desk.hear(notice)
            if isinstance(notice, m.Told) and notice.problem and desk.pages[-1] is page:
                desk.push(problem_page(desk, notice.text))
        moved |= self._frame.refresh(desk, self.close)  # or a button might be about something that has gone
        if desk.pages[-1] is shown:
            self._obey(desk, snapshot, keys)
        if not desk.pages:
            self.close()
            return
        if (page := desk.pages[-1]) is not shown:
            self._picking.forget()
        moved |= self._frame.refresh(desk, self.close)
        self._keyboard.typing = page.takes_typing
        page.update(moved)
        self._frame.show(desk, self._picking, snapshot.pointer)

    def _obey(self, desk: Desk, snapshot: Snapshot, keys: tuple[str, ...]) -> None:
        page, panel, mouse = desk.pages[-1], self._frame.panel, snapshot.console.mouse
        arm = panel.spot(snapshot.pointer) if snapshot.pointer and page.takes_arm else None
        x, y, z = eye = snapshot.eye
        spot = panel.spot(Ray(eye, (mouse[0] - x, mouse[1] - y, mouse[2] - z))) if mouse else None
        if "escape" in keys:
            desk.back()
        elif page.takes_typing and (snapshot.console.typed or {"enter", "backspace"} & set(keys)):
            page.type(snapshot.console.typed, keys)
        elif button := self._picking.step(snapshot.time, self._frame.canvas.buttons, arm, spot, keys):
            button.action()

    def _is_abandoned(self, before: Snapshot, now: Snapshot) -> bool:
        """Only once it has been used: a studio that a scene opens waits for its first visitor."""
        if now.operator or now.console != before.console:
            self._used_at = now.time
        return self._used_at is not None and now.time - self._used_at > self.idle_seconds

    def _scene_uses(self, name: str) -> bool:
        return name in self._needs or is_heard(self._base.messenger, name) or self._manager.singles_out(name)
