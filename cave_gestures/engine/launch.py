"""Where a scene's settings come from: the command line, then its own arguments, then PRC variables."""

from collections.abc import Callable
from typing import Any

from panda3d.core import ConfigVariableString

DEFAULTS = {"room": "desktop", "source": "simulator", "library": "starter", "view": "walls"}

# `cave-gestures run` fills these before it runs a scene's script.
overrides: dict[str, str] = {}
observers: list[Callable[[Any], None]] = []


def setting(name: str, given: object) -> str:
    if name in overrides:
        return overrides[name]
    return ConfigVariableString(f"cave-{name}", DEFAULTS[name]).value if given is None else str(given)
