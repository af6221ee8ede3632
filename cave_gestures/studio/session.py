"""The studio from its opening to its closing: the frame around each page, and what the user presses."""

from collections.abc import Callable
from typing import Any

from panda3d.core import NodePath

from ..engine.snapshot import Snapshot
from ..geometry import Ray
from ..notices import Recognised, StatusText
from ..worker import messages as m
from . import theme
from .canvas import Bar, Canvas
from .context import StudioContext
from .cursor import Cursor
from .pages.home import HomePage
from .pages.message import problem_page
from .panel import Panel
from .picking import Picking

INVITATION = theme.Box(0.7, 0.15, 1.5, 0.34)


class PageFrame:
    def __init__(self, room: NodePath[Any]) -> None:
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

    def refresh(self, context: StudioContext, close: Callable[[], None]) -> bool:
        """Draws the page anew if it needs it, and says whether it did."""
        if not context.stale:
            return False
        self._reveal(self._open, self._invitation.root)
        context.stale, page = False, context.pages[-1]
        self.canvas.clear()
        page.draw(self.canvas)
        title, back, closing = theme.HEADER.columns(4.3, 1, 1)
        self.canvas.text(title, page.title, theme.LARGE)
        if len(context.pages) > 1:
            self.canvas.button(back, "Back", context.back)
        self.canvas.button(closing, "Close", close)
        return True

    def show(self, context: StudioContext, picking: Picking, pointer: Ray | None) -> None:
        self._cursor.show(context.time, picking, pointer.origin if pointer else None)
        hint = context.message or ("" if context.working.task else context.pages[-1].hint)
        self._hint.show(hint, theme.GOOD if context.message else theme.QUIET)
        if context.working.task:
            self._busy.root.show()
            self._task.show(context.working.task, theme.GOLD)
            self._progress.show(context.working.share)
        else:
            self._busy.root.hide()

    def _reveal(self, shown: NodePath[Any], hidden: NodePath[Any]) -> None:
        self.panel.root.show()
        shown.show()
        hidden.hide()


class StudioSession:
    def __init__(self, context: StudioContext, frame: PageFrame, close: Callable[[], None]) -> None:
        self.context, self._frame, self._close = context, frame, close
        self._picking = Picking()
        context.push(HomePage(context))
        context.send(m.Browse())

    def step(self, snapshot: Snapshot) -> None:
        context = self.context
        context.time, shown, keys = snapshot.time, context.pages[-1], snapshot.console.keys
        moved = context.mirror.see(snapshot.time, snapshot.operator)
        for notice in snapshot.notices:
            if isinstance(notice, Recognised) and shown.takes_arm and any(e.kind == "select" for e in notice.events):
                keys += ("select",)
            page = context.pages[-1]
            context.hear(notice)
            if isinstance(notice, StatusText) and notice.problem and context.pages[-1] is page:
                context.push(problem_page(context, notice.text))
        moved |= self._frame.refresh(context, self._close)  # or a button might be about something that has gone
        if context.pages[-1] is shown:
            self._obey(context, snapshot, keys)
        if not context.pages:
            self._close()
            return
        if (page := context.pages[-1]) is not shown:
            self._picking.forget()
        moved |= self._frame.refresh(context, self._close)
        page.update(moved)
        self._frame.show(context, self._picking, snapshot.pointer)

    def _obey(self, context: StudioContext, snapshot: Snapshot, keys: tuple[str, ...]) -> None:
        page, panel, mouse = context.pages[-1], self._frame.panel, snapshot.mouse_ray
        arm = panel.spot(snapshot.pointer) if snapshot.pointer and page.takes_arm else None
        spot = panel.spot(mouse) if mouse else None
        if "escape" in keys:
            context.back()
        elif page.takes_typing and (snapshot.console.typed or {"enter", "backspace"} & set(keys)):
            page.type(snapshot.console.typed, keys)
        elif button := self._picking.step(snapshot.time, self._frame.canvas.buttons, arm, spot, keys):
            button.action()
