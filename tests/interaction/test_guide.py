"""The ghost that shows a newcomer the gestures."""

import pytest

from cave_gestures.interaction import Guide
from cave_gestures.sources.simulator.actor import Steering
from cave_gestures.worker.messages import Perform, Steer


def words(cave):
    labels = cave.room.find_all_matches("cave-guide/**/+TextNode")
    return "\n".join(label.node().get_wtext() for label in labels if not label.is_hidden())


def test_it_moves_on_when_a_gesture_is_made_or_time_runs_out_and_begins_again_for_the_next_visitor(scene):
    cave, done = scene.cave, []
    cave.gestures.empty_after = 2
    guide = Guide(
        cave, {"Wave": "Changes the colour", "push": ""}, seconds=5, attract=False, on_done=lambda: done.append(1)
    )
    scene.step(seconds=1)
    assert guide.showing == "wave" and "Changes the colour" in words(cave)
    cave.inject("wave")
    scene.step(seconds=0.5)
    assert "Well done" in words(cave)
    scene.step(seconds=1)
    assert guide.showing == "push" and not done
    scene.step(seconds=6)
    assert guide.showing is None and done == [1] and not words(cave)
    scene.leave()
    scene.step(seconds=3)
    assert guide.showing is None
    scene.move()
    scene.step(seconds=0.2)
    assert guide.showing == "wave"
    guide.destroy()
    scene.step(seconds=0.2)
    assert not cave.room.find("cave-guide")


def test_it_plays_the_active_gestures_round_and_round_to_an_empty_room(cave_scene):
    scene, shown = cave_scene(), []
    scene.cave.gestures.empty_after, scene.cave.gestures.active = 0, ["wave", "clap"]
    guide = Guide(scene.cave, seconds=1)
    for _ in range(4):
        scene.step(seconds=0.5)
        shown.append(guide.showing)
        scene.step(seconds=0.55)
    assert shown == ["clap", "wave", "clap", "wave"] and "Step in" in words(scene.cave)


def test_the_ghost_performs_a_take_from_the_library(base, start, until):
    cave, _ = start(room="three-wall")
    cave.gestures.send(Steer(Steering()))
    done, shapes = [], set()
    guide = Guide(cave, "triangle", seconds=200, on_done=lambda: done.append(1))

    def ghost_has_moved():
        nodes = cave.room.find_all_matches("cave-guide/**/+GeomNode")
        shapes.add(tuple(geom.get_vertex_data().get_num_rows() for node in nodes for geom in node.node().get_geoms()))
        return len(shapes) > 10

    until(ghost_has_moved)
    cave.gestures.send(Perform("triangle", "right"))
    until(lambda: done)
    guide.destroy()


def test_bad_settings_are_refused(scene):
    with pytest.raises(ValueError, match="seconds"):
        Guide(scene.cave, seconds=0)
