"""The defaults that matter when visitors come and nobody watches over the room."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures import CaveError, Controls, GestureEvent, GestureLibrary
from cave_gestures.builtin import built_in
from cave_gestures.engine.delivery.filters import EventGate, StaleFilter
from cave_gestures.events import button, status
from cave_gestures.library.location import own_copy
from cave_gestures.sources.simulator.actor import Steering
from cave_gestures.worker.messages import CancelRecording, Perform, Steer
from tests.synthetic import performance, recording
from tests.visitor import Visitor


def test_the_pose_opens_the_studio_only_where_it_is_asked_for(base, start, until):
    cave, _ = start(room="three-wall")
    visitor = Visitor(base, cave, until)
    visitor.rest()
    visitor.pose()
    until(lambda: cave.right_hand.get_z() > 1.6)
    visitor.wait(4)
    assert not cave.studio.is_open and not visitor.text
    cave.studio.pose_opens = True
    until(lambda: cave.studio.is_open)


def test_the_room_file_or_require_asks_for_the_pose_and_the_scene_has_the_last_word(cave_scene, tmp_path):
    assert not cave_scene().cave.studio.pose_opens
    (room := tmp_path / "room.toml").write_text("studio_pose = true\n" + built_in("rooms")["desktop"].read_text())
    assert cave_scene(room=room).cave.studio.pose_opens
    cave = cave_scene().cave
    cave.studio.require("wave")
    assert cave.studio.pose_opens
    cave.studio.pose_opens = False
    assert not cave.studio.pose_opens


def test_gestures_made_during_a_stall_are_dropped_and_a_release_still_arrives(base, start, until):
    cave, heard = start()
    cave.gestures.send(Steer(Steering(shape="open")))
    until(lambda: cave.operator and cave.operator.crops and cave.right_hand.get_z() > 1.38)
    Visitor(base, cave, until).wait(1)
    cave.gestures.send(Steer(Steering(shape="fist")))
    until(lambda: "select" in heard)
    heard.clear()
    cave.gestures.send(Steer(Steering()))
    time.sleep(1)
    cave.gestures.send(Perform("triangle", "right"))
    reports, deadline = cave.backend.status._supervisor.reports, time.monotonic() + 60
    while not any(event.kind == "gesture" for report in reports.copy() for event in getattr(report, "events", ())):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    time.sleep(1.5)
    cave.gestures.send(Perform("circle-cw", "right"))
    until(lambda: "circle-cw" in heard)
    assert heard == ["deselect", "circle-cw"]


def test_of_stale_events_only_statuses_endings_and_what_is_still_held_arrive():
    backlog, held = StaleFilter(), GestureEvent("hold", "ok", hand="left")
    stale = [button(True, 0, 1), button(False, 0, 1), held, GestureEvent("release", "grab"), status("operator-left", 0)]
    assert list(backlog.sift(stale, 5)) == stale[3:]
    assert list(backlog.sift([], 0.1)) == [held] and not list(backlog.sift([], 0))


@given(st.lists(st.tuples(st.sampled_from(["wave", "ok"]), st.sampled_from([0, 5])), max_size=14))
def test_whatever_is_stale_each_beginning_that_the_scene_hears_is_ended(steps):
    backlog, gate, begun, heard = StaleFilter(), EventGate(), set(), []
    kinds = {"wave": ("progress", "gesture"), "ok": ("hold", "release")}
    names = [name for name, _ in steps]
    for name, age in [*steps, *((name, 5) for name in kinds if names.count(name) % 2)]:
        events = backlog.sift([GestureEvent(kinds[name][name in begun], name, hand="right", start=1)], age)
        begun ^= {name}
        heard += [(each.kind, age) for event in events for each in gate.let_through(event, Controls())]
    assert not list(backlog.sift([], 0)) and ("gesture", 5) not in heard
    assert [event.kind for event in gate.let_through(status("sensor-lost", 9), Controls())] == ["status"]


def test_a_simulated_person_is_announced_with_the_library_in_use(start, caplog, tmp_path):
    cave, _ = start()
    assert "Simulated" in cave.display.notice
    assert caplog.messages == ["source: simulator (a simulated person, and no sensor); library: starter (built in)"]
    cave.destroy()
    copy = GestureLibrary(own_copy(built_in("libraries")["starter"]))
    recording(performance("wave")).save(file := tmp_path / "wave.cgr")
    cave, _ = start(source=str(file))
    assert cave.display.notice is None
    assert caplog.messages[-1] == f"source: {file}; library: your own copy of the built-in starter, in {copy.path}"


def test_the_scene_hears_once_that_the_room_is_empty_and_then_that_somebody_has_come(cave_scene):
    scene, heard = cave_scene(), []
    for name in ("cave-room-empty", "cave-room-occupied"):
        scene.base.accept(name, lambda event: heard.append(event.name))
    scene.cave.gestures.empty_after = 3
    scene.move()
    scene.step(seconds=4)
    scene.leave()
    scene.step(seconds=2)
    assert heard == []
    scene.step(seconds=6)
    scene.move()
    scene.step(seconds=1)
    assert heard == ["room-empty", "room-occupied"]
    with pytest.raises(ValueError, match="empty_after"):
        scene.cave.gestures.empty_after = float("nan")


def test_a_cancelled_recording_fails_and_stores_nothing(library, start, until):
    cave, _ = start(library=library.path)
    until(lambda: cave.operator)
    take = cave.gestures.record("roof", seconds=30)
    cave.gestures.send(CancelRecording())
    until(take.done)
    with pytest.raises(CaveError, match="cancelled"):
        take.result()
    assert not GestureLibrary(library.path).names
