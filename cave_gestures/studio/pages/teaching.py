"""Choosing what to teach."""

from functools import partial

from ..desk import Desk
from .gesture import GesturePage
from .naming import NamePage
from .tiles import Tile, TilePage


class NewGesturePage(NamePage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Name the gesture", lambda name: desk.push(GesturePage(desk, name)), may_exist=True)


class NeededPage(TilePage):
    title = "This scene needs gestures"
    shape = (3, 2)

    def tiles(self) -> list[Tile]:
        desk, missing, locked = self.desk, self.desk.missing, self.desk.catalogue.locked
        self.hint = "Choose one to teach." if missing else "All are taught. Close the studio to use them."
        if missing and locked:
            self.hint = "They cannot be taught here: the library is locked."
        return [
            Tile(name, None if locked else partial(self._teach, name), purpose, primary=True)
            if name in missing
            else Tile(name, partial(self._teach, name), "✓ taught", desk.catalogue.gestures[name])
            for name, purpose in sorted(desk.needs.items(), key=lambda need: need[0] not in missing)
        ]

    def _teach(self, name: str) -> None:
        self.desk.push(GesturePage(self.desk, name))
