"""Keys and the mouse: the select button, and steering for the simulated person."""

from typing import Any

from direct.showbase.DirectObject import DirectObject
from panda3d.core import KeyboardButton, MouseButton

from ..sources.simulator.actor import Steering
from ..sources.simulator.gestures import NAMES
from ..worker.messages import Perform, Steer
from .manager import GestureManager

_KEYS = {letter: KeyboardButton.ascii_key(letter) for letter in "wasdqe"}


class Keyboard(DirectObject):
    def __init__(self, base: Any, manager: GestureManager, simulated: bool) -> None:
        self._manager, self._steering = manager, Steering()
        self._watcher = base.mouseWatcherNode if simulated else None
        self.accept("space", manager.select, [True])
        self.accept("space-up", manager.select, [False])
        for number, name in enumerate(NAMES if simulated else (), 1):
            self.accept(str(number), manager.ask, [Perform(name, "right")])
            self.accept(f"shift-{number}", manager.ask, [Perform(name, "left")])

    def poll(self) -> None:
        if (watcher := self._watcher) is None:
            return
        w, a, s, d, q, e = (float(watcher.is_button_down(key)) for key in _KEYS.values())
        dragging = watcher.has_mouse() and watcher.is_button_down(MouseButton.one())
        steering = Steering((d - a, w - s), q - e, (watcher.get_mouse_x(), watcher.get_mouse_y()) if dragging else None)
        if steering != self._steering:
            self._steering = steering
            self._manager.ask(Steer(steering))
