"""The Kinect v2, against a stand-in for its driver."""

import signal
import subprocess
import sys

import numpy as np
import pytest

from cave_gestures import Room
from cave_gestures.errors import SensorUnavailable, SourceError
from cave_gestures.sources import open_source
from tests.conftest import PATIENCE

ROOM = Room.load("desktop")

pytestmark = pytest.mark.usefixtures("kinect", "patient")


@pytest.fixture(autouse=True)
def unhurried_opening(monkeypatch):
    for name in ("LOADING", "OPENING", "CLOSING"):
        monkeypatch.setattr(f"cave_gestures.sources.kinect2.source.{name}_SECONDS", PATIENCE)


@pytest.fixture
def depth(keep):
    return lambda: next(keep(open_source("kinect2", ROOM).frames())).depth


@pytest.mark.parametrize(
    ("state", "name", "why"),
    [
        ("absent", "kinect2", "no Kinect"),
        ("ok", "kinect2:7", "012345678912"),
        ("quiet", "kinect2", "cpu: it gives no images"),
        ("denied", "kinect2", "found and cannot be opened.*LIBUSB_ERROR_ACCESS"),
    ],
)
def test_an_unusable_kinect_is_reported_and_closed(kinect, hurry, state, name, why):
    hurry()
    kinect.write_text(state)
    with pytest.raises(SensorUnavailable, match=why):
        next(open_source(name, ROOM).frames())
    assert not kinect.with_suffix(".open").exists()


def test_an_absent_kinect_is_looked_for_quietly_and_found_when_it_comes(kinect, keep, capfd, caplog):
    kinect.write_text("absent")
    source = open_source("kinect2", ROOM)
    for _ in range(5):
        with pytest.raises(SensorUnavailable, match="no Kinect"):
            next(source.frames())
    kinect.write_text("ok")
    assert next(keep(source.frames())).depth.any() and kinect.with_suffix(".open").exists()
    assert capfd.readouterr() == ("", "") and not caplog.records


@pytest.mark.parametrize(
    ("fault", "why"), [("absent", "stopped sending"), ("hang", "stopped sending"), ("crash", "cpu")]
)
def test_a_kinect_that_fails_while_it_runs_is_reported_and_can_be_used_again(kinect, monkeypatch, keep, fault, why):
    monkeypatch.setattr("cave_gestures.sources.drivers.QUIET_SECONDS", PATIENCE if fault == "crash" else 0.3)
    source = open_source("kinect2", ROOM)
    next(stream := source.frames())
    kinect.write_text(fault)
    with pytest.raises(SensorUnavailable, match=why):
        list(stream)
    kinect.write_text("ok")
    if fault == "crash":
        with pytest.raises(SensorUnavailable, match="no pipeline"):
            next(source.frames())
    assert next(keep(source.frames())).depth.any()


@pytest.mark.parametrize(
    ("built", "name", "variables", "used", "failures"),
    [
        ("cpu cl gl", "kinect2", {}, "gl", {}),
        ("cpu cl cuda gl", "kinect2", {"DISPLAY": ""}, "cuda", {"gl": "no display"}),
        ("cpu cl gl", "kinect2", {"LIBFREENECT2_PIPELINE": "cl"}, "cl", {}),
        ("cpu cl gl", "kinect2:pipeline=cpu", {"LIBFREENECT2_PIPELINE": "cl"}, "cpu", {}),
        ("cpu cl=drops gl=exits", "kinect2", {}, "cpu", {"gl": "GLFW", "cl": "no images"}),
    ],
)
def test_the_first_pipeline_that_works_is_used(monkeypatch, keep, caplog, built, name, variables, used, failures):
    monkeypatch.setattr("cave_gestures.sources.drivers.FIRST_IMAGE_SECONDS", 3 if "drops" in built else PATIENCE)
    for variable, value in ({"STAND_IN_PIPELINES": built, "DISPLAY": ":0"} | variables).items():
        monkeypatch.setenv(variable, value)
    source = open_source(name, ROOM)
    assert next(keep(source.frames())).depth.any()
    assert source.pipeline == used and source.failures.keys() == failures.keys()
    assert all(why in source.failures[pipeline] and why in caplog.text for pipeline, why in failures.items())


@pytest.mark.parametrize(("pipeline", "why"), [("vulkan", "one of gl, cuda"), ("cuda", "without cuda; it has cpu")])
def test_a_pipeline_that_cannot_be_had_is_refused(pipeline, why):
    with pytest.raises(SourceError, match=why):
        next(open_source(f"kinect2:pipeline={pipeline}", ROOM).frames())


@pytest.mark.parametrize(
    ("module", "why"),
    [
        ("raise ImportError('libfreenect2.so.0.2: no such file')", r"libfreenect2\.so.*LIBFREENECT2_INSTALL_PREFIX"),
        ("raise ImportError('numpy.core.multiarray failed')", "multiarray.*install libfreenect2"),
        ("import ctypes; ctypes.string_at(0)", "does not load: it crashed"),
    ],
)
def test_a_driver_that_does_not_load_says_why(tmp_path, monkeypatch, module, why):
    (tmp_path / "pylibfreenect2.py").write_text(module)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with pytest.raises(SourceError, match=why):
        next(open_source("kinect2", ROOM).frames())


def test_the_stand_in_segfaults_when_a_missing_kinect_is_started(kinect):
    kinect.write_text("absent")
    script = """
import pylibfreenect2 as driver
device = driver.Freenect2().openDevice(driver.SERIAL, driver.CpuPacketPipeline())
assert device
device.startStreams(rgb=False, depth=True)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=PATIENCE).returncode == -signal.SIGSEGV


def test_bad_readings_become_zero(depth):
    image = depth()
    assert not image[32:36, 66:94].any() and image[32:36, 110:140].any()


@pytest.mark.parametrize("axis", [0, 1])
def test_the_lens_is_straightened(kinect, depth, axis):
    import pylibfreenect2

    ramp = 1000 + np.indices((424, 512))[axis]  # a millimetre a pixel
    np.save(kinect.with_suffix(".npy"), bent := pylibfreenect2.through_lens(ramp))
    image = depth()
    assert abs(bent - ramp).max() > 5
    assert abs(image - ramp)[image > 0].max() <= 1 and (image > 0).mean() > 0.98
