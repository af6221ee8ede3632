"""The sources that can be named: the built-in ones, those that entry points register, and any module:Class."""

import inspect
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import PluginError, SourceError
from ..plugins import loading
from ..recording import Recording, storage
from ..room import Room
from . import drivers
from .plugged import Plugged
from .source import Source

VIDEO_SUFFIXES = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".webm", ".wmv")
REPLUG = "plug the sensor in again, close any other program that uses it, and wait ten seconds"
WIRED = "raise the tracker's rate to 30 or more, and use a wired network"


class Kind(NamedTuple):
    """A kind of source. `if_silent` and `if_slow` are the doctor's remedies, and a kind with no `if_slow` is no device.

    One that is a `tracker` gives joints and needs no driver of its own to be made, so its settings are checked at once.
    """

    name: str
    reference: str
    usage: str = ""
    if_silent: str = "see the plug-in's own documentation"
    if_slow: str = ""
    tracker: bool = False

    @property
    def is_built_in(self) -> bool:
        return self is BUILT_IN.get(self.name)


BUILT_IN = {
    kind.name: kind
    for kind in [
        Kind("simulator", f"{__package__}.simulator.simulator:Simulator", "simulator", "reinstall cave-gestures"),
        Kind(
            "kinect2",
            f"{__package__}.kinect2.source:Kinect2",
            "kinect2[:SERIAL]",
            f"{REPLUG}; libfreenect2's Protonect must show depth",
            "give it a USB 3 controller to itself",
        ),
        Kind(
            "kinect1",
            f"{__package__}.kinect1:Kinect1",
            "kinect1[:NUMBER]",
            f"{REPLUG}; freenect-glview must show depth",
            "give it a USB controller to itself",
        ),
        Kind(
            "kinect-sdk",
            f"{__package__}.kinect_sdk:KinectSdk",
            "kinect-sdk",
            f"{REPLUG}; the SDK's Configuration Verifier must pass",
            "give it a USB 3 controller to itself",
        ),
        Kind(
            "orbbec",
            f"{__package__}.orbbec:Orbbec",
            "orbbec[:SERIAL]",
            f"{REPLUG}; OrbbecViewer must show depth",
            "give it a USB 3 port to itself",
        ),
        Kind(
            "webcam",
            f"{__package__}.webcam.source:Webcam",
            "webcam[:NUMBER], a video file",
            "close any other program that uses the camera, and allow this one to in the system's privacy settings",
            "light the room better, since a webcam slows down in the dark, and close other programs",
        ),
        Kind(
            "realsense",
            f"{__package__}.realsense:RealSense",
            "realsense[:SERIAL]",
            f"{REPLUG}; realsense-viewer must show depth",
            "give it a USB 3 port to itself",
        ),
        Kind(
            "osc",
            f"{__package__}.osc:Osc",
            "osc[:PORT]",
            "start the sender, point it at this address and port, and let UDP through the firewall",
            WIRED,
            tracker=True,
        ),
        Kind(
            "dtrack",
            f"{__package__}.dtrack:DTrack",
            "dtrack[:PORT]",
            "start DTrack measuring, send fr, 6d and 6df2 to this port, and let UDP through the firewall",
            WIRED,
            tracker=True,
        ),
        Kind(
            "vrpn",
            f"{__package__}.vrpn:Vrpn",
            "vrpn[:HOST]",
            "start the server, and compare its host, port and vrpn.cfg with the source's name",
            WIRED,
            tracker=True,
        ),
        Kind(
            "natnet",
            f"{__package__}.natnet:NatNet",
            "natnet[:HOST]",
            "turn on streaming in Motive, with its local interface on this network, and let UDP through the firewall",
            WIRED,
            tracker=True,
        ),
        Kind(
            "replay",
            f"{__package__}.replay:Replay",
            "a recording or folder of recordings, as PATH or replay:PATH",
            "record or import it again",
        ),
    ]
}


def parts_of(name: str) -> list[str]:
    """HANDS+HEAD names two sources, unless it is the path of a recording."""
    return [name] if "+" in name and Path(name.removeprefix("replay:")).exists() else name.rsplit("+", 1)


def resolve(name: str) -> tuple[Kind, str]:
    """The kind that a name stands for, and its settings. What names nothing else is taken for a recording."""
    first, _, settings = name.partition(":")
    if first in BUILT_IN and (first not in ("simulator", "replay") or (first == "replay") == bool(settings)):
        return BUILT_IN[first], settings
    if Path(name).suffix.lower() in VIDEO_SUFFIXES and Path(name).is_file():
        return BUILT_IN["webcam"], name
    if not Path(name).exists():
        if reference := loading.installed(loading.SOURCES).get(first):
            return Kind(first, reference), settings
        if found := loading.split_reference(name):
            return Kind(found[0], found[0]), found[1]
    return BUILT_IN["replay"], name


def usual_room(source: str, otherwise: str = "desktop") -> str:
    return "laptop" if source != "simulator" and resolve(parts_of(source)[0])[0] is BUILT_IN["webcam"] else otherwise


def _recordings(name: str) -> list[Recording]:
    path = Path(name)
    files = sorted(path.glob(f"*{storage.SUFFIX}")) if path.is_dir() else [path] if path.exists() else []
    if not files:
        usages = [*loading.installed(loading.SOURCES), "module:Class", *(kind.usage for kind in BUILT_IN.values())]
        raise SourceError(f"there is no source or recording {name!r}; a source is {', '.join(usages)}")
    return [Recording.load(file) for file in files]


def _available(name: str) -> tuple[Kind, str]:
    """Resolves a name, and raises if its driver is not installed."""
    kind, settings = resolve(name)
    if kind.name in drivers.DRIVERS:
        drivers.require(kind.name)
    return kind, settings


def check_source(name: str) -> None:
    """Raises at once what `open_source` would raise later, in another process. It imports no driver or plug-in."""
    kind, settings = _available(name)
    if kind.tracker:
        _make(kind, settings, None)
    elif kind is BUILT_IN["replay"]:
        _recordings(settings)
    elif not kind.is_built_in:
        _folder_of(kind)


def open_source(name: str, room: Room) -> Source:
    """It touches no device or socket until it is asked for frames."""
    kind, settings = _available(name)
    source = _make(kind, _recordings(settings) if kind is BUILT_IN["replay"] else settings, room)
    return source if kind.is_built_in else Plugged(source, kind.name)


def _folder_of(kind: Kind) -> str | None:
    try:
        return loading.folder_of(kind.reference) if kind.name == kind.reference else None
    except PluginError as error:
        raise SourceError(f"source {kind.name!r}: {error}") from error


def _make(kind: Kind, settings: object, room: Room | None) -> Any:
    """A class is given the settings as its first argument, if it has one, and the room if it has a parameter `room`."""
    try:
        maker = loading.load(kind.reference, _folder_of(kind))
    except PluginError as error:
        raise SourceError(str(error)) from error
    if not hasattr(maker, "frames"):
        raise SourceError(f"{kind.reference} is not a source: it has no method frames()")
    signature = inspect.signature(maker)
    arguments, keywords = (
        [settings] * bool(settings or kind.tracker),
        {"room": room} if "room" in signature.parameters else {},
    )
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        why = "takes no settings" if settings else f"needs settings, as in {kind.name}:SETTINGS"
        raise SourceError(f"source {kind.name!r} {why}") from error
    try:
        return maker(*arguments, **keywords)
    except ValueError as error:
        typed = f"{kind.name}:{settings}" if settings else kind.name
        raise SourceError(f"source {typed!r}: {error}") from error
