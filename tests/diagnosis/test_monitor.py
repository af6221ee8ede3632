import os
import subprocess
import sys
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from cave_gestures import Pipeline, Room
from cave_gestures.diagnosis.dashboard import SIZE, Dashboard
from cave_gestures.diagnosis.figures import through_camera
from cave_gestures.diagnosis.watch import Reading, Watch, read
from cave_gestures.errors import SourceError
from cave_gestures.events import NearMiss
from cave_gestures.frames import Frame, Person
from cave_gestures.sources import open_source
from cave_gestures.sources.simulator.body import Stance
from cave_gestures.sources.simulator.simulator import Simulator
from cave_gestures.studio import theme
from cave_gestures.studio.theme import Box
from tests.conftest import PATIENCE
from tests.synthetic import performance, recording

ROOM = Room.load("desktop")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)


@pytest.fixture(scope="module")
def reading():
    pipeline, simulator = Pipeline(room=ROOM), Simulator(ROOM)
    for number in range(8):
        pipeline.push(
            frame := simulator.photograph(number / 30, Stance(place=(0.4, -0.4), right_hand=(0.35, 0.4, 0.3)))
        )
    return read(pipeline, frame)


@pytest.fixture
def shown(base):
    """Returns the texts on a dashboard, and its number of images."""
    dashboard = Dashboard(parent := base.render.attach_new_node("monitor"), "osc", ROOM, [f"g{n}" for n in range(40)])

    def show(reading, dropped=None):
        dashboard.show(reading, dropped)
        texts = [path.node().get_wtext() for path in parent.find_all_matches("**/+TextNode")]
        return "\n".join(texts), len(parent.find_all_matches("**/depth"))

    return show


def test_joints_are_drawn_on_the_persons_own_pixels(reading):
    depth = reading.frame.depth
    project = through_camera(reading.frame.camera, reading.pose, depth.shape, Box(0, 0, *depth.shape[::-1]))
    for name in ("head", "right_hand"):
        spot, place = project(reading.operator.joints[name]), reading.operator.joints[name]
        distance = np.subtract(place, reading.pose.position) @ reading.pose.axes[:, 1]
        around = depth[int(-spot.imag) - 5 : int(-spot.imag) + 5, int(spot.real) - 5 : int(spot.real) + 5]
        assert abs(around / 1000 - distance).min() < 0.15
    assert project(np.add(reading.pose.position, (0, 1, 0))) is None


def test_depth_and_the_raised_hand_are_shown(reading, shown):
    assert reading.crops["right_hand"].any()
    text, images = shown(reading)
    assert images == 1 + sum(crop is not None for crop in reading.crops.values())
    assert "512 x 424" in text and f"{reading.operator.id} operator" in text and "malformed" not in text


def test_people_scores_and_dropped_datagrams_are_shown(shown):
    people = tuple(Person(n, {"head": (n / 5, 0, 1.7)}, (30, 0, 0)) for n in range(6))
    miss = NearMiss("g2", "too small", 0.4, "left", 0, 1)
    frame = Frame(0, people=people, button=True)
    text, images = shown(Reading(frame, people=people, operator=people[2], scores={"g39": 0.73}, near_miss=miss), 17)
    assert images == 0
    for part in ("2 operator", "5 bystander", "hpr 30", "g39", "0.73", "g2: too small", "17 malformed", "button down"):
        assert part in text
    assert "unplugged" in shown(Reading(problem="it is unplugged"))[0]


def test_it_waits_for_a_sensor_and_reports_an_unplugged_one(kinect, monkeypatch):
    monkeypatch.setattr("cave_gestures.diagnosis.watch.RETRY_SECONDS", 0.05)
    monkeypatch.setattr("cave_gestures.diagnosis.watch.CLOSING_SECONDS", PATIENCE)
    monkeypatch.setattr("cave_gestures.sources.drivers.QUIET_SECONDS", 0.1)
    kinect.write_text("absent")
    with closing(Watch(open_source("kinect2", ROOM), Pipeline(room=ROOM))) as watch:
        wait_for(lambda: watch.reading)
        assert "no Kinect" in watch.reading.problem
        kinect.write_text("ok")
        wait_for(lambda: watch.reading.operator)
        kinect.write_text("absent")
        wait_for(lambda: watch.reading.problem)
    assert watch.finished and watch.error is None and watch.frame_count > 0


def test_a_source_that_cannot_work_ends_it():
    class Broken:
        def frames(self):
            raise SourceError("beyond repair")

    watch = Watch(Broken(), Pipeline())
    wait_for(lambda: watch.finished)
    assert str(watch.error) == "beyond repair"


def test_the_command_follows_a_recording_to_its_end_and_saves_a_picture(tmp_path):
    times, joints = performance("swipe-left")
    recording((times[:20], {name: path[:20] for name, path in joints.items()})).save(tmp_path / "still.cgr")
    script = "import typer; from cave_gestures.cli.monitor import monitor; typer.run(monitor)"
    command = [sys.executable, "-c", script, "--source", "still.cgr", "--offscreen", "--screenshot", "monitor.png"]
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0 and "cave-operator-entered" in done.stdout, done.stderr
    picture = cv2.imread(str(tmp_path / "monitor.png"))[..., ::-1]
    gold = (abs(picture - 255 * np.array(theme.GOLD[:3])).max(axis=2) < 4)[100:500, :600]
    assert picture.shape[1::-1] == SIZE and gold.sum() > 500  # the operator's skeleton
