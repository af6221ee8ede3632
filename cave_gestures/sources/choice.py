"""Turns what the user typed into a source."""

from importlib.util import find_spec
from pathlib import Path

from ..errors import SourceError
from ..recording import Recording, storage
from ..room import Room
from .source import Source

USAGE = "simulator, kinect2, kinect2:SERIAL, or a recording or folder of recordings, as PATH or replay:PATH"


def _recordings(name: str) -> list[Recording]:
    path = Path(name.removeprefix("replay:"))
    files = sorted(path.glob(f"*{storage.SUFFIX}")) if path.is_dir() else [path] if path.exists() else []
    if not files:
        raise SourceError(f"there is no source or recording {name!r}; a source is {USAGE}")
    return [Recording.load(file) for file in files]


def check_source(name: str) -> None:
    """Raises at once what `open_source` would raise later, in another process."""
    if name.partition(":")[0] == "kinect2":
        if find_spec("pylibfreenect2") is None:
            raise SourceError(
                "the Kinect v2 needs libfreenect2 and pylibfreenect2; docs/sensors.md says how to install them"
            )
    elif name != "simulator":
        _recordings(name)


def open_source(name: str, room: Room) -> Source:
    check_source(name)
    kind, _, serial = name.partition(":")
    if kind == "kinect2":
        from .kinect2 import Kinect2

        return Kinect2(serial or None)
    if name == "simulator":
        from .simulator.simulator import Simulator

        return Simulator(room)
    from .replay import Replay

    return Replay(_recordings(name), room)
