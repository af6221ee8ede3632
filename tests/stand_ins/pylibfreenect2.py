"""Stands in for pylibfreenect2 0.1.4, with the traps that its source has, and shows the synthetic person.

The file named by STAND_IN_KINECT holds the device's state:

    ok      images come, 30 a second, through a distorting lens
    absent  it is not listed, images stop, and starting it segfaults
    denied  it is listed and cannot be opened, so starting it segfaults
    quiet   images stop
    hang    the driver says that it has an image, and never returns with it
    crash   the driver segfaults
"""

import ctypes
import os
import resource
import threading
import time
import weakref
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from cave_gestures import Room
from cave_gestures.sources.simulator.body import Stance
from cave_gestures.sources.simulator.simulator import Simulator

SERIAL = b"012345678912"
LENS = SimpleNamespace(fx=365.5, fy=365.5, cx=255.5, cy=211.5, k1=0.09, k2=-0.27, k3=0.095, p1=0.004, p2=-0.007)
BAD_ROWS = slice(30, 38)
FrameType = SimpleNamespace(Color=1, Ir=2, Depth=4)
open_devices = []


def _state():
    return Path(os.environ["STAND_IN_KINECT"]).read_text()


def _segfault():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.string_at(0)


def _distort(x, y):
    r2 = x * x + y * y
    radial = 1 + r2 * (LENS.k1 + r2 * (LENS.k2 + r2 * LENS.k3))
    return (
        x * radial + 2 * LENS.p1 * x * y + LENS.p2 * (r2 + 2 * x * x),
        y * radial + 2 * LENS.p2 * x * y + LENS.p1 * (r2 + 2 * y * y),
    )


def through_lens(pinhole):
    """Each pixel looks along the ray that the lens bends onto it."""
    rows, columns = np.indices(pinhole.shape, np.float32)
    ray = wanted = np.array([(columns - LENS.cx) / LENS.fx, (rows - LENS.cy) / LENS.fy])
    for _ in range(8):
        ray = ray + wanted - _distort(*ray)
    rows, columns = np.rint([ray[1] * LENS.fy + LENS.cy, ray[0] * LENS.fx + LENS.cx]).astype(int)
    return pinhole[rows.clip(0, pinhole.shape[0] - 1), columns.clip(0, pinhole.shape[1] - 1)].astype(np.float32)


@cache
def picture():
    image = through_lens(Simulator(Room.load("desktop")).photograph(0, Stance(place=(0, -0.4))).depth)
    image[BAD_ROWS, 60:100] = np.tile([np.nan, np.inf, -np.inf, -1], 10)
    return image


class CpuPacketPipeline:
    used = False


class SyncMultiFrameListener:
    def __init__(self, types):
        assert types == FrameType.Depth
        self.streaming = self.held = self._waiting = False
        self._image, self._due = picture(), 0

    def hasNewFrame(self):
        if _state() == "crash":
            _segfault()
        if self.streaming and _state() not in ("quiet", "absent") and time.monotonic() >= self._due:
            self._waiting = True
        return self._waiting

    def waitForNewFrame(self, frame_map=None, milliseconds=-1):
        """As in a default build, the timeout is ignored."""
        assert not self.held
        if _state() == "hang":
            threading.Event().wait()
        while not self.hasNewFrame():
            time.sleep(0.01)
        self.held, self._waiting, self._due = True, False, time.monotonic() + 1 / 31
        buffer = self._image.copy()
        return {"depth": SimpleNamespace(asarray=lambda: buffer)}

    def release(self, frames):
        frames["depth"].asarray()[:] = 0  # the memory goes back to the driver
        self.held = False


class _Device:
    def __init__(self, context, real):
        self._context, self._real, self._started = weakref.ref(context), real, False
        open_devices.append(self)

    def setIrAndDepthFrameListener(self, listener):
        self._listener = weakref.ref(listener)

    def startStreams(self, rgb, depth):
        if not self._real:
            _segfault()
        assert depth and not rgb
        self._started = self._listener().streaming = True

    def getIrCameraParams(self):
        return SimpleNamespace(**{name: value * self._started for name, value in vars(LENS).items()})

    def stop(self):
        self._started = self._listener().streaming = False

    def close(self):
        assert self._context() and not self._started
        open_devices.remove(self)


class Freenect2:
    def enumerateDevices(self):
        return int(_state() != "absent")

    def getDeviceSerialNumber(self, index):
        return SERIAL

    def openDevice(self, name, pipeline=None):
        assert not pipeline.used
        pipeline.used = True
        return _Device(self, real=name == SERIAL and _state() not in ("absent", "denied"))
