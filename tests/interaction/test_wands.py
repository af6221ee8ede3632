"""A wand in a scene: its events, its ray, what it holds and how it flies."""

import pytest
from panda3d.core import LVector3

from cave_gestures import Recording, Wand
from cave_gestures.geometry import rotation
from cave_gestures.interaction import Fly, Grab
from tests.stand_ins.trackers import Repeating, dtrack, free_port, send

AT = (0.2, 0.0, 1.2)


def listen(base):
    heard = []
    for name in (f"wand-button{n}{end}" for n in range(4) for end in ("", "-up")):
        base.accept(name, heard.append, [name])
    return heard


def test_buttons_are_ordinary_events_and_none_stays_down(scene):
    heard = listen(scene.base)
    for buttons in ([1], [1], [1, 3], [3]):
        scene.wand(AT, buttons=buttons)
    assert heard == ["wand-button1", "wand-button3", "wand-button1-up"]
    scene.leave()
    assert heard[3:] == ["wand-button3-up"]


def test_it_points_where_it_is_turned_at_any_height(scene, room):
    scene.wand((0.2, -0.4, 0.3), (90, -45, 0))
    ray = scene.cave.snapshot.pointer
    assert ray.origin == (0.2, -0.4, 0.3) and ray.direction == pytest.approx((-0.7071, 0, -0.7071), abs=1e-4)
    assert scene.cave.wand.get_hpr(room).almost_equal((90, -45, 0), 0.01)


def test_grab_turns_what_it_holds_and_waits_while_the_wand_is_hidden(scene, room, ball):
    thing = ball(0.2, 2, 1.2)
    grab, scale = Grab(scene.cave, thing), thing.get_scale()
    scene.wand(AT)
    scene.wand(AT, buttons=[0])
    scene.wand(AT, (90, 0, 40), buttons=[0])
    scene.wand(None, buttons=[0])
    assert grab.held == thing
    scene.wand(None)
    assert grab.held is None and thing.get_pos(room).almost_equal((-1.8, 0, 1.2), 0.001)
    assert thing.get_hpr(room).almost_equal((90, 0, 40), 0.1) and thing.get_scale().almost_equal(scale, 0.001)


@pytest.mark.parametrize(
    ("joystick", "way", "turn"),
    [((0, 1), (-1, 0, 0), 0), ((0, -1), (1, 0, 0), 0), ((1, 0), None, -1), ((0.05, -0.05), (0, 0, 0), 0)],
)
def test_the_joystick_flies_along_the_wand_and_turns(scene, joystick, way, turn):
    Fly(scene.cave)
    scene.wand(AT, (90, 0, 0), joystick=joystick)
    scene.step(1)
    room = scene.cave.room
    assert way is None or LVector3(room.get_pos()).normalized().almost_equal(way, 0.01)
    assert (room.get_h() > 5) - (room.get_h() < -5) == turn


def test_a_log_keeps_the_wand_and_its_events(cave_scene, tmp_path):
    scene = cave_scene(log=tmp_path / "run.cgr")
    scene.wand(AT, (10, 20, 30), [2], (0.5, 0))
    scene.wand(None)
    scene.cave.destroy()
    Recording.load(tmp_path / "run.cgr").save(tmp_path / "copy.cgr")
    wands = [frame.wands for frame in Recording.load(tmp_path / "copy.cgr") if frame.wands]
    assert wands[0] == (Wand(AT, (10, 20, 30), (2,), (0.5, 0), (0.5, 0)),) and wands[1][0].position is None
    heard = listen((replay := cave_scene(replay=tmp_path / "run.cgr")).base)
    replay.until(lambda: replay.cave.gestures.finished)
    assert heard == ["wand-button2", "wand-button2-up"]


def test_a_depth_sensors_hands_and_a_flystick_work_together(base, start, until):
    port, state = free_port(), {"bodies": {0: (0, -400, 1650)}, "flystick": (1400, 1000, 100), "buttons": 0}
    tracker = Repeating(lambda: send(port, dtrack(**state, turn=rotation(30)).replace(b"0.13 -1.00", b"0 0")))
    (cave, heard), buttons = start(source=f"simulator+dtrack:{port}"), listen(base)
    until(lambda: "swipe-right" in heard and cave.snapshot.pointer and cave.snapshot.wand)
    assert cave.snapshot.pointer.hpr is None  # the wand lies on the floor, so the arm points
    state["buttons"] = 0b100
    until(lambda: buttons and cave.snapshot.pointer and cave.snapshot.pointer.hpr)
    assert cave.snapshot.pointer.origin == pytest.approx((1.4, 1, 0.1)) and "left_hand" in cave.operator.joints
    tracker.close()
    until(lambda: buttons == ["wand-button2", "wand-button2-up"])
