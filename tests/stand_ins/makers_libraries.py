"""Stand in for pyorbbecsdk2 2.1 and kinect-next 3.0, as far as our sources use them."""

from types import SimpleNamespace as Namespace

import numpy as np


def _getters(**values):
    return Namespace(**{f"get_{name}": lambda value=value: value for name, value in values.items()})


class Orbbec:
    """The module, its context, its one device and its pipeline. `state` is ok, absent, quiet or busy."""

    class OBError(Exception):
        pass

    OBSensorType, OBFormat = Namespace(DEPTH_SENSOR=3), Namespace(Y16=8)
    OBPropertyID, OBPermissionType = Namespace(OB_PROP_DEPTH_MIRROR_BOOL=14), Namespace(PERMISSION_WRITE=2)

    def __init__(self):
        self.state, self.mirrored, self.running = "ok", True, False

    def Context(self, configuration):
        self.configuration = configuration
        return self

    def query_devices(self):
        return Namespace(
            get_count=lambda: int(self.state != "absent"),
            get_device_serial_number_by_index=lambda _: "CL8K14100",
            get_device_by_serial_number=lambda _: self,
        )

    def is_property_supported(self, name, permission):
        return (name, permission) == (14, 2)

    def set_bool_property(self, _, value):
        self.mirrored = value

    def Pipeline(self, _):
        return self

    def Config(self):
        return Namespace(enable_stream=lambda profile: setattr(self, "_profile", profile))

    def get_stream_profile_list(self, _):
        bend = Namespace(**dict.fromkeys(["k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2"], 0.0))
        lens = Namespace(fx=504.0, fy=504.0, cx=320.0, cy=288.0)
        modes = [
            _getters(width=width, height=height, fps=fps, format=8, intrinsic=lens, distortion=bend)
            for width, height, fps in ((1024, 1024, 15), (640, 576, 15), (320, 288, 30), (640, 576, 30))
        ]
        return Namespace(
            get_count=lambda: len(modes),
            get_stream_profile_by_index=lambda n: Namespace(as_video_stream_profile=lambda: modes[n]),
        )

    def start(self, _):
        if self.state == "busy":
            raise self.OBError("uvc_open failed")
        assert self._profile.get_fps() == 30
        self.running = True

    def stop(self):
        self.running = False

    def wait_for_frames(self, milliseconds):
        assert self.running and isinstance(milliseconds, int)
        units = np.full(self._profile.get_width() * self._profile.get_height(), 6000, np.uint16)
        image = _getters(data=units.view(np.uint8), depth_scale=0.25)
        return None if self.state == "quiet" else _getters(depth_frame=image)


class KinectNext:
    """The module and its sensor, which gives the bodies that it was shown and then times out."""

    class KinectError(Exception):
        pass

    StreamType = Namespace(BODY=32)

    def __init__(self):
        self._bodies, self.closed = [], False

    def show(self, number, places, right, times):
        joints = [
            Namespace(
                position=Namespace(**dict(zip("xyz", places.get(n, (0, 0, 0)), strict=True))),
                tracking_state=2 * (n in places),
            )
            for n in range(25)
        ]
        left, right = (
            Namespace(state=state, confidence=1) for state in (1, {"unknown": 0, "open": 2, "closed": 3}[right])
        )
        self._bodies += [Namespace(tracking_id=number, joints=joints, hand_left=left, hand_right=right)] * times

    def KinectSensor(self, _):
        return self

    def wait_for_frames(self, milliseconds):
        if not self._bodies:
            raise self.KinectError(f"Timed out waiting for a frame ({milliseconds} ms).")
        return Namespace(tracked_bodies=[self._bodies.pop(0)])

    def close(self):
        self.closed = True
