"""Head-tracked CAVE rendering and teachable Kinect gestures for Panda3D."""

import atexit
from importlib import import_module
from typing import TYPE_CHECKING

from .cluster.launcher import excuse_if_absent

if TYPE_CHECKING:
    from .cave import Cave as Cave
    from .cave import init as init
    from .errors import CaveError as CaveError
    from .errors import SensorUnavailable as SensorUnavailable
    from .errors import SourceError as SourceError
    from .events import Controls as Controls
    from .events import GestureEvent as GestureEvent
    from .events import NearMiss as NearMiss
    from .frames import Camera as Camera
    from .frames import Frame as Frame
    from .frames import Person as Person
    from .frames import Wand as Wand
    from .library.library import GestureLibrary as GestureLibrary
    from .pipeline import Pipeline as Pipeline
    from .recording import Recording as Recording
    from .room import Room as Room

# Imported on first use: the render process must never load numba, nor the worker Panda3D.
_HOMES = {
    "Camera": "frames",
    "Cave": "cave",
    "CaveError": "errors",
    "Controls": "events",
    "Frame": "frames",
    "GestureEvent": "events",
    "GestureLibrary": "library.library",
    "NearMiss": "events",
    "Person": "frames",
    "Pipeline": "pipeline",
    "Recording": "recording",
    "Room": "room",
    "SensorUnavailable": "errors",
    "SourceError": "errors",
    "Wand": "frames",
    "init": "cave",
}
__all__ = list(_HOMES)

atexit.register(excuse_if_absent)  # here, because what it guards against is that nothing else gets called


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
