"""The first Kinect, through libfreenect's own binding."""

import os
import threading
import time
from collections.abc import Generator
from contextlib import ExitStack
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from ..errors import SensorUnavailable
from ..frames import Camera, Frame
from ..geometry import Array
from . import drivers

CAMERA = Camera(571.26, 571.26, 319.5, 239.5, mirrored=False)  # nominal: the binding does not give the device's own
CLOSING_SECONDS = 1.0
PLAYER = "FAKENECT_PATH"  # is set under libfreenect's player, which may have only disparities to give


def _millimetres_by_disparity() -> Array:
    """libfreenect's own formula, with a usual device's constants. It gives no reading past ten metres."""
    metres = 1.2 * 7.5 / (7.5 - (np.arange(2048) / 4 - 200.375) * 0.1042)
    return np.where((metres > 0) & (metres < 10), np.rint(1000 * metres), 0).astype(np.uint16)


class Kinect1:
    def __init__(self, number: str = "0") -> None:
        if not number.isdecimal():
            raise ValueError(f"a Kinect v1 goes by its number, from 0, and not by {number!r}")
        self._number = number

    def frames(self) -> Generator[Frame]:
        driver, images, stopping = drivers.load("kinect1"), SimpleQueue[Frame](), threading.Event()
        table = _millimetres_by_disparity() if PLAYER in os.environ else None

        def keep(_: object, depth: Array, __: int) -> None:
            if images.qsize() < 2:
                images.put(
                    Frame(time.monotonic(), depth.copy() if table is None else table.take(depth, mode="clip"), CAMERA)
                )

        def check(_: object) -> None:
            if stopping.is_set():
                raise driver.Kill

        def run(context: Any, cleanup: ExitStack) -> None:
            with cleanup:  # here, because the loop cannot be interrupted while an unplugged device is silent
                driver.base_runloop(context, check)

        with ExitStack() as cleanup:
            context, device = self._open(driver, cleanup)
            driver.set_depth_mode(
                device, driver.RESOLUTION_MEDIUM, driver.DEPTH_MM if table is None else driver.DEPTH_11BIT
            )
            driver.set_depth_callback(device, keep)
            if driver.start_depth(device) < 0:
                raise SensorUnavailable("the Kinect v1 does not start; check its power")
            cleanup.callback(driver.stop_depth, device)
            (loop := threading.Thread(target=run, args=(context, cleanup.pop_all()), daemon=True)).start()
        try:
            for seconds in drivers.patience():
                yield images.get(timeout=seconds)
        except Empty:
            raise SensorUnavailable("the Kinect v1 has stopped sending images") from None
        finally:
            stopping.set()
            loop.join(CLOSING_SECONDS)

    def _open(self, driver: Any, cleanup: ExitStack) -> tuple[Any, Any]:
        if (context := driver.init()) is None:
            raise SensorUnavailable("libfreenect cannot use USB here")
        cleanup.callback(driver.shutdown, context)
        number = drivers.choose("kinect1", list(map(str, range(driver.num_devices(context)))), self._number)
        if (device := driver.open_device(context, int(number))) is None:
            raise SensorUnavailable(
                "the Kinect v1 cannot be opened; close any other program that uses it, and check the udev rule"
            )
        cleanup.callback(driver.close_device, device)
        return context, device
