"""What all pieces have in common."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import Any, ClassVar

from panda3d.core import NodePath

from ..cave import Cave
from ..geometry import Ray
from .casting import Hit
from .controller import Works, controller_of

log = logging.getLogger("cave_gestures")


class Piece:
    """A scene uses `enabled`, `busy` and `destroy`. The rest is called by the controller."""

    works: ClassVar[Works] = "alone"
    lingers: ClassVar[bool] = False  # its thing stays chosen for a moment after the ray has slipped off
    carries: ClassVar[bool] = False  # the arm moves while it is held

    def __init__(self, cave: Cave) -> None:
        self.distance: float | None = None  # at which it wants the beam to end, while it is busy
        self._cave, self._controller = cave, controller_of(cave)
        self._enabled = True
        self._nodes: list[NodePath[Any]] = []
        self._controller.pieces.append(self)

    @property
    def enabled(self) -> bool:
        """Switching it off lets go of whatever it holds."""
        return self._enabled and self in self._controller.pieces

    @enabled.setter
    def enabled(self, wanted: bool) -> None:
        was, self._enabled = self.enabled, bool(wanted)
        if was and not wanted:
            self._controller.withdraw(self)

    @property
    def busy(self) -> bool:
        """Whether it has the button."""
        return self._controller.holder is self

    def destroy(self) -> None:
        """Lets go, and removes all that it added to the scene."""
        self.enabled = False
        if self in self._controller.pieces:
            self._controller.remove(self)
        while self._nodes:
            self._nodes.pop().remove_node()

    def find(self, ray: Ray) -> Hit | None:
        """The nearest of its things along the ray."""
        return None

    def hover(self, hit: Hit | None) -> None:
        """In each frame in which a press would be its own, and then once with None."""

    def press(self, hit: Hit | None) -> None:
        """A `release` always follows."""

    def release(self) -> None:
        """The button is no longer its own."""

    def interrupt(self) -> None:
        """Whatever it meant to do next is no longer wanted."""

    def update(self, seconds: float) -> None:
        """In every frame, even when it is not enabled, so that it can come to rest."""

    def _own(self, node: NodePath[Any]) -> NodePath[Any]:
        self._nodes.append(node)
        return node

    def _tell(self, handler: Callable[..., object] | None, *arguments: object) -> bool:
        """False if it raised."""
        try:
            if handler:
                handler(*arguments)
        except Exception:
            log.exception("a handler of %s failed", type(self).__name__)
            return False
        return True
