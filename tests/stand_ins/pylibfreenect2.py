"""Stands in for pylibfreenect2 0.1.4, with the traps that its source has, and shows the synthetic person.

The file named by STAND_IN_KINECT holds the device's state:

    ok      images come, 30 a second, through a distorting lens
    absent  it is not listed, images stop, and starting it segfaults
    denied  it is listed and cannot be opened, so starting it segfaults
    quiet   images stop
    hang    the driver says that it has an image, and never returns with it
    crash   the driver segfaults
    covered every pixel is 0

Beside that file, one ending in .npy replaces the picture, and one ending in .open exists while the device is open.
STAND_IN_PIPELINES lists the pipelines that were built, as in "gl=exits cl=drops cpu=slow", and is "cpu" by default.
"""

import ctypes
import os
import resource
import sys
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
STATE = Path(os.environ["STAND_IN_KINECT"])
CLASSES = {"gl": "OpenGL", "cuda": "Cuda", "cl": "OpenCL", "cpu": "Cpu"}


def _state():
    return STATE.read_text()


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
    if STATE.with_suffix(".npy").exists():
        return np.load(STATE.with_suffix(".npy"))
    image = through_lens(Simulator(Room.load("desktop")).photograph(0, Stance(place=(0, -0.4))).depth)
    image[BAD_ROWS, 60:100] = np.tile([np.nan, np.inf, -np.inf, -1], 10)
    return image


class _Pipeline:
    used, habit = False, ""

    def __init__(self):
        if self.habit == "exits":  # as OpenGL's does when it cannot make a window
            print("[Error] [OpenGLDepthPacketProcessor] Failed to initialize GLFW.", file=sys.stderr, flush=True)
            os._exit(255)


for _name, _, _habit in (each.partition("=") for each in os.environ.get("STAND_IN_PIPELINES", "cpu").split()):
    globals()[f"{CLASSES[_name]}PacketPipeline"] = type(_name, (_Pipeline,), {"habit": _habit})


class SyncMultiFrameListener:
    def __init__(self, types):
        assert types == FrameType.Depth
        self.streaming = self.held = self._waiting = False
        self._image, self._due, self.seconds = picture(), 0, 1 / 31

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
        self.held, self._waiting, self._due = True, False, time.monotonic() + self.seconds
        buffer = self._image * (_state() != "covered")
        return {"depth": SimpleNamespace(asarray=lambda: buffer)}

    def release(self, frames):
        frames["depth"].asarray()[:] = 0  # the memory goes back to the driver
        self.held = False


class _Device:
    def __init__(self, context, real, habit):
        self._context, self._real, self._habit, self._started = weakref.ref(context), real, habit, False
        if real:
            STATE.with_suffix(".open").touch()
        else:
            print("[Error] [Freenect2Impl] failed to open Kinect v2: @2:7 LIBUSB_ERROR_ACCESS", file=sys.stderr)

    def setIrAndDepthFrameListener(self, listener):
        self._listener = weakref.ref(listener)

    def startStreams(self, rgb, depth):
        if not self._real:
            _segfault()
        assert depth and not rgb
        self._started, self._listener().streaming = True, self._habit != "drops"
        self._listener().seconds = 0.079 if self._habit == "slow" else 1 / 31

    def getIrCameraParams(self):
        return SimpleNamespace(**{name: value * self._started for name, value in vars(LENS).items()})

    def stop(self):
        self._started = self._listener().streaming = False

    def close(self):
        assert self._context() and not self._started
        STATE.with_suffix(".open").unlink()


class Freenect2:
    def enumerateDevices(self):
        print("[Info] [Freenect2Impl] enumerating devices...")
        return int(_state() != "absent")

    def getDeviceSerialNumber(self, index):
        return SERIAL

    def openDevice(self, name, pipeline=None):
        assert not pipeline.used
        pipeline.used = True
        return _Device(self, real=name == SERIAL and _state() not in ("absent", "denied"), habit=pipeline.habit)
