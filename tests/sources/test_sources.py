import subprocess
import sys
from itertools import islice

import numpy as np
import pytest

from cave_gestures import Pipeline, Recording, Room
from cave_gestures.errors import SourceError
from cave_gestures.recording import Header
from cave_gestures.sources import check_source
from cave_gestures.sources.replay import Replay, place
from cave_gestures.sources.simulator.actor import Actor, Steering
from cave_gestures.sources.simulator.gestures import NAMES
from cave_gestures.sources.simulator.simulator import Simulator
from tests.synthetic import performance, recording

ROOM = Room.load("three-wall")


def test_an_unknown_source_lists_the_choices():
    with pytest.raises(SourceError, match="simulator, kinect2"):
        check_source("kinekt")


@pytest.mark.parametrize(
    ("name", "advice"),
    [("kinect2", "libfreenect2 and pylibfreenect2"), ("realsense:1", "pip install pyrealsense2"), ("vrpn", "Panda3D")],
)
def test_a_missing_driver_says_what_to_install(monkeypatch, name, advice):
    monkeypatch.setattr("cave_gestures.sources.drivers.find_spec", lambda _: None)
    with pytest.raises(SourceError, match=advice):
        check_source(name)


def test_choosing_a_source_and_opening_a_network_one_load_nothing_heavy():
    script = """
import sys
import cave_gestures.osc_out
from cave_gestures import Room
from cave_gestures.sources import open_source
for name in ("osc", "dtrack", "vrpn"):
    open_source(name, Room.load("desktop"))
print(*{"numba", "cv2", "scipy", "sklearn", "pyrealsense2", "panda3d.vrpn"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"


def test_a_flat_out_replay_keeps_its_clock_and_every_frame():
    times, joints = performance("wave")
    played = [frame.time for frame in Replay([recording((times + 100, joints))], real_time=False).frames()]
    assert played[: len(times)] == pytest.approx(times + 100)


def test_only_a_recording_made_elsewhere_is_moved():
    made = recording(performance("wave", place=(1, 1)))
    assert next(iter(place(made, ROOM))).people[0].joints["head"] == pytest.approx(ROOM.eye)
    here = Recording(lambda: made, Header(placed=True))
    assert next(iter(place(here, ROOM))).people[0].joints["head"][0] == pytest.approx(1)


def test_left_alone_the_simulated_person_performs_every_gesture_through_depth(starter):
    pipeline = Pipeline(starter, ROOM)
    frames = islice(Simulator(ROOM, real_time=False).frames(), 610)
    seen = [event.name for frame in frames for event in pipeline.push(frame) if event.kind == "gesture"]
    assert seen[:8] == list(NAMES)


def test_steering_walks_turns_and_moves_the_hand():
    actor = Actor((0, 0), heading=0)
    actor.steer(Steering(walk=(1, 0), right=(0.45, 0.36, 0.45)))
    stance = [actor.advance(1 / 30) for _ in range(15)][-1]
    assert stance.place == pytest.approx((0.4, 0))
    assert np.array(stance.right_hand).min() > 0.3
    actor.steer(Steering(turn=1))
    assert actor.advance(1).heading == pytest.approx(90)
