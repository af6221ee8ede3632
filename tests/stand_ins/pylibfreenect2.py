"""Stands in for pylibfreenect2 0.1.4, with the traps that its source has, and shows the synthetic person.

The file named by STAND_IN_KINECT holds the device's state: "ok", "absent", "quiet", "hang" or "crash".
"""

import os
import signal
import time
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from cave_gestures import Room
from cave_gestures.sources.simulator.body import Stance
from cave_gestures.sources.simulator.simulator import Simulator

SERIAL = b"012345678912"
FrameType = SimpleNamespace(Color=1, Ir=2, Depth=4)
open_devices = []


def _state():
    return Path(os.environ["STAND_IN_KINECT"]).read_text()


class CpuPacketPipeline:
    used = False


class SyncMultiFrameListener:
    def __init__(self, types):
        assert types == FrameType.Depth
        self.streaming = self.held = False
        self._image = Simulator(Room.load("desktop")).photograph(0, Stance(place=(0, -0.4))).depth.astype(np.float32)
        self._image[0, :4] = np.nan, np.inf, -np.inf, -1

    def waitForNewFrame(self, frame_map=None, milliseconds=-1):
        assert self.streaming and not self.held
        if _state() == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(3600 if _state() == "hang" else 1 / 30)
        if _state() in ("quiet", "absent"):
            return None
        self.held, buffer = True, self._image.copy()
        return {"depth": SimpleNamespace(asarray=lambda: buffer)}

    def release(self, frames):
        frames["depth"].asarray()[:] = 0  # the memory goes back to the driver
        self.held = False


class _Device:
    def __init__(self, context):
        self._context, self._started = weakref.ref(context), False
        open_devices.append(self)

    def setIrAndDepthFrameListener(self, listener):
        self._listener = weakref.ref(listener)

    def startStreams(self, rgb, depth):
        assert _state() != "absent", "the real driver segfaults here"
        assert depth and not rgb
        self._started = self._listener().streaming = True

    def getIrCameraParams(self):
        return SimpleNamespace(
            **{k: v * self._started for k, v in {"fx": 365.5, "fy": 365.5, "cx": 255.5, "cy": 211.5}.items()}
        )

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
        assert name == SERIAL and not pipeline.used
        pipeline.used = True
        return _Device(self)
