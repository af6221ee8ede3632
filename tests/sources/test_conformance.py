"""Every built-in source passes the suite that is published for plug-ins."""

from itertools import islice

import numpy as np
import pytest

from cave_gestures import Recording, Room
from cave_gestures.conformance import SourceSuite
from cave_gestures.sources import open_source
from cave_gestures.sources.simulator.simulator import Simulator
from tests.stand_ins import trackers
from tests.stand_ins.vrpn_server import VrpnServer, pose
from tests.synthetic import performance, recording

ROOM = Room.load("desktop")
JOINTS = {
    "head": np.array(ROOM.eye),
    "left_shoulder": np.add(ROOM.eye, (-0.2, 0, -0.25)),
    "right_shoulder": np.add(ROOM.eye, (0.2, 0, -0.25)),
}


class TestBuiltIn(SourceSuite):
    @pytest.fixture(
        params=["simulator", "kinect2", "realsense", "osc", "dtrack", "vrpn", "replay-depth", "replay-joints"]
    )
    def source(self, request, tmp_path, patient, keep):
        name, port = request.param, trackers.free_port()
        if name == "kinect2":
            request.getfixturevalue("kinect")
        elif name == "realsense":
            keep(trackers.Repeating(request.getfixturevalue("realsense")().push))
        elif name == "osc":
            keep(trackers.Repeating(lambda: trackers.send(port, trackers.osc_person(JOINTS))))
            name = f"osc:{port}"
        elif name == "dtrack":
            datagram = trackers.dtrack({number: 1000 * at for number, at in enumerate(JOINTS.values())})
            keep(trackers.Repeating(lambda: trackers.send(port, datagram)))
            name = f"dtrack:{port}:head=0:left_shoulder=1:right_shoulder=2"
        elif name == "vrpn":
            server = keep(VrpnServer(lambda: b"".join(pose("Tracker0", *each) for each in enumerate(JOINTS.values()))))
            name = f"vrpn:{server.port}:head=Tracker0:left_shoulder=Tracker0/1:right_shoulder=Tracker0/2"
        elif name == "replay-depth":
            images = [frame.depth for frame in islice(Simulator(ROOM, real_time=False).frames(), 12)]
            made = Recording.from_depth(
                np.arange(12) / 30, images, intrinsics=(365.5, 365.5, 255.5, 211.5), mirrored=True
            )
            made.save(name := str(tmp_path / "depth.cgr"))
        elif name == "replay-joints":
            recording(performance("wave", place=(7, -9))).save(name := str(tmp_path / "joints.cgr"))
        return open_source(name, ROOM)
