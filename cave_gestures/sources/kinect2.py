"""The Kinect v2, through pylibfreenect2."""

import time
from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

from ..errors import SensorUnavailable
from ..frames import Camera, Frame, millimetres
from . import drivers
from .lens import brown_conrady, straighten

SHAPE = (424, 512)
POLL_SECONDS = 0.001


class Kinect2:
    def __init__(self, serial: str | None = None) -> None:
        self._serial = serial

    def frames(self) -> Generator[Frame, None, None]:
        driver = drivers.load("kinect2")
        # The device keeps neither the context nor the listener alive, so both are held here until it is closed.
        context, listener = driver.Freenect2(), driver.SyncMultiFrameListener(driver.FrameType.Depth)
        # Opening a device that is not there appears to work, and starting it then crashes.
        found = [context.getDeviceSerialNumber(index).decode() for index in range(context.enumerateDevices())]
        serial = drivers.choose("kinect2", found, self._serial)
        device = context.openDevice(serial.encode(), pipeline=_packet_pipeline(driver))
        with ExitStack() as cleanup:
            cleanup.callback(device.close)
            device.setIrAndDepthFrameListener(listener)
            device.startStreams(rgb=False, depth=True)
            cleanup.callback(device.stop)
            lens = device.getIrCameraParams()  # empty until the streams have started
            if not (lens.fx > 0 and lens.fy > 0):
                raise SensorUnavailable("the Kinect does not start; check its power and its USB 3 port")
            camera = Camera(lens.fx, lens.fy, lens.cx, lens.cy, mirrored=True)
            # As in libfreenect2's own registration, the coefficients apply to the image as it comes, mirrored.
            places = brown_conrady(camera, SHAPE, (lens.k1, lens.k2, lens.p1, lens.p2, lens.k3))
            for seconds in drivers.patience():
                if not _image_comes(listener, seconds):
                    break
                frames = listener.waitForNewFrame()
                arrived, depth = time.monotonic(), millimetres(frames["depth"].asarray())
                listener.release(frames)
                yield Frame(arrived, straighten(depth, places), camera)
        raise SensorUnavailable("the Kinect has stopped sending images")


def _image_comes(listener: Any, seconds: float) -> bool:
    """A default build of libfreenect2 ignores the timeout of its own wait, which an unplugged sensor never ends."""
    deadline = time.monotonic() + seconds
    while not (waiting := bool(listener.hasNewFrame())) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return waiting


def _packet_pipeline(driver: Any) -> Any:
    """The driver has only those that libfreenect2 was built with. Opening uses one up, even if it fails."""
    fastest_first = ("CudaPacketPipeline", "OpenCLPacketPipeline", "OpenGLPacketPipeline", "CpuPacketPipeline")
    return next(getattr(driver, name) for name in fastest_first if hasattr(driver, name))()
