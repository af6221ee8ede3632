"""A RealSense made of librealsense's own software device. Only the list of connected devices is made up."""

import numpy as np
import pyrealsense2 as rs

from cave_gestures import Room
from cave_gestures.frames import Camera
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.optics import DepthCamera, box

SERIAL, UNITS = "817612070000", 0.00025
MODES = [(1280, 720, 30), (848, 480, 6), (640, 480, 30), (640, 480, 60), (424, 240, 30)]


class SoftwareRealSense:
    """`push` hands the driver an image of the synthetic person, if it is streaming."""

    def __init__(self, coefficients=(0, 0, 0, 0, 0)):
        self.device = rs.software_device()
        self.device.register_info(rs.camera_info.serial_number, SERIAL)
        self.sensor = self.device.add_sensor("Stereo Module")
        self.sensor.add_read_only_option(rs.option.depth_units, UNITS)
        for uid, (width, height, fps) in enumerate(MODES):
            lens, stream = rs.intrinsics(), rs.video_stream()
            lens.width, lens.height, lens.ppx, lens.ppy = width, height, width / 2 + 3, height / 2 - 2
            lens.fx = lens.fy = 0.8 * height
            lens.model, lens.coeffs = rs.distortion.brown_conrady, list(coefficients)
            stream.type, stream.fmt, stream.bpp, stream.uid = rs.stream.depth, rs.format.z16, 2, uid
            stream.width, stream.height, stream.fps, stream.intrinsics = width, height, fps, lens
            self.sensor.add_video_stream(stream)
        self.millimetres = None

    def query_devices(self):
        """In place of a context's, because `add_to` leaves a software device out of that list."""
        return [self.device]

    def push(self):
        for profile in (each.as_video_stream_profile() for each in self.sensor.get_active_streams()):
            if self.millimetres is None:
                self.millimetres = _photograph(profile.get_intrinsics())
            image = rs.software_video_frame()
            image.pixels = np.rint(self.millimetres / (1000 * UNITS)).astype(np.uint16)
            image.bpp, image.stride, image.profile, image.depth_units = 2, 2 * profile.width(), profile, UNITS
            self.sensor.on_video_frame(image)


def _photograph(lens):
    camera = Camera(lens.fx, lens.fy, lens.ppx, lens.ppy, mirrored=False)
    walls = box(np.array([-3.0, -3, 0]), np.array([3.0, 4, 3]))
    optics = DepthCamera(Room.load("desktop").sensor, walls, camera, (lens.height, lens.width))
    return optics.capture(figure(Build(), Stance(place=(0, -0.4))).capsules, np.random.default_rng(0))
