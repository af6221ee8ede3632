"""What surrounds every page: the backdrop, the title, Back and Close, and the line at the foot."""

from collections.abc import Callable
from typing import Any

from panda3d.core import NodePath

from ..geometry import Ray
from . import theme
from .canvas import Bar, Canvas
from .cursor import Cursor
from .desk import Desk
from .panel import Panel
from .picking import Picking

INVITATION = theme.Box(0.7, 0.15, 1.5, 0.34)


class Frame:
    def __init__(self, room: "NodePath[Any]") -> None:
        self.panel = Panel(room)
        self._invitation = Canvas(self.panel.root)
        self._invitation.box(INVITATION.inset(-0.008), theme.FAINT)
        self._invitation.box(INVITATION, theme.BACKDROP)
        words, bar = INVITATION.inset(0.05).rows(3, 1)
        self._invitation.text(words, "Hold to open the studio", centred=True)
        self._held = Bar(self._invitation, bar)

        self._open = self.panel.root.attach_new_node("open")
        backdrop = Canvas(self._open)
        backdrop.box(theme.PANEL.inset(-0.008), theme.FAINT)
        backdrop.box(theme.PANEL, theme.BACKDROP)
        self._hint = backdrop.text(theme.FOOTER, size=theme.SMALL)
        self._busy = Canvas(self._open)
        _, working = theme.FOOTER.columns(2, 1)
        self._busy.box(working.inset(-0.005), theme.BACKDROP)
        task, bar = working.columns(1, 1.3)
        self._task, self._progress = self._busy.text(task, size=theme.SMALL), Bar(self._busy, bar.inset(0.035))
        self.canvas = Canvas(self._open)
        self._cursor = Cursor(self._open, room)

    def hide(self) -> None:
        self.panel.root.hide()
        self.canvas.clear()

    def invite(self, held: float) -> None:
        self._reveal(self._invitation.root, self._open)
        self._held.show(held)

    def refresh(self, desk: Desk, close: Callable[[], None]) -> bool:
        """Draws the page anew if it needs it, and says whether it did."""
        if not desk.stale:
            return False
        self._reveal(self._open, self._invitation.root)
        desk.stale, page = False, desk.pages[-1]
        self.canvas.clear()
        page.draw(self.canvas)
        title, back, closing = theme.HEADER.columns(4.3, 1, 1)
        self.canvas.text(title, page.title, theme.LARGE)
        if len(desk.pages) > 1:
            self.canvas.button(back, "Back", desk.back)
        self.canvas.button(closing, "Close", close)
        return True

    def show(self, desk: Desk, picking: Picking, pointer: Ray | None) -> None:
        self._cursor.show(desk.time, picking, pointer.origin if pointer else None)
        hint = desk.message or ("" if desk.working.task else desk.pages[-1].hint)
        self._hint.show(hint, theme.GOOD if desk.message else theme.QUIET)
        if desk.working.task:
            self._busy.root.show()
            self._task.show(desk.working.task, theme.GOLD)
            self._progress.show(desk.working.share)
        else:
            self._busy.root.hide()

    def _reveal(self, shown: "NodePath[Any]", hidden: "NodePath[Any]") -> None:
        self.panel.root.show()
        shown.show()
        hidden.hide()
