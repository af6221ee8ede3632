"""The libraries that sources need: how to get them, and what using a device always takes."""

import ctypes
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import SensorUnavailable, SourceError

PREFIX = "LIBFREENECT2_INSTALL_PREFIX"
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
    "kinect1": Driver("Kinect v1", "freenect", "install libfreenect's headers, and run `pip install freenect`"),
    "kinect-sdk": Driver(
        "Kinect v2",
        "kinect_next",
        "on Windows, install the Kinect for Windows SDK 2.0 and run `pip install kinect-next`",
    ),
    "orbbec": Driver("Orbbec", "pyorbbecsdk", "install or build pyorbbecsdk2, as docs/sensors.md describes"),
    "webcam": Driver("webcam", "ai_edge_litert", "run `pip install ai-edge-litert`, and then `cave-gestures models`"),
    "natnet": Driver("NatNet client", "natnet", "run `pip install natnet`"),
    "vrpn": Driver("VRPN client", "panda3d.vrpn", "install a build of Panda3D that has VRPN, such as its own wheels"),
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
    if kind == "kinect2":
        _find_libfreenect2()
    try:
        return import_module(module)
    except ImportError as error:
        if kind == "kinect2" and any(words in str(error) for words in ("libfreenect2.", "DLL load failed")):
            raise SourceError(
                f"{module} is installed, and the library that it needs is not found ({error}); "
                f"set {PREFIX} to the folder in which libfreenect2 was installed"
            ) from error
        raise SourceError(f"{module} does not load ({error}); {remedy}") from error


def _find_libfreenect2() -> None:
    """The system does not search where libfreenect2's own instructions install it."""
    prefix = Path(os.environ.get(PREFIX) or Path.home() / "freenect2").absolute()
    with suppress(OSError):  # importing the binding then says what is missing
        if sys.platform == "win32":
            os.add_dll_directory(str(prefix / "bin"))
        for library in sorted(prefix.glob("lib*/libfreenect2.*"))[:1] if sys.platform != "win32" else ():
            ctypes.CDLL(str(library))


def choose(kind: str, found: Sequence[str], wanted: str | None) -> str:
    """Chooses the wanted serial number among those found, or else the first."""
    device = DRIVERS[kind].device
    if not found:
        raise SensorUnavailable(f"no {device} is found; check its power, its USB port and the udev rule or driver")
    if wanted is not None and wanted not in found:
        raise SensorUnavailable(f"{device} {wanted} is not among those found: {', '.join(found)}")
    return wanted or found[0]


def patience() -> Iterator[float]:
    """The seconds to wait for each image in turn."""
    return chain([FIRST_IMAGE_SECONDS], repeat(QUIET_SECONDS))
