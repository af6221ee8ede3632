"""Orbbec's depth cameras on USB, the Femto Bolt among them, through pyorbbecsdk2."""

import time
from collections.abc import Generator
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np

from ..builtin import ASSETS
from ..errors import SensorUnavailable
from ..frames import Camera, Frame, millimetres
from . import drivers
from .lens import brown_conrady, straighten

BEST_RATE, BEST_PIXELS = 30, 640 * 576  # a Femto's narrow mode, which reaches furthest


class Orbbec:
    def __init__(self, serial: str | None = None) -> None:
        self._serial = serial

    def frames(self) -> Generator[Frame]:
        driver = drivers.load("orbbec")
        try:
            yield from self._stream(driver)
        except (driver.OBError, RuntimeError) as error:
            raise SensorUnavailable(f"the Orbbec cannot be used: {error}") from error
        raise SensorUnavailable("the Orbbec has stopped sending images")

    def _stream(self, driver: Any) -> Generator[Frame]:
        context = driver.Context(str(ASSETS / "orbbec.xml"))
        found = context.query_devices()
        serials = [found.get_device_serial_number_by_index(n) for n in range(found.get_count())]
        device = found.get_device_by_serial_number(drivers.choose("orbbec", serials, self._serial))
        pipeline, config = driver.Pipeline(device), driver.Config()
        profile = _best_profile(driver, pipeline.get_stream_profile_list(driver.OBSensorType.DEPTH_SENSOR))
        config.enable_stream(profile)
        mirror = driver.OBPropertyID.OB_PROP_DEPTH_MIRROR_BOOL
        if device.is_property_supported(mirror, driver.OBPermissionType.PERMISSION_WRITE):
            device.set_bool_property(mirror, False)  # the lens is described as it is without a mirror
        lens, bend, shape = (
            profile.get_intrinsic(),
            profile.get_distortion(),
            (profile.get_height(), profile.get_width()),
        )
        camera = Camera(lens.fx, lens.fy, lens.cx, lens.cy, mirrored=False)
        places = brown_conrady(camera, shape, (bend.k1, bend.k2, bend.p1, bend.p2, bend.k3, bend.k4, bend.k5, bend.k6))
        with ExitStack() as cleanup:
            pipeline.start(config)
            cleanup.callback(_stop, driver, pipeline)
            for seconds in drivers.patience():
                if (frames := pipeline.wait_for_frames(round(1000 * seconds))) is None:
                    return
                if (image := frames.get_depth_frame()) is not None:
                    arrived, units = time.monotonic(), np.frombuffer(image.get_data(), np.uint16).reshape(shape)
                    yield Frame(
                        arrived, straighten(millimetres(units * np.float32(image.get_depth_scale())), places), camera
                    )


def _stop(driver: Any, pipeline: Any) -> None:
    with suppress(driver.OBError):  # it has been unplugged
        pipeline.stop()


def _best_profile(driver: Any, offered: Any) -> Any:
    """Whatever the format on the wire, the SDK unpacks it to 16 bits."""
    profiles = [offered.get_stream_profile_by_index(n).as_video_stream_profile() for n in range(offered.get_count())]
    if not profiles:
        raise SensorUnavailable("the Orbbec offers no depth stream")
    return min(
        profiles,
        key=lambda each: (
            abs(each.get_fps() - BEST_RATE),
            abs(each.get_width() * each.get_height() - BEST_PIXELS),
            each.get_format() != driver.OBFormat.Y16,
        ),
    )
