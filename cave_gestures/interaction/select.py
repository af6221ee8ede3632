"""Point and select."""

from collections.abc import Callable, Iterable
from typing import Any

from panda3d.core import NodePath

from ..cave import Cave
from .casting import Hit
from .checks import check_handlers
from .things import ThingsPiece


class Select(ThingsPiece):
    """Calls `on_select` with the thing that is pointed at when select is pressed.

    `pointed` is that thing or None, and `on_point` is called with it whenever it changes.
    """

    def __init__(
        self,
        cave: Cave,
        things: NodePath[Any] | Iterable[NodePath[Any]],
        on_select: Callable[[NodePath[Any]], object] | None = None,
        *,
        on_point: Callable[[NodePath[Any] | None], object] | None = None,
    ) -> None:
        check_handlers(on_select=on_select, on_point=on_point)
        self.pointed: NodePath[Any] | None = None
        self._on_select, self._on_point = on_select, on_point
        super().__init__(cave, things)

    def hover(self, hit: Hit | None) -> None:
        super().hover(hit)
        if (thing := hit.thing if hit else None) is not self.pointed:
            self.pointed = thing
            self._tell(self._on_point, thing)

    def press(self, hit: Hit | None) -> None:
        self._tell(self._on_select, self.pointed)
