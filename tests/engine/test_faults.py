"""Sensors that fail, second sources, and several people, with real workers."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue

import numpy as np
import pytest
from msgspec.structs import replace
from pythonosc.osc_message import OscMessage

from cave_gestures import CaveError, Controls, Frame, GestureEvent, Person, Pipeline, Room
from cave_gestures.engine.delivery.filters import EventGate
from cave_gestures.events import status
from cave_gestures.geometry import rotation
from cave_gestures.room.rules import OperatorRules
from cave_gestures.sources.simulator.actor import Steering
from cave_gestures.worker import messages as m
from cave_gestures.worker.worker import Worker
from tests.conftest import PATIENCE, alive
from tests.stand_ins.trackers import Repeating, dtrack, free_port, send
from tests.synthetic import performance, recording


def test_a_driver_that_crashes_or_goes_quiet_is_reopened_while_the_head_tracker_goes_on(base, kinect, start, until):
    port, state = free_port(), {"bodies": {0: (100, 200, 1500)}, "flystick": (0, 0, 1000), "buttons": 0}
    tracker = Repeating(lambda: send(port, dtrack(**state, turn=rotation(30))))
    cave, heard = start(source=f"kinect2+dtrack:{port}")
    base.accept("cave-head-tracker-lost", lambda event: heard.append(event.name))
    until(lambda: cave.operator and "right_hand" in cave.operator.joints and cave.operator.head_hpr)
    assert cave.operator.joints["head"] == pytest.approx((0.1, 0.2, 1.5)) and cave.head.get_h() == pytest.approx(30)

    for fault, height in (("crash", 1.2), ("quiet", 1.8)):
        heard.clear()
        kinect.write_text(fault)
        until(lambda: "sensor-lost" in heard)
        state["bodies"] = {0: (100, 200, 1000 * height)}
        until(lambda height=height: abs(cave.head.get_z() - height) < 0.01)
        assert "right_hand" not in cave.operator.joints
        kinect.write_text("ok")
        until(lambda: "sensor-found" in heard and "right_hand" in cave.operator.joints)

    state["buttons"] = 1
    until(lambda: "select" in heard)
    tracker.close()
    until(lambda: "head-tracker-lost" in heard and "deselect" in heard)
    until(lambda: cave.operator and cave.head.get_z() < 1.75)  # the depth sensor's head takes over


def test_only_a_tracker_can_give_the_head(start):
    with pytest.raises(CaveError, match="after the \\+"):
        start(source="osc+simulator")


def test_a_grab_reaches_the_scene_and_osc_and_is_released_when_the_worker_dies(base, start, until):
    cave, heard = start()
    for name in ("hold-grab", "release-grab"):
        base.accept(name, lambda event: heard.append(event.kind))
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as lights:
        lights.bind(("127.0.0.1", 0))
        lights.settimeout(PATIENCE)
        cave.gestures.send(m.Steer(Steering(shape="open")))
        until(lambda: cave.operator and cave.operator.crops and cave.right_hand.get_z() > 1.38)
        cave.gestures.send_osc(str(lights.getsockname()[1]))
        opened = cave.snapshot.time
        until(lambda: cave.snapshot.time > opened + 1)
        cave.gestures.send(m.Steer(Steering(shape="fist")))
        until(lambda: "hold" in heard)
        assert cave.snapshot.selecting
        assert [OscMessage(lights.recv(999)).address for _ in range(2)] == ["/cave/select", "/cave/hold/grab"]
    os.kill(cave.gestures.worker_pid, signal.SIGKILL)
    until(lambda: "operator-left" in heard)
    assert heard[1:] == ["select", "hold", "deselect", "release", "sensor-lost", "operator-left"]


def test_nothing_that_began_before_the_sensor_was_lost_is_sent_after():
    gate = EventGate()

    def passed(event):
        return [each.kind for each in gate.let_through(event, Controls())]

    assert passed(GestureEvent("progress", "wave", start=1)) + passed(GestureEvent("hold", "ok", start=1)) == [
        "progress",
        "hold",
    ]
    assert passed(status("sensor-lost", 2)) == ["cancel", "release", "status"]
    assert passed(GestureEvent("gesture", "wave", start=1)) + passed(GestureEvent("release", "ok", start=1)) == []
    assert passed(GestureEvent("gesture", "wave", start=3)) == ["gesture"]


@pytest.mark.parametrize("jump", [-1000.0, -0.2, 1000.0])
def test_a_gesture_is_not_joined_across_a_jump_of_the_clock_and_the_next_one_works(starter, jump):
    pipeline, frames = Pipeline(starter), list(recording(performance("triangle")))
    later = [replace(frame, time=frame.time + jump) for frame in frames[45:]]
    again = [replace(frame, time=frame.time + jump + 4) for frame in frames]
    sent = [
        [e.name for frame in part for e in pipeline.push(frame) if e.kind == "gesture"]
        for part in (frames[:45], later, again)
    ]
    assert "triangle" not in sent[0] + sent[1] and sent[2] == ["triangle"]


@pytest.mark.parametrize(
    ("everyone", "expected"), [(False, {(1, "triangle")}), (True, {(1, "triangle"), (2, "circle-cw")})]
)
def test_a_bystanders_gestures_count_only_when_everyones_do(starter, everyone, expected):
    pipeline = Pipeline(starter, replace(Room.load("desktop"), operator=OperatorRules(everyone=everyone)))
    near, far = recording(performance("triangle")), recording(performance("circle-cw", place=(1.2, -1)))
    frames = (
        Frame(a.time, people=(a.people[0], Person(2, b.people[0].joints))) for a, b in zip(near, far, strict=False)
    )
    assert {(e.person, e.name) for frame in frames for e in pipeline.push(frame) if e.kind == "gesture"} == expected
    assert pipeline.operator.id == 1


def test_the_head_moves_while_recognition_is_stalled(monkeypatch):
    class Enough(Exception):
        pass

    heads, stalled = [], threading.Event()

    def report(message):
        if isinstance(message, m.TrackingUpdate) and message.people and stalled.is_set():
            heads.append(message.people[0].joints["head"])
            if np.ptp(heads, axis=0).max() > 0.1:
                raise Enough
        assert time.monotonic() < deadline

    deadline = time.monotonic() + PATIENCE
    worker = Worker(m.WorkerSettings(Room.load("desktop"), "simulator", "starter"), "starter", report)
    monkeypatch.setattr(worker._pipeline, "recognise", lambda _: (stalled.set(), threading.Event().wait()))
    with pytest.raises(Enough):
        worker.run(SimpleQueue())


SCENE = """
import cave_gestures, sys
from direct.showbase.ShowBase import ShowBase
base = ShowBase(windowType="none")
cave = cave_gestures.init(source=sys.argv[1])
base.accept("cave-operator-entered", lambda _: print("ready", flush=True))
base.accept("cave-sensor-lost", lambda _: sys.argv[2] == "quit" and sys.exit())
base.run()
"""


@pytest.mark.parametrize("ending", ["quit", "SIGINT", "SIGKILL"])
def test_no_process_is_left_behind_even_by_a_driver_that_hangs(kinect, tmp_path, ending):
    (tmp_path / "scene.py").write_text(SCENE)
    command = [sys.executable, tmp_path / "scene.py", f"kinect2+osc:{free_port()}", ending]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True) as scene:
        assert scene.stdout.readline() == b"ready\n"
        workers = subprocess.check_output(["pgrep", "-P", str(scene.pid)], text=True).split()
        drivers = subprocess.check_output(["pgrep", "-P", ",".join(workers)], text=True).split()
        kinect.write_text("hang")
        time.sleep(0.3)
        if ending == "SIGINT":
            os.killpg(scene.pid, signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                scene.wait(60)
            scene.kill()
            assert scene.wait() != -signal.SIGKILL
        elif ending == "SIGKILL":
            scene.kill()
    deadline = time.monotonic() + PATIENCE
    while any(map(alive, workers + drivers)):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert (len(workers), len(drivers)) == (2, 1)
