import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

from cave_gestures import Room
from cave_gestures.errors import SensorUnavailable
from cave_gestures.sources import open_source
from tests.conftest import PATIENCE
from tests.stand_ins.trackers import Repeating

ROOM = Room.load("desktop")


def frames(name):
    return open_source(name, ROOM).frames()


@pytest.mark.parametrize(
    ("state", "name", "why"),
    [("absent", "kinect2", "no Kinect"), ("ok", "kinect2:7", "012345678912"), ("quiet", "kinect2", "stopped")],
)
def test_an_unusable_kinect_is_reported_and_closed(kinect, hurry, state, name, why):
    import pylibfreenect2

    hurry()
    kinect.write_text(state)
    with pytest.raises(SensorUnavailable, match=why):
        next(frames(name))
    assert not pylibfreenect2.open_devices


def test_an_unplugged_kinect_is_noticed_though_the_drivers_own_wait_never_ends(kinect, hurry):
    import pylibfreenect2

    hurry()
    source = open_source("kinect2", ROOM)
    stream = source.frames()
    next(stream)
    kinect.write_text("absent")
    with pytest.raises(SensorUnavailable, match="stopped"):
        next(stream)

    listener = pylibfreenect2.SyncMultiFrameListener(pylibfreenect2.FrameType.Depth)
    listener.streaming = True
    waiting = threading.Thread(target=listener.waitForNewFrame, kwargs={"milliseconds": 1}, daemon=True)
    waiting.start()
    waiting.join(0.1)
    assert waiting.is_alive()
    kinect.write_text("ok")
    waiting.join(PATIENCE)
    assert next(source.frames()).depth.any()


def test_the_stand_in_segfaults_when_a_missing_kinect_is_started(kinect):
    kinect.write_text("absent")
    script = """
import pylibfreenect2 as driver
device = driver.Freenect2().openDevice(driver.SERIAL, driver.CpuPacketPipeline())
assert device
device.startStreams(rgb=False, depth=True)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=PATIENCE).returncode == -signal.SIGSEGV


def test_the_kinects_bad_readings_become_zero(kinect):
    depth = next(frames("kinect2")).depth
    assert not depth[32:36, 66:94].any() and depth[32:36, 110:140].any()


@pytest.mark.parametrize("axis", [0, 1])
def test_the_kinects_lens_is_straightened(kinect, monkeypatch, axis):
    import pylibfreenect2

    ramp = 1000 + np.indices((424, 512))[axis]  # a millimetre a pixel
    bent = pylibfreenect2.through_lens(ramp)
    monkeypatch.setattr(pylibfreenect2, "picture", lambda: bent)
    depth = next(frames("kinect2")).depth
    assert abs(bent - ramp).max() > 5
    assert abs(depth - ramp)[depth > 0].max() <= 1 and (depth > 0).mean() > 0.98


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
