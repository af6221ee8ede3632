"""The plugin in a real ShowBase, with a real worker."""

import subprocess
import sys
import time

import msgspec
import pytest
from panda3d.core import load_prc_file_data, unload_prc_file

import cave_gestures
from cave_gestures import CaveError, GestureEvent
from cave_gestures.engine.snapshot import Snapshot
from cave_gestures.sources.simulator.actor import Steering
from cave_gestures.worker.messages import Perform, Steer
from tests.conftest import PATIENCE, alive, kill
from tests.synthetic import performance, recording


def test_a_gesture_in_depth_reaches_its_handler_and_the_nodes_follow(base, start, until):
    cave, heard = start(room="three-wall")
    swipes = []
    base.accept("gesture-swipe-left", swipes.append)
    cave.room.set_x(100)
    until(lambda: swipes)
    assert heard[:2] == ["operator-entered", "swipe-left"]
    assert (swipes[0].hand, swipes[0].person) == ("right", cave.operator.id)
    assert tuple(cave.head.get_pos(base.render)) == pytest.approx((100, -0.4, 1.65), abs=0.5)
    assert tuple(cave.right_hand.get_pos()) == pytest.approx(cave.operator.joints["right_hand"], abs=1e-4)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(cave.snapshot), type=Snapshot) == cave.snapshot
    pid = cave.gestures.worker_pid
    cave.destroy()
    assert not alive(pid) and not base.taskMgr.hasTaskNamed("cave-gestures") and not base.render.find("cave-room")


def test_a_handler_that_raises_stops_nobody(base, start, until, caplog):
    from direct.showbase.DirectObject import DirectObject

    cave, heard = start()
    listeners, calls = [DirectObject() for _ in range(3)], []
    listeners[0].accept("gesture-wave", lambda _: 1 / 0)
    listeners[1].accept("gesture-wave", lambda label, _: calls.append(label), ["always"])
    listeners[2].accept_once("gesture-wave", lambda _: calls.append("once"))
    cave.inject("wave")
    cave.inject("Wave")
    until(lambda: heard.count("wave") == 2)
    for listener in listeners:
        listener.ignore_all()
    assert calls == ["always", "once", "always"]
    assert caplog.text.count("ZeroDivisionError") == 2


def test_listening_for_an_unknown_gesture_names_the_nearest(base, start, until, caplog):
    cave, _ = start()
    caplog.clear()
    for name in ("gesture-circle_cw", "gesture-wave", "cancel-order"):
        base.accept(name, print)
    until(lambda: caplog.records)
    assert caplog.messages == [
        "'gesture-circle_cw' listens for 'circle_cw', which the library lacks; the nearest is 'circle-cw'"
    ]
    with pytest.raises(CaveError, match="nearest is 'wave'"):
        cave.inject("wav")


def test_the_scene_chooses_gestures_mutes_and_selects(base, start, until):
    cave, heard = start()
    cave.gestures.active = ["Swipe-Right"]
    until(lambda: len(heard) == 2)
    assert heard == ["operator-entered", "swipe-right"]  # the simulated person began with a swipe to the left
    cave.gestures.active, cave.gestures.muted = None, True
    cave.inject("wave")
    base.messenger.send("space")
    base.messenger.send("space-up")
    until(lambda: "deselect" in heard)
    assert heard[2:] == ["select", "deselect"]


def test_push_to_gesture_follows_the_button(start, until):
    cave, heard = start()
    cave.gestures.push_to_gesture = True
    cave.gestures.send(Steer(Steering()))
    until(lambda: cave.operator)
    cave.gestures.select(True)
    cave.gestures.send(Perform("triangle", "right"))
    until(lambda: cave.right_hand.get_z() > 1.6)
    until(lambda: cave.right_hand.get_z() < 1.0)
    cave.gestures.select(False)
    until(lambda: "triangle" in heard)
    assert heard[-2:] == ["deselect", "triangle"]


def test_a_gesture_is_recorded_trained_and_swapped_in_while_running(library, start, until):
    cave, heard = start(library=library.path)
    cave.gestures.send(Steer(Steering()))
    until(lambda: cave.operator)
    cave.gestures.send(Perform("triangle", "right"))
    take = cave.gestures.record("Roof", seconds=3)
    until(take.done)
    take.result()
    trained, missing = cave.gestures.train(), cave.gestures.train("no-such-library")
    until(missing.done)
    assert trained.result() is None and "no gesture library" in str(missing.exception())
    assert cave.gestures.names == ("roof",) and "library-changed" in heard
    cave.gestures.send(Perform("triangle", "left"))
    until(lambda: "roof" in heard)


def test_a_killed_worker_is_replaced_and_remembers_the_controls(start, until):
    cave, heard = start()
    cave.gestures.active = {"swipe-right"}
    until(lambda: heard)
    kill(cave.gestures.worker_pid)
    until(lambda: "swipe-right" in heard)
    assert heard == [
        "operator-entered",
        "sensor-lost",
        "operator-left",
        "sensor-found",
        "operator-entered",
        "swipe-right",
    ]


def test_a_kinect_may_come_late_hang_and_come_back(kinect, start, until):
    kinect.write_text("absent")
    cave, heard = start(source="kinect2")
    until(lambda: "sensor-lost" in heard)
    kinect.write_text("ok")
    until(lambda: cave.operator)
    worker = cave.gestures.worker_pid
    kinect.write_text("hang")
    until(lambda: heard.count("sensor-lost") == 2)
    assert cave.operator is None
    kinect.write_text("ok")
    until(lambda: cave.operator)
    assert heard.count("sensor-found") == 2 and cave.gestures.worker_pid == worker


def test_a_worker_that_hangs_is_replaced(kinect, start, until):
    cave, heard = start(source="unruly:Unruly")
    until(lambda: cave.operator)
    hung = cave.gestures.worker_pid
    kinect.write_text("hang")
    until(lambda: "sensor-lost" in heard)
    kinect.write_text("ok")
    until(lambda: cave.operator)
    assert "sensor-found" in heard and not alive(hung)


def test_a_worker_that_keeps_failing_is_given_up(kinect, start, until):
    kinect.unlink()  # the stand-in then raises
    cave, _ = start(source="unruly:Unruly")
    until(lambda: cave.gestures.error)
    assert "3 times in a row" in cave.gestures.error
    assert isinstance(cave.gestures.train().exception(), CaveError)


def test_settings_default_to_prc_variables(start, until, tmp_path):
    recording(performance("clap")).save(tmp_path / "clap.cgr")
    page = load_prc_file_data("", f"cave-room corner\ncave-source {tmp_path / 'clap.cgr'}")
    cave, heard = start()
    unload_prc_file(page)
    until(lambda: "operator-left" in heard)
    assert set(cave.layout.screens) == {"front", "right"} and cave.gestures.finished
    assert heard == ["operator-entered", "clap", "operator-left"]


@pytest.mark.parametrize("setting", ["room", "source", "library", "view"])
def test_a_wrong_setting_raises_at_once_and_leaves_nothing(base, setting):
    with pytest.raises(CaveError, match="nonsense"):
        cave_gestures.init(base, **{setting: "nonsense"})
    assert not base.render.find("cave-room") and not base.taskMgr.hasTaskNamed("cave-gestures")


def test_an_unguarded_script_stays_light_and_its_worker_dies_with_it(tmp_path):
    (tmp_path / "scene.py").write_text(
        "import sys, cave_gestures\n"
        "from direct.showbase.ShowBase import ShowBase\n"
        "base = ShowBase(windowType='none')\n"
        "cave = cave_gestures.init()\n"
        "heavy = lambda: [name for name in ('numba', 'sklearn', 'cv2', 'scipy') if name in sys.modules]\n"
        "base.accept('gesture', lambda _: print(cave.gestures.worker_pid, *heavy(), flush=True))\n"
        "base.run()\n"
    )
    with subprocess.Popen([sys.executable, tmp_path / "scene.py"], stdout=subprocess.PIPE, text=True) as scene:
        pid, *heavy = scene.stdout.readline().split()
        assert alive(pid)
        scene.kill()
    assert heavy == []
    deadline = time.monotonic() + PATIENCE
    while alive(pid):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_each_kind_of_event_has_its_engine_name():
    kinds = {"gesture": "wave", "progress": "wave", "cancel": "wave", "select": "select", "status": "sensor-lost"}
    names = [name for kind, name in kinds.items() for name in GestureEvent(kind, name).engine_names]
    assert names == ["gesture-wave", "gesture", "progress-wave", "cancel-wave", "cave-select", "cave-sensor-lost"]
