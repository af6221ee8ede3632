"""`cave.studio`: opens and closes the panel, and runs its pages from each frame's snapshot."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from panda3d.core import NodePath

from ..engine.delivery.dispatch import is_heard
from ..engine.input.keyboard import STUDIO_KEY, Keyboard
from ..engine.launch import current_launch
from ..engine.manager import GestureManager
from ..engine.snapshot import Snapshot
from ..geometry import Point
from ..library.names import gesture_name
from ..room import Room
from .opening import OpeningPose

if TYPE_CHECKING:
    from .session import PageFrame, StudioSession

INVITES_AFTER = 0.25  # of the pose's hold


class Studio:
    """F2 opens it unless `key_opens` is turned off.

    So that a show is not left muted, it closes after `idle_seconds` with nobody in view and no key or mouse.
    """

    def __init__(
        self, base: Any, layout: Room, room: NodePath[Any], manager: GestureManager, keyboard: Keyboard
    ) -> None:
        self.key_opens = True
        self._pose_opens: bool | None = None
        self.idle_seconds = 60.0
        self._base, self._layout, self._room, self._manager, self._keyboard = base, layout, room, manager, keyboard
        self._snapshot = Snapshot(0.0, layout.eye)
        self._needs: dict[str, str] = {}
        self._pose = OpeningPose()
        self._session: StudioSession | None = None
        self._inviting = False
        self._used_at: float | None = None

    @property
    def pose_opens(self) -> bool:
        """Whether the L pose opens it. Unless this is set, it does if the room, the command or `require` asks."""
        if self._pose_opens is None:
            return self._layout.studio_pose or current_launch().studio_pose or bool(self._needs)
        return self._pose_opens

    @pose_opens.setter
    def pose_opens(self, wanted: bool) -> None:
        self._pose_opens = bool(wanted)

    @property
    def is_open(self) -> bool:
        return self._session is not None

    @property
    def missing(self) -> tuple[str, ...]:
        """The required gestures that the library lacks."""
        return tuple(name for name in self._needs if name not in self._manager.names)

    @property
    def page(self) -> str | None:
        """The title on show."""
        return self._session.context.pages[-1].title if self._session else None

    @property
    def buttons(self) -> dict[str, Point]:
        """The middle of each button on show, in room coordinates."""
        buttons = self._frame.canvas.buttons if self._session else []
        return {button.label: self._frame.panel.in_room(*button.box.middle) for button in buttons}

    def open(self) -> None:
        from .context import StudioContext  # these are loaded on first use, so that a scene's first frame need not wait
        from .session import StudioSession

        if self._session is None:
            self._hang()
            self._inviting, self._used_at = False, None
            self._manager.give_to_studio(True)
            self._keyboard.divert(True)
            context = StudioContext(self._layout, self._manager.send, self._needs, self._scene_uses)
            self._session = StudioSession(context, self._frame, self.close)

    def close(self) -> None:
        if (session := self._session) is None:
            return
        session.context.back(len(session.context.pages))
        self._session, self._keyboard.typing = None, False
        self._frame.hide()
        self._keyboard.divert(False)
        self._manager.give_to_studio(False)
        self._pose.spend()

    def require(self, gestures: str | Iterable[str] | Mapping[str, str], ask: bool = True) -> None:
        """Declares the gestures that the scene needs, optionally each with a few words on what it does.

        If any is missing the studio opens and asks for it, unless `ask` is false.
        """
        for name in [gestures] if isinstance(gestures, str) else gestures:
            self._needs[gesture_name(name)] = str(gestures[name]) if isinstance(gestures, Mapping) else ""
        if self._session:
            self._session.context.stale = True
        if ask and self.missing:
            self.open()

    def update(self, snapshot: Snapshot) -> None:
        before, self._snapshot = self._snapshot, snapshot
        held = self._pose.held(snapshot.time, snapshot.operator) if self.pose_opens else 0.0
        if STUDIO_KEY in snapshot.console.keys and (self._session or self.key_opens):
            self.close() if self._session else self.open()
        elif self._session is None:
            self._invite(held)
        if self._session is not None:
            self._session.step(snapshot)
        if self._session is not None:
            self._keyboard.typing = self._session.context.pages[-1].takes_typing
            if self._is_abandoned(before, snapshot):
                self.close()

    @cached_property
    def _frame(self) -> PageFrame:
        from .session import PageFrame

        return PageFrame(self._room)

    def _hang(self) -> None:
        self._frame.panel.face(self._layout, self._snapshot.operator, self._snapshot.eye)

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

    def _is_abandoned(self, before: Snapshot, now: Snapshot) -> bool:
        """Only once it has been used: a studio that a scene opens waits for its first visitor."""
        if now.operator or now.console != before.console:
            self._used_at = now.time
        return self._used_at is not None and now.time - self._used_at > self.idle_seconds

    def _scene_uses(self, name: str) -> bool:
        return name in self._needs or is_heard(self._base.messenger, name) or self._manager.singles_out(name)
