"""Keys with which whoever runs the show can step in, whatever the scene does."""

import logging
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial

from ...display import Display
from ...room.description import WIDEST_EYES
from ...worker import messages as m
from ..manager import GestureManager

log = logging.getLogger("cave_gestures")

# Each has a label, whether it is the display's, and the setting that it turns on and off.
SWITCHES = {
    "f3": ("mute", False, "muted"),
    "f4": ("frozen head", False, "head_frozen"),
    "f5": ("mono", True, "mono"),
    "f6": ("eye swap", True, "swap_eyes"),
    "f9": ("test pattern", True, "test_pattern"),
}
EYE_STEPS = {"f7": -0.005, "f8": 0.005}  # metres
CORRECTIONS: dict[str, m.Command] = {
    "shift-f10": m.NotMeant(),
    "shift-f11": m.Meant(None),
    "shift-f12": m.UndoCorrection(),
}
CONSOLE_KEYS = (*SWITCHES, *EYE_STEPS, *CORRECTIONS)


class ConsoleKeys:
    """`enabled` may be turned off, to free the keys. `head_frozen` may be set by a scene too.

    The keys come in the snapshot, so every node and a replay act on them alike. Only one that `speaks` logs them.
    """

    def __init__(self, manager: GestureManager, display: Display, speaks: bool) -> None:
        self.enabled, self.head_frozen = True, False
        self._manager, self._display, self._speaks = manager, display, speaks

    @property
    def muted(self) -> bool:
        """Apart from `cave.gestures.muted`, so that a scene which unmutes itself does not undo it."""
        return self._manager.silenced

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._manager.silenced = muted

    def press(self, keys: Iterable[str]) -> None:
        for key in keys if self.enabled else ():
            if key in SWITCHES:
                label, of_display, setting = SWITCHES[key]
                owner = self._display if of_display else self
                setattr(owner, setting, on := not getattr(owner, setting))
                self._say(key, f"{label} {'on' if on else 'off'}")
            elif key in EYE_STEPS:
                wanted = round(self._display.eye_distance + EYE_STEPS[key], 6)
                self._display.eye_distance = metres = min(max(wanted, 0.0), WIDEST_EYES)
                self._say(key, f"eye distance {metres * 1000:.0f} mm")
            elif key in CORRECTIONS and self._speaks:
                self._manager.send(CORRECTIONS[key]).add_done_callback(partial(self._say_why_not, key))

    def _say_why_not(self, key: str, reply: Future[None]) -> None:
        if error := reply.exception():
            self._say(key, str(error))

    def _say(self, key: str, change: str) -> None:
        if self._speaks:
            log.warning("%s: %s", key.upper(), change)
