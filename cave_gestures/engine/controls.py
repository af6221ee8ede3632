"""The settings of `cave.gestures`: what a scene, and the console, allow."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable

from msgspec.structs import replace

from ..errors import nearest_name
from ..events import GRAB, Controls
from ..library.names import fold
from .delivery.triggers import DwellTimer, EmptyRoomTimer

log = logging.getLogger("cave_gestures")


class GestureControls(ABC):
    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self._controls, self._silenced = Controls(), False
        self._dwell, self._empty_room = DwellTimer(), EmptyRoomTimer()

    @property
    def active(self) -> frozenset[str]:
        """The gestures that may fire. Assign names, or None for all."""
        return frozenset((*self.names, GRAB)) if self._controls.active is None else self._controls.active

    @active.setter
    def active(self, names: Iterable[str] | None) -> None:
        chosen = None if names is None else frozenset(map(fold, [names] if isinstance(names, str) else names))
        for name in sorted((chosen or set()) - {*self.names, GRAB}):
            log.warning("cannot activate %s", self.describe_unknown(name))
        self._control(active=chosen)

    @property
    def muted(self) -> bool:
        return self._controls.muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._control(muted=bool(muted))

    @property
    def cooldown(self) -> float:
        """Seconds after a gesture in which no other is sent."""
        return self._controls.cooldown

    @cooldown.setter
    def cooldown(self, seconds: float) -> None:
        if not 0 <= seconds < math.inf:
            raise ValueError(f"cooldown must be 0 or more seconds, not {seconds}")
        self._control(cooldown=float(seconds))

    @property
    def push_to_gesture(self) -> bool:
        """Whether gestures count only between a select and its deselect."""
        return self._controls.push_to_gesture

    @push_to_gesture.setter
    def push_to_gesture(self, wanted: bool) -> None:
        self._control(push_to_gesture=bool(wanted))

    @property
    def dwell(self) -> float | None:
        """Seconds of pointing at one spot that press the select button, or None."""
        return self._dwell.seconds

    @dwell.setter
    def dwell(self, seconds: float | None) -> None:
        if seconds is not None and not 0 < seconds < math.inf:
            raise ValueError(f"dwell must be None or more than 0 seconds, not {seconds}")
        self._dwell.set(seconds)

    @property
    def empty_after(self) -> float:
        """Seconds with nobody in view before `cave-room-empty` is sent."""
        return self._empty_room.seconds

    @empty_after.setter
    def empty_after(self, seconds: float) -> None:
        if not seconds >= 0:
            raise ValueError(f"empty_after must be 0 or more seconds, not {seconds}")
        self._empty_room.seconds = float(seconds)

    @property
    def grab_selects(self) -> bool:
        """Whether closing an open hand presses the select button."""
        return self._controls.grab_selects

    @grab_selects.setter
    def grab_selects(self, wanted: bool) -> None:
        self._control(grab_selects=bool(wanted))

    @property
    def silenced(self) -> bool:
        """The console's mute. It stops dwells too."""
        return self._silenced

    @silenced.setter
    def silenced(self, silenced: bool) -> None:
        self._silenced = bool(silenced)
        self._tell_controls()

    @property
    def in_force(self) -> Controls:
        return replace(self._controls, muted=True) if self._silenced else self._controls

    def singles_out(self, name: str) -> bool:
        """Whether the scene has made it active by name."""
        return name in (self._controls.active or ())

    def describe_unknown(self, name: str) -> str:
        nearest = nearest_name(name, self.names)
        return f"{name!r}, which the library lacks" + (f"; the nearest is {nearest!r}" if nearest else "")

    def _control(self, **changes: object) -> None:
        self._controls = replace(self._controls, **changes)
        self._tell_controls()

    @abstractmethod
    def _tell_controls(self) -> None: ...
