import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from cave_gestures import GestureLibrary
from cave_gestures.cli.doctor import doctor
from cave_gestures.diagnosis.examination import Examination
from cave_gestures.diagnosis.graphics import Desktop, check_graphics, judge_displays, judge_stereo
from cave_gestures.diagnosis.probe import probe
from cave_gestures.diagnosis.recognition import check_library, judge_cost
from cave_gestures.diagnosis.sensing import check_frames, judge_rate
from cave_gestures.diagnosis.usb import check_usb
from cave_gestures.room import Viewport, Window
from cave_gestures.sources.registry import BUILT_IN
from tests.conftest import PATIENCE
from tests.stand_ins.trackers import Repeating, free_port, osc, send
from tests.synthetic import performance, recording

EXAMINATION = Examination("desktop", "simulator", "starter", None, True, 0, PATIENCE)
CARD = Desktop((3840, 1080), "Quadro RTX 6000", quad_buffer=False)


def verdicts(findings):
    findings = list(findings)
    assert all(finding.remedy for finding in findings if finding.verdict in ("warning", "failed"))
    return [finding.verdict for finding in findings]


def run(*arguments):
    app = typer.Typer()
    app.command()(doctor)
    done = CliRunner().invoke(app, ["--seconds", "0", "--patience", str(PATIENCE), *arguments], catch_exceptions=False)
    return done.exit_code, " ".join(done.output.split())


@pytest.fixture
def no_drivers(monkeypatch):
    monkeypatch.setattr("cave_gestures.sources.drivers.find_spec", lambda _: None)


def test_a_sound_setup_passes_though_it_lacks_drivers_that_it_does_not_use(no_drivers, tmp_path):
    recording(performance("wave")).save(file := tmp_path / "left+right.cgr")
    code, output = run("--offscreen", "--source", str(file))
    assert code == 0 and "failures: 0" in output
    assert "kinect2 is missing" in output and "gives head, left_shoulder" in output and "swipe-left" in output


def test_every_failure_is_listed_with_a_remedy(no_drivers, monkeypatch, tmp_path):
    monkeypatch.delenv("DISPLAY", raising=False)
    code, output = run("--source", "kinect2+osc:0", "--library", str(tmp_path / "none"))
    assert code == 1 and "failures: 4" in output and output.count("remedy:") >= 4
    for cause in ("needs pylibfreenect2", "port 0", "no display", "no gesture library"):
        assert cause in output


@pytest.mark.parametrize(("change", "why"), [({"room": "attic"}, "three-wall"), ({"node": "left"}, "nodes")])
def test_a_bad_room_is_a_finding(change, why):
    finding = next(replace(EXAMINATION, **change).findings())
    assert verdicts([finding]) == ["failed"] and why in finding.detail


@pytest.mark.parametrize(
    ("state", "patience", "why"), [("crash", PATIENCE, "crashed (Segmentation fault)"), ("hang", 3, "hung")]
)
def test_a_driver_that_crashes_or_hangs_is_survived(kinect, state, patience, why):
    kinect.write_text(state)
    *_, last = replace(EXAMINATION, patience=patience).source_findings("unruly:Unruly", "desktop")
    assert verdicts([last]) == ["failed"] and why in last.detail


def test_a_kinect_that_works_or_is_absent(kinect):
    driver, images, pipeline, rate = check_frames("kinect2", "desktop", 0)
    assert verdicts([driver, images]) == ["ok", "ok"] and "512 x 424" in images.detail and rate.check == "frame rate"
    assert "cpu is in use" in pipeline.detail
    for state in ("absent", "denied"):
        kinect.write_text(state)
        assert verdicts(check_frames("kinect2", "desktop", 0)) == ["ok", "failed"]


def test_a_slow_kinect_is_blamed_on_the_missing_display(kinect, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("STAND_IN_PIPELINES", "gl cpu=slow")
    *_, unused, _, rate = check_frames("kinect2", "desktop", 0.5)
    assert "gl is not used: there is no display" in unused.detail and "DISPLAY" in unused.remedy
    assert rate.verdict != "ok" and "cpu pipeline is too slow for 30 Hz" in rate.detail


def test_a_covered_sensor_is_noticed(kinect):
    kinect.write_text("covered")
    assert "uncover" in list(check_frames("kinect2", "desktop", 0))[1].remedy


def test_an_empty_stream_and_malformed_datagrams_are_shown(monkeypatch):
    monkeypatch.setattr("cave_gestures.sources.network.QUIET_SECONDS", PATIENCE)
    port = free_port()
    sender = Repeating(lambda: send(port, osc("/cave/alive"), osc("/cave/nose", 0, 0, 1)))
    content, _, dropped = check_frames(f"osc:{port}", "desktop", 0)
    sender.close()
    assert verdicts([content, dropped]) == ["warning", "warning"]
    assert "no joint" in content.detail and "malformed" in dropped.detail and "/cave/nose" in dropped.detail


def test_frame_rates_are_judged():
    cases = [("kinect2", 30), ("kinect2", 15), ("kinect2", 5), ("vrpn", 5), ("replay", 5)]
    judged = [judge_rate(BUILT_IN[kind], list(np.arange(20) / rate)) for kind, rate in cases]
    assert verdicts(judged) == ["ok", "warning", "failed", "failed", "warning"]
    assert "15 frames a second" in judged[1].detail
    assert verdicts(map(judge_cost, (0.005, 0.04))) == ["ok", "warning"]


@pytest.mark.parametrize(
    ("kind", "speed", "forbidden", "expected", "why"),
    [
        ("kinect2", "5000", "", "ok", "2-1"),
        ("kinect2", "5000", "007", "failed", "90-kinect2.rules"),
        ("kinect2", "480", "", "failed", "USB 3"),
        ("realsense", "480", "", "warning", "USB 3"),
        ("realsense", "10000", "video4", "failed", "dev/video4"),
    ],
)
def test_usb_permissions_and_speed(tmp_path, monkeypatch, kind, speed, forbidden, expected, why):
    assert verdicts(check_usb(kind, tmp_path)) == ["note"]
    device = tmp_path / "sys/bus/usb/devices/2-1"
    (device / "2-1:1.0/video4linux/video4").mkdir(parents=True)
    assert verdicts(check_usb(kind, tmp_path)) == ["warning"]
    identity = {"idVendor": "045e", "idProduct": "02c4"} if kind == "kinect2" else {"product": "RealSense(TM) 435"}
    for name, value in (identity | {"speed": speed, "busnum": "2", "devnum": "7"}).items():
        (device / name).write_text(f"{value}\n")
    nodes = {tmp_path / "dev/bus/usb/002/007", tmp_path / "dev/video4"}
    monkeypatch.setattr(
        os, "access", lambda path, _: path in nodes and path.name != forbidden
    )  # root may open anything
    [finding] = check_usb(kind, tmp_path)
    assert verdicts([finding]) == [expected] and why in finding.detail + finding.remedy


def window(size=(1920, 1080), **settings):
    return Window(size, (Viewport("front"),), **settings)


def test_windows_must_fit_on_the_desktop():
    windows = [window(origin=(1920, 0)), window(origin=(3840, 0)), window((4000, 1000))]
    assert verdicts(judge_displays(CARD, windows)) == ["ok", "failed", "warning"]


def test_only_quad_buffer_stereo_needs_the_driver():
    assert judge_stereo(CARD, [window(stereo="side-by-side")]).verdict == "ok"
    assert verdicts([judge_stereo(CARD, [window(), window(stereo="quad-buffer")])]) == ["failed"]
    assert judge_stereo(CARD._replace(quad_buffer=True), [window(stereo="quad-buffer")]).verdict == "ok"


def test_a_real_window_tells_of_the_desktop_and_its_stereo(virtual_screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", virtual_screen)
    (desktop, *_, stereo), trouble = probe(check_graphics, ["desktop", None], PATIENCE)
    assert trouble is None and "1920 x 1080" in desktop.detail and "software" in desktop.detail
    assert "quad-buffer is not offered" in stereo.detail


def test_a_damaged_take_is_named(tmp_path):
    shutil.copytree(GestureLibrary.starter().path, folder := tmp_path / "library")
    (take := GestureLibrary(folder).files("wave")[0]).write_bytes(b"damaged")
    trained, damaged, _ = check_library(str(folder))
    assert verdicts([trained, damaged]) == ["ok", "warning"] and str(take) in damaged.detail
