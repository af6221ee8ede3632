"""What every source must do."""

import time
from contextlib import closing
from itertools import islice

import numpy as np
import pytest

from cave_gestures import Pipeline, Recording, Room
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


@pytest.fixture(params=["simulator", "kinect2", "realsense", "osc", "dtrack", "vrpn", "replay-depth", "replay-joints"])
def source(request, tmp_path, patient, keep):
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
        made = Recording.from_depth(np.arange(12) / 30, images, intrinsics=(365.5, 365.5, 255.5, 211.5), mirrored=True)
        made.save(name := str(tmp_path / "depth.cgr"))
    elif name == "replay-joints":
        recording(performance("wave", place=(7, -9))).save(name := str(tmp_path / "joints.cgr"))
    return open_source(name, ROOM)


def first_frames(source, count=8):
    with closing(source.frames()) as frames:
        return list(islice(frames, count))


def test_frames_are_stamped_in_order_on_the_monotonic_clock(source):
    before = time.monotonic()
    times = [frame.time for frame in first_frames(source)]
    assert len(times) == 8
    assert before <= times[0] and times[-1] <= time.monotonic()
    assert (np.diff(times) > 0).all()


def test_a_frame_has_people_or_a_depth_image_of_its_own(source):
    frames = first_frames(source)
    for frame in frames:
        if frame.people is None:
            assert frame.depth.dtype == np.uint16 and frame.depth.shape in ((424, 512), (480, 640))
            assert 1000 < np.median(frame.depth) < 6000
            assert frame.camera.fx > 0
            assert not np.shares_memory(frame.depth, frames[0].depth) or frame is frames[0]
        else:
            assert frame.people[0].joints


def test_the_person_stands_in_the_room_with_their_right_on_the_right(source):
    pipeline = Pipeline(room=ROOM)
    for frame in first_frames(source):
        pipeline.push(frame)
    joints = pipeline.operator.joints
    assert joints["head"] == pytest.approx(ROOM.eye, abs=0.15)
    assert joints["right_shoulder"][0] - joints["left_shoulder"][0] > 0.25


def test_it_can_be_opened_again(source):
    assert first_frames(source, 2)[-1].time < first_frames(source, 2)[0].time
