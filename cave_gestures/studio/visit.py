"""The studio from its opening to its closing: each frame's snapshot goes to the page on show."""

from collections.abc import Callable

from ..engine.snapshot import Snapshot
from ..geometry import Ray
from ..worker import messages as m
from .desk import Desk
from .frame import Frame
from .pages.home import HomePage
from .pages.message import problem_page
from .picking import Picking


class Visit:
    def __init__(self, desk: Desk, frame: Frame, close: Callable[[], None]) -> None:
        self.desk, self._frame, self._close = desk, frame, close
        self._picking = Picking()
        desk.push(HomePage(desk))
        desk.send(m.Browse())

    def step(self, snapshot: Snapshot) -> None:
        desk = self.desk
        desk.time, shown, keys = snapshot.time, desk.pages[-1], snapshot.console.keys
        moved = desk.mirror.see(snapshot.time, snapshot.operator)
        for notice in snapshot.notices:
            if isinstance(notice, m.Recognised) and shown.takes_arm and any(e.kind == "select" for e in notice.events):
                keys += ("select",)
            page = desk.pages[-1]
            desk.hear(notice)
            if isinstance(notice, m.StatusText) and notice.problem and desk.pages[-1] is page:
                desk.push(problem_page(desk, notice.text))
        moved |= self._frame.refresh(desk, self._close)  # or a button might be about something that has gone
        if desk.pages[-1] is shown:
            self._obey(desk, snapshot, keys)
        if not desk.pages:
            self._close()
            return
        if (page := desk.pages[-1]) is not shown:
            self._picking.forget()
        moved |= self._frame.refresh(desk, self._close)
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
