"""The depth sensors other than the Kinect v2."""

from contextlib import closing
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from cave_gestures import Pipeline, Room
from cave_gestures.errors import SensorUnavailable
from cave_gestures.geometry import Pose
from cave_gestures.sources import open_source
from tests.conftest import unavailable
from tests.stand_ins import fakenect
from tests.stand_ins.trackers import Repeating

ROOM = Room.load("desktop")


def frames(name):
    return open_source(name, ROOM).frames()


def test_a_realsense_gives_millimetres_in_the_mode_nearest_to_ours(realsense, patient, keep):
    camera = realsense()
    keep(Repeating(camera.push))
    frame = next(keep(frames("realsense:817612070000")))
    assert [profile.fps() for profile in camera.sensor.get_active_streams()] == [30]
    assert (frame.camera.fx, frame.camera.cx, frame.camera.cy, frame.camera.mirrored) == (384, 323, 238, False)
    assert (frame.depth == camera.millimetres).all()


def test_a_realsenses_lens_is_straightened(realsense, patient, keep):
    camera = realsense(coefficients=(-0.1, 0, 0, 0, 0))
    camera.millimetres = 1000 + np.indices((480, 640))[1]
    keep(Repeating(camera.push))
    depth = next(keep(frames("realsense"))).depth
    assert depth[238, 323 + 288] == 1000 + 323 + round(288 * (1 - 0.1 * (288 / 384) ** 2))


@pytest.mark.parametrize(("name", "why"), [("realsense:7", "817612070000"), ("realsense", "stopped")])
def test_an_unusable_realsense_is_reported_and_closed(realsense, hurry, name, why):
    camera = realsense()
    hurry()
    with pytest.raises(SensorUnavailable, match=why):
        next(frames(name))
    assert not camera.sensor.get_active_streams()


def test_a_realsense_that_is_in_use_or_absent_may_come_back(realsense):
    camera = realsense()
    camera.sensor.open(camera.sensor.profiles[0])
    with pytest.raises(SensorUnavailable, match=r"cannot be used.*already"):
        next(frames("realsense"))
    camera.query_devices = list
    with pytest.raises(SensorUnavailable, match="no RealSense"):
        next(frames("realsense"))


def test_the_first_kinect_through_libfreenects_own_player(tmp_path):
    if not (find_spec("freenect") and (player := next(Path("/usr/lib").glob("*/fakenect/libfreenect.so.0*"), None))):
        unavailable("libfreenect's fakenect, or its binding, is not installed")
    depth = np.tile(np.linspace(600, 4000, 640), (480, 1))
    depth[:10] = 0
    fakenect.write(tmp_path, [depth] * 3)
    assert fakenect.play(player, tmp_path, 3)[-1] == pytest.approx(depth, rel=0.01)


def test_an_orbbec_gives_millimetres_unmirrored_in_the_mode_nearest_to_ours(orbbec, patient):
    with closing(frames("orbbec:CL8K14100")) as stream:
        frame = next(stream)
    assert frame.depth.shape == (576, 640) and (frame.depth == 1500).all() and frame.camera.fx == 504
    assert orbbec.mirrored is False and not frame.camera.mirrored and not orbbec.running
    assert "<EnumerateNetDevice>false" in Path(orbbec.configuration).read_text()  # or it broadcasts to find cameras


@pytest.mark.parametrize(
    ("state", "name", "why"),
    [
        ("ok", "orbbec:7", "CL8K14100"),
        ("absent", "orbbec", "no Orbbec"),
        ("quiet", "orbbec", "stopped"),
        ("busy", "orbbec", "uvc_open"),
    ],
)
def test_an_unusable_orbbec_is_reported_and_closed(orbbec, state, name, why):
    orbbec.state = state
    with pytest.raises(SensorUnavailable, match=why):
        next(frames(name))
    assert not orbbec.running


def test_the_sdks_skeletons_are_placed_in_the_room_and_its_fists_grab(kinect_sdk, starter):
    """The sensor faces the user, so its X, which runs to its own left, runs to the user's right."""
    room = Room(ROOM.screens, ROOM.windows, Pose((0, 2, 1), (180, 0, 0)))
    seen = {3: (0, 0.65, 2), 4: (-0.2, 0.4, 2), 8: (0.2, 0.4, 2), 9: (0.3, 0.2, 1.9), 11: (0.3, 0.5, 1.6)}
    kinect_sdk.show(72057594037928000, seen, right="open", times=40)
    kinect_sdk.show(72057594037928000, seen, right="closed", times=20)
    kinect_sdk.show(72057594037928111, seen, right="unknown", times=1)
    stream = open_source("kinect-sdk", room).frames()
    *same, other = got = list(islice(stream, 61))
    [person] = same[-1].people
    assert person.joints["right_hand"] == pytest.approx((0.3, 0.4, 1.5)) and "left_hand" not in person.joints
    assert (person.id, person.grips, other.people[0].id, other.people[0].grips) == (1, {"right_hand": 1}, 2, {})
    pipeline = Pipeline(starter, room)
    events = [each for n, frame in enumerate(got[:60]) for each in pipeline.push(replace(frame, time=n / 30))]
    assert [each.engine_names[0] for each in events if each.name == "grab"] == ["hold-grab"]
    with pytest.raises(SensorUnavailable, match="no frames"):
        next(stream)
    assert kinect_sdk.closed
