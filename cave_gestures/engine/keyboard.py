"""Keys and the mouse: the select button, and steering for the simulated person."""

from typing import Any

from direct.showbase.DirectObject import DirectObject
from panda3d.core import MouseButton

from ..sources.simulator.actor import Steering
from ..sources.simulator.gestures import NAMES
from ..worker.messages import Perform, Steer
from .manager import GestureManager


class Keyboard(DirectObject):
    def __init__(self, base: Any, manager: GestureManager, simulated: bool) -> None:
        self._manager, self._steering = manager, Steering()
        self._watcher = base.mouseWatcherNode if simulated else None
        self._held = dict.fromkeys("wasdqe", 0.0)
        for key in self._held if simulated else ():
            self.accept(key, self._held.__setitem__, [key, 1.0])
            self.accept(f"{key}-up", self._held.__setitem__, [key, 0.0])
        self.accept("space", manager.select, [True])
        self.accept("space-up", manager.select, [False])
        for number, name in enumerate(NAMES if simulated else (), 1):
            self.accept(str(number), manager.ask, [Perform(name, "right")])
            self.accept(f"shift-{number}", manager.ask, [Perform(name, "left")])

    def poll(self) -> None:
        if (watcher := self._watcher) is None:
            return
        w, a, s, d, q, e = self._held.values()
        dragging = watcher.has_mouse() and watcher.is_button_down(MouseButton.one())
        steering = Steering((d - a, w - s), q - e, (watcher.get_mouse_x(), watcher.get_mouse_y()) if dragging else None)
        if steering != self._steering:
            self._steering = steering
            self._manager.ask(Steer(steering))
