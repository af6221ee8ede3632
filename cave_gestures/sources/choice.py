"""Turns what the user typed into a source."""

from pathlib import Path

from ..errors import SourceError
from ..recording import Recording, storage
from ..room import Room
from . import drivers
from .source import Source

DEPTH_SENSORS, NETWORK_SOURCES = ("kinect2", "realsense"), ("osc", "dtrack", "vrpn")
USAGE = (
    "simulator, kinect2[:SERIAL], realsense[:SERIAL], osc[:PORT], dtrack[:PORT], vrpn[:HOST], "
    "or a recording or folder of recordings, as PATH or replay:PATH"
)


def parts_of(name: str) -> list[str]:
    """HANDS+HEAD names two sources, unless it is the path of a recording."""
    return [name] if "+" in name and Path(name.removeprefix("replay:")).exists() else name.rsplit("+", 1)


def kind_of(name: str) -> str:
    """One of `DEPTH_SENSORS` or `NETWORK_SOURCES`, or "simulator", or "replay"."""
    kind = name.partition(":")[0]
    return kind if kind in DEPTH_SENSORS + NETWORK_SOURCES or name == "simulator" else "replay"


def _recordings(name: str) -> list[Recording]:
    path = Path(name.removeprefix("replay:"))
    files = sorted(path.glob(f"*{storage.SUFFIX}")) if path.is_dir() else [path] if path.exists() else []
    if not files:
        raise SourceError(f"there is no source or recording {name!r}; a source is {USAGE}")
    return [Recording.load(file) for file in files]


def _network_source(name: str) -> Source:
    """It touches no socket until it is asked for frames."""
    from .dtrack import DTrack
    from .osc import Osc
    from .vrpn import Vrpn

    kind, _, settings = name.partition(":")
    try:
        return Osc(settings) if kind == "osc" else DTrack(settings) if kind == "dtrack" else Vrpn(settings)
    except ValueError as error:
        raise SourceError(f"source {name!r}: {error}") from error


def check_source(name: str) -> None:
    """Raises at once what `open_source` would raise later, in another process."""
    kind = kind_of(name)
    if kind in drivers.DRIVERS:
        drivers.require(kind)
    if kind in NETWORK_SOURCES:
        _network_source(name)
    elif kind == "replay":
        _recordings(name)


def open_source(name: str, room: Room) -> Source:
    check_source(name)
    kind, serial = kind_of(name), name.partition(":")[2] or None
    if kind in NETWORK_SOURCES:
        return _network_source(name)
    if kind == "kinect2":
        from .kinect2 import Kinect2

        return Kinect2(serial)
    if kind == "realsense":
        from .realsense import RealSense

        return RealSense(serial)
    if kind == "simulator":
        from .simulator.simulator import Simulator

        return Simulator(room)
    from .replay import Replay

    return Replay(_recordings(name), room)
