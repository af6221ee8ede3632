"""The Kinect v2, through pylibfreenect2."""

import time
from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

from ..errors import SensorUnavailable, SourceError
from ..frames import Camera, Frame, millimetres

PATIENCE_MS = 2000  # a default build of libfreenect2 ignores this, so the worker is also watched from outside


class Kinect2:
    def __init__(self, serial: str | None = None) -> None:
        self._serial = serial

    def frames(self) -> Generator[Frame, None, None]:
        try:
            import pylibfreenect2 as driver
        except ImportError as error:
            raise SourceError(f"pylibfreenect2 does not load ({error}); see docs/sensors.md") from error

        # The device keeps neither the context nor the listener alive, so both are held here until it is closed.
        context, listener = driver.Freenect2(), driver.SyncMultiFrameListener(driver.FrameType.Depth)
        device = context.openDevice(self._find(context), pipeline=_packet_pipeline(driver))
        with ExitStack() as cleanup:
            cleanup.callback(device.close)
            device.setIrAndDepthFrameListener(listener)
            device.startStreams(rgb=False, depth=True)
            cleanup.callback(device.stop)
            lens = device.getIrCameraParams()  # empty until the streams have started
            camera = Camera(lens.fx, lens.fy, lens.cx, lens.cy, mirrored=True)
            while (frames := listener.waitForNewFrame(milliseconds=PATIENCE_MS)) is not None:
                arrived, depth = time.monotonic(), millimetres(frames["depth"].asarray())
                listener.release(frames)
                yield Frame(arrived, depth, camera)
        raise SensorUnavailable("the Kinect has stopped sending images")

    def _find(self, context: Any) -> bytes:
        """Opening a device that is not there appears to work, and starting it then crashes."""
        serials: list[bytes] = [context.getDeviceSerialNumber(index) for index in range(context.enumerateDevices())]
        if not serials:
            raise SensorUnavailable("no Kinect v2 is found; check its power, its USB 3 port and the udev rule")
        if self._serial is not None and self._serial.encode() not in serials:
            raise SensorUnavailable(f"Kinect {self._serial} is not among those found: {b', '.join(serials).decode()}")
        return serials[0] if self._serial is None else self._serial.encode()


def _packet_pipeline(driver: Any) -> Any:
    """The driver has only those that libfreenect2 was built with. Opening uses one up, even if it fails."""
    fastest_first = ("CudaPacketPipeline", "OpenCLPacketPipeline", "OpenGLPacketPipeline", "CpuPacketPipeline")
    return next(getattr(driver, name) for name in fastest_first if hasattr(driver, name))()
