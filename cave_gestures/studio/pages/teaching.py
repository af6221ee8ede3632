"""Choosing what to teach."""

from functools import partial

from ..context import StudioContext
from .gesture import GesturePage
from .naming import NamePage
from .tiles import Tile, TilePage


class NewGesturePage(NamePage):
    def __init__(self, context: StudioContext) -> None:
        super().__init__(
            context, "Name the gesture", lambda name: context.push(GesturePage(context, name)), may_exist=True
        )


class NeededPage(TilePage):
    title = "This scene needs gestures"
    shape = (3, 2)

    def tiles(self) -> list[Tile]:
        context, missing, locked = self.context, self.context.missing, self.context.catalogue.locked
        self.hint = "Choose one to teach." if missing else "All are taught. Close the studio to use them."
        if missing and locked:
            self.hint = "They cannot be taught here: the library is locked."
        return [
            Tile(name, None if locked else partial(self._teach, name), purpose, primary=True)
            if name in missing
            else Tile(name, partial(self._teach, name), "✓ taught", context.catalogue.gestures[name])
            for name, purpose in sorted(context.needs.items(), key=lambda need: need[0] not in missing)
        ]

    def _teach(self, name: str) -> None:
        self.context.push(GesturePage(self.context, name))
