"""The native drivers of depth sensors: how to get them, and what using one always takes."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from itertools import chain, repeat
from typing import Any, NamedTuple

from ..errors import SensorUnavailable, SourceError

FIRST_IMAGE_SECONDS, QUIET_SECONDS = 3.0, 1.0


class Driver(NamedTuple):
    device: str
    module: str
    remedy: str


DRIVERS = {
    "kinect2": Driver(
        "Kinect v2", "pylibfreenect2", "install libfreenect2 and pylibfreenect2, as docs/sensors.md describes"
    ),
    "realsense": Driver(
        "RealSense", "pyrealsense2", "run `pip install pyrealsense2`, and on Linux install libusb-1.0 and libudev"
    ),
    "vrpn": Driver("VRPN client", "panda3d.vrpn", "install a build of Panda3D that has VRPN, such as its Linux wheel"),
}


def installed(kind: str) -> bool:
    """Loads nothing."""
    return find_spec(DRIVERS[kind].module) is not None


def require(kind: str) -> None:
    device, module, remedy = DRIVERS[kind]
    if not installed(kind):
        raise SourceError(f"the {device} needs {module}, which is missing; {remedy}")


def load(kind: str) -> Any:
    _, module, remedy = DRIVERS[kind]
    try:
        return import_module(module)
    except ImportError as error:
        raise SourceError(f"{module} does not load ({error}); {remedy}") from error


def choose(kind: str, found: Sequence[str], wanted: str | None) -> str:
    """Chooses the wanted serial number among those found, or else the first."""
    device = DRIVERS[kind].device
    if not found:
        raise SensorUnavailable(f"no {device} is found; check its power, its USB 3 port and the udev rule")
    if wanted is not None and wanted not in found:
        raise SensorUnavailable(f"{device} {wanted} is not among those found: {', '.join(found)}")
    return wanted or found[0]


def patience() -> Iterator[float]:
    """The seconds to wait for each image in turn."""
    return chain([FIRST_IMAGE_SECONDS], repeat(QUIET_SECONDS))
