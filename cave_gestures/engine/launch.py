"""Where a scene's settings come from: the command line, then its own arguments, then PRC variables."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from panda3d.core import ConfigVariableString

from ..gesture_types import GestureType
from ..sources.registry import usual_room

DEFAULTS = {"room": "", "source": "simulator", "library": "starter", "view": "walls", "log": "", "replay": ""}


class SceneSettings(NamedTuple):
    room: str
    source: str
    library: str
    view: str
    log: str
    replay: str


class Launch(NamedTuple):
    """What `cave-gestures run`, or a test, asks of a script that it runs unchanged.

    `on_init` is called with each cave that the script makes. With `hurried`, a log is replayed as fast as it can be.
    With `pretended`, there is no worker, and those gestures count as taught.
    """

    overrides: Mapping[str, str] = {}
    on_init: Callable[[Any], None] = lambda _: None
    hurried: bool = False
    studio_pose: bool = False
    pretended: Mapping[str, GestureType] | None = None


_current = ContextVar("launch", default=Launch())  # noqa: B039


def current_launch() -> Launch:
    return _current.get()


@contextmanager
def launching(launch: Launch) -> Iterator[None]:
    """Applies to every `init()` within the block."""
    token = _current.set(launch)
    try:
        yield
    finally:
        _current.reset(token)


def setting(name: str, given: object) -> str:
    if name in (overrides := current_launch().overrides):
        return overrides[name]
    return ConfigVariableString(f"cave-{name}", DEFAULTS[name]).value if given is None else str(given)


def room_setting(room: object, source: object) -> str:
    """A room that nobody has named suits the source."""
    return setting("room", room) or usual_room(setting("source", source))
