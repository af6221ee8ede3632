"""Where a scene's settings come from: the command line, then its own arguments, then PRC variables."""

from collections.abc import Callable
from typing import Any, NamedTuple

from panda3d.core import ConfigVariableString

from ..events import GestureType

DEFAULTS = {"room": "desktop", "source": "simulator", "library": "starter", "view": "walls", "log": "", "replay": ""}

# `cave-gestures run` and the pytest fixture fill these before they run a scene's script.
overrides: dict[str, str] = {}
observers: list[Callable[[Any], None]] = []
hurried = False  # nobody is watching, so a log is replayed as fast as it can be
studio_pose = False  # the command asks that the L pose open the studio
pretended: dict[str, GestureType] | None = None  # only in a test, which has no worker: gestures that count as taught


class Settings(NamedTuple):
    room: str
    source: str
    library: str
    view: str
    log: str
    replay: str


def setting(name: str, given: object) -> str:
    if name in overrides:
        return overrides[name]
    return ConfigVariableString(f"cave-{name}", DEFAULTS[name]).value if given is None else str(given)
