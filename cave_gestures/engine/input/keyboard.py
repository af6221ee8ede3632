"""Keys and the mouse: the select button, the console's and the studio's keys, and steering for the simulated person."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from direct.showbase.DirectObject import DirectObject
from panda3d.core import ButtonRegistry, ButtonThrower, ModifierButtons, MouseButton

from ...geometry import Point, as_point, unit
from ...sources.simulator.actor import Steering
from ...sources.simulator.gestures import NAMES, UNTAUGHT
from ...worker.messages import Perform, Steer
from ..manager import GestureManager
from ..snapshot import Console
from .console import CONSOLE_KEYS

STUDIO_KEY = "f2"
SHAPE_KEYS = {"f": "fist", "v": "victory", "p": "point", "o": "open"}  # of those held, the first counts
UNTOUCHED = Console()
MOUSE_BUTTON = MouseButton.one()
MOUSE_TAP, CLICKS = "cave-mouse", ("mouse1", "mouse2", "mouse3", "wheel_up", "wheel_down")
ARM = 0.52  # metres from the shoulder to a hand that the mouse drags
ARM_UP, ARM_OUT = (0.05, 0.05, 0.6), (-0.6, 0.05, 0.0)  # the pose that opens the studio
_DIVERTED = {
    "button_down_event": "cave-key",
    "button_up_event": "cave-key-up",
    "keystroke_event": "cave-character",
}


def _mouse_tap() -> ButtonThrower:
    """It throws the mouse's buttons under names of our own, whatever widget the mouse is over."""
    tap = ButtonThrower(MOUSE_TAP)
    tap.prefix, tap.throw_buttons_active = f"{MOUSE_TAP}-", True
    for name in CLICKS:
        tap.add_throw_button(ModifierButtons(), ButtonRegistry.ptr().find_button(name))
    return tap


class Keyboard(DirectObject):
    """While `typing`, no key does anything but type. While `dragging`, the mouse has the simulated person's hand."""

    def __init__(self, base: Any, manager: GestureManager, simulated: bool) -> None:
        self.typing = self.dragging = False
        self._base, self._manager, self._steering = base, manager, Steering()
        self._simulated = simulated
        self._steered_by: tuple[object, ...] = ()
        self._keys: list[str] = []
        self._typed = ""
        self._diversion: ExitStack | None = None
        self._held = dict.fromkeys(("w", "a", "s", "d", "q", "e", "l", "b", *SHAPE_KEYS), 0.0)
        self._bound: dict[str, Callable[[], object]] = {
            "space": partial(manager.select, True),
            "space-up": partial(manager.select, False),
        }
        for key in self._held if simulated else ():
            self._bound[key] = partial(self._held.__setitem__, key, 1.0)
            self._bound[f"{key}-up"] = partial(self._held.__setitem__, key, 0.0)
        for number, name in enumerate((*NAMES, *UNTAUGHT) if simulated else (), 1):
            self._bound[str(number)] = partial(manager.send, Perform(name, "right"))
            self._bound[f"shift-{number}"] = partial(manager.send, Perform(name, "left"))
        for key, action in self._bound.items():
            self.accept(key, action)
        for key in (STUDIO_KEY, *CONSOLE_KEYS):
            self.accept(key, self._keys.append, [key])
        self._clicks: list[str] = []
        self._taps = [
            device.attach_new_node(_mouse_tap()) for device in base.dataRoot.find_all_matches("+MouseAndKeyboard")
        ]
        for click in (f"{name}{end}" for name in CLICKS for end in ("", "-up")):
            self.accept(f"{MOUSE_TAP}-{click}", self._clicks.append, [click])
        self.accept("cave-key", self._press)
        self.accept("cave-key-up", lambda key: base.messenger.send(f"{key}-up"))  # or the scene's keys would stick
        self.accept("cave-character", self._type)

    def divert(self, wanted: bool) -> None:
        """Keeps the keys from the scene, which may well quit on Escape."""
        if self._diversion:
            self._diversion.close()
        self._diversion = ExitStack() if wanted else None
        if self._diversion is None:
            return
        for path in self._base.dataRoot.find_all_matches("**/+ButtonThrower"):
            if path in self._taps:
                continue
            events = {} if path.node().time_flag else _DIVERTED  # ShowBase throws each key twice, once with its time
            for setting, value in (events | {"specific_flag": False}).items():
                self._diversion.callback(setattr, path.node(), setting, getattr(path.node(), setting))
                setattr(path.node(), setting, value)

    def poll(self, mouse: Callable[[], Point | None]) -> Console:
        if self._simulated:
            self._steer()
        if not ((over := mouse()) or self._keys or self._clicks or self._typed):
            return UNTOUCHED
        console = Console(tuple(self._keys), self._typed, over, tuple(self._clicks))
        self._keys.clear()
        self._clicks.clear()
        self._typed = ""
        return console

    def close(self) -> None:
        self.divert(False)
        self.ignore_all()
        for tap in self._taps:
            tap.remove_node()

    def _press(self, key: str) -> None:
        if key in self._bound and not self.typing:
            self._bound[key]()
        else:
            self._keys.append(key)

    def _type(self, character: str) -> None:
        if self.typing and character.isprintable():
            self._typed += character

    def _steer(self) -> None:
        watcher = self._base.mouseWatcherNode
        self.dragging = dragging = bool(watcher and watcher.is_button_down(MOUSE_BUTTON) and watcher.has_mouse())
        inputs = dragging, self._diversion, *self._held.values()
        if inputs == self._steered_by and not dragging:
            return
        self._steered_by = inputs
        w, a, s, d, q, e, posing, both, *_ = self._held.values()
        shape = next((name for key, name in SHAPE_KEYS.items() if self._held[key]), None)
        left, right = (ARM_OUT, ARM_UP) if posing else (None, None)
        if dragging:
            right = as_point(
                ARM * unit(np.array([0.5 * watcher.get_mouse_x() - 0.05, 0.4, 0.4 * watcher.get_mouse_y() + 0.05]))
            )
            left = (-right[0], right[1], right[2]) if both else None
        steering = Steering((d - a, w - s), q - e, left, right, shape, waits=self._diversion is not None)
        if steering != self._steering:
            self._steering = steering
            self._manager.send(Steer(steering))
