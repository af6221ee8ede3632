import sys
from contextlib import ExitStack, closing
from importlib.machinery import ModuleSpec

import pytest

from tests.conftest import PATIENCE
from tests.stand_ins.makers_libraries import KinectNext, Orbbec


@pytest.fixture
def patient(monkeypatch):
    """On a loaded machine a test's own sender may stall for longer than a source would wait."""
    for name in (
        "network.QUIET_SECONDS",
        "network.STALE_SECONDS",
        "drivers.QUIET_SECONDS",
        "drivers.FIRST_IMAGE_SECONDS",
    ):
        monkeypatch.setattr(f"cave_gestures.sources.{name}", PATIENCE)


@pytest.fixture
def hurry(monkeypatch):
    """Once called, sources give up on silence almost at once."""

    def shorten():
        for name in ("network.QUIET_SECONDS", "drivers.QUIET_SECONDS", "drivers.FIRST_IMAGE_SECONDS"):
            monkeypatch.setattr(f"cave_gestures.sources.{name}", 0.05)

    return shorten


@pytest.fixture
def keep():
    """Closes what it is given when the test ends."""
    with ExitStack() as cleanup:
        yield lambda thing: cleanup.enter_context(closing(thing))


@pytest.fixture
def realsense(monkeypatch):
    """Returns a function that plugs a software camera in."""
    driver = pytest.importorskip("pyrealsense2", reason="pyrealsense2 has no wheel for this platform")
    from tests.stand_ins.software_realsense import SoftwareRealSense

    def plug_in(**settings):
        camera = SoftwareRealSense(**settings)
        monkeypatch.setattr(driver, "context", lambda: camera)
        return camera

    return plug_in


def _installed(monkeypatch, name, stand_in):
    stand_in.__spec__ = ModuleSpec(name, None)
    monkeypatch.setitem(sys.modules, name, stand_in)
    return stand_in


@pytest.fixture
def orbbec(monkeypatch):
    return _installed(monkeypatch, "pyorbbecsdk", Orbbec())


@pytest.fixture
def kinect_sdk(monkeypatch):
    return _installed(monkeypatch, "kinect_next", KinectNext())
