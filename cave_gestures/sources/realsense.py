"""RealSense depth cameras, through pyrealsense2."""

import time
from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

import numpy as np

from ..errors import SensorUnavailable
from ..frames import Camera, Frame, millimetres
from ..geometry import Array
from . import drivers
from .lens import straighten

BEST_RATE, BEST_PIXELS = 30, 848 * 480


class RealSense:
    def __init__(self, serial: str | None = None) -> None:
        self._serial = serial

    def frames(self) -> Generator[Frame]:
        driver = drivers.load("realsense")
        try:
            yield from self._stream(driver)
        except RuntimeError as error:  # all that the driver raises, for a camera that is busy, forbidden or unplugged
            raise SensorUnavailable(f"the RealSense cannot be used: {error}") from error
        raise SensorUnavailable("the RealSense has stopped sending images")

    def _stream(self, driver: Any) -> Generator[Frame]:
        context = driver.context()
        cameras = {
            device.get_info(driver.camera_info.serial_number): device
            for device in context.query_devices()
            if any(sensor.is_depth_sensor() for sensor in device.sensors)
        }
        sensor = cameras[drivers.choose("realsense", list(cameras), self._serial)].first_depth_sensor()
        profile = _best_profile(driver, sensor)
        lens = profile.get_intrinsics()
        camera, places = Camera(lens.fx, lens.fy, lens.ppx, lens.ppy, mirrored=False), _places(driver, lens)
        scale, newest = np.float32(1000 * sensor.get_depth_scale()), driver.frame_queue(1)
        with ExitStack() as cleanup:
            sensor.open(profile)
            cleanup.callback(sensor.close)
            sensor.start(newest)
            cleanup.callback(sensor.stop)
            for seconds in drivers.patience():
                came, image = newest.try_wait_for_frame(round(1000 * seconds))
                if not came:
                    return
                arrived, depth = time.monotonic(), millimetres(np.asarray(image.get_data()) * scale)
                yield Frame(arrived, depth if places is None else straighten(depth, places), camera)


def _best_profile(driver: Any, sensor: Any) -> Any:
    """What is on offer depends on the model, and on whether its port is USB 2."""
    profiles = [
        profile.as_video_stream_profile()
        for profile in sensor.profiles
        if profile.stream_type() == driver.stream.depth and profile.format() == driver.format.z16
    ]
    if not profiles:
        raise SensorUnavailable("the RealSense offers no depth stream")
    return min(
        profiles, key=lambda each: (abs(each.fps() - BEST_RATE), abs(each.width() * each.height() - BEST_PIXELS))
    )


def _places(driver: Any, lens: Any) -> Array | None:
    """Where the lens puts each pixel, by whichever model it has. The D400s send images that are straight already."""
    if not any(lens.coeffs):
        return None
    across = ((np.arange(lens.width) - lens.ppx) / lens.fx).tolist()
    down = ((np.arange(lens.height) - lens.ppy) / lens.fy).tolist()
    places = [[driver.rs2_project_point_to_pixel(lens, (x, y, 1)) for x in across] for y in down]
    return np.ascontiguousarray(np.moveaxis(np.array(places), -1, 0), np.float32)
