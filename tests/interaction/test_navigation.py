"""Fly and Teleport."""

from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from panda3d.core import LPoint3, PNMImage

from cave_gestures.interaction import Fly, Select, Teleport

SHOULDER = LPoint3(0.18, -0.4, 1.43)


def point(scene, *direction):
    scene.point_at(SHOULDER + direction)


def feet(scene, seen_from):
    return seen_from.get_relative_point(scene.cave.room, (*scene.cave.snapshot.eye[:2], 0))


@pytest.fixture
def start(scene, room):
    """Stays where the room was."""
    node = scene.base.render.attach_new_node("start")
    node.set_transform(room.get_transform())
    return node


def test_flight_eases_in_and_out_and_ignores_a_slight_aim(scene, room, start):
    Fly(scene.cave, speed=2)
    point(scene, 0.2, 1, 0.12)
    travelled = [0]

    def watch(seconds):
        for _ in range(round(10 * seconds)):
            scene.step(0.1)
            travelled.append(room.get_pos(start).length())

    with scene.holding("select"):
        watch(3)
    watch(2)
    speeds = [10 * (after - before) for before, after in pairwise(travelled)]
    assert speeds[0] < 0.4 and speeds[29] == pytest.approx(2, abs=0.03) and 0.5 < speeds[30] < 1.8 and speeds[-1] == 0
    x, y, z = room.get_pos(start)
    assert x / y == pytest.approx(0.2, abs=0.01) and z == pytest.approx(0, abs=1e-4)
    assert room.get_hpr() == start.get_hpr() and room.get_scale() == start.get_scale()


@pytest.mark.parametrize(("level", "climbs"), [(False, True), (True, False)])
def test_pointing_up_climbs(scene, level, climbs):
    Fly(scene.cave, level=level)
    point(scene, 0, 1, 1)
    with scene.holding("select"):
        scene.step(1)
    assert (scene.cave.room.get_z() > 0.5) == climbs and scene.cave.room.get_y() > 0.5


def test_pointing_aside_turns_about_the_head(scene, room, start):
    Fly(scene.cave, speed=1e-6, turning=30)
    point(scene, -1, 0, 0)
    with scene.holding("select"):
        scene.step(2)
    assert 35 < room.get_h(start) < 60
    assert feet(scene, start).almost_equal((0, -0.4, 0), 1e-3)


directions = st.tuples(*[st.floats(-1, 1)] * 3).filter(lambda each: max(map(abs, each)) > 0.1)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(directions, min_size=1, max_size=4))
def test_no_flight_tilts_the_room_or_leaves_its_bounds(scene, aims):
    fly, room = Fly(scene.cave, speed=30, bounds=((-1, -2, 0), (1, 2, 3))), scene.cave.room
    with scene.holding("select"):
        for aim in aims:
            point(scene, *aim)
            scene.step(0.2)
            assert room.get_p() == room.get_r() == 0
            assert abs(room.get_x()) <= 1 and abs(room.get_y()) <= 2 and 0 <= room.get_z() <= 3
    fly.destroy()


def test_teleporting_stands_the_operator_on_the_spot(scene, room, start, slab):
    arrivals = []
    Teleport(scene.cave, slab(0, 0, 0.5), on_arrive=arrivals.append)
    scene.point_at((2, 5, 0.5))
    with scene.holding("select"):
        assert room.get_transform() == start.get_transform()
        scene.step(2)
    assert feet(scene, start).almost_equal((2, 5, 0.5), 0.01) and room.get_hpr() == start.get_hpr()
    assert len(arrivals) == 1 and arrivals[0].almost_equal(feet(scene, scene.base.render), 0.01)


def test_the_jump_is_made_in_the_dark_on_every_wall(scene, slab, drawing, tmp_path):
    def brightest():
        scene.cave.screenshot(tmp_path / "walls.png")
        image = PNMImage(str(tmp_path / "walls.png"))
        return max(image.get_bright(x, y) for x in range(0, image.size.x, 13) for y in range(0, image.size.y, 13))

    scene.base.set_background_color(1, 1, 1)
    Teleport(scene.cave, slab(0, 0, 0), fade=0.5)
    scene.point_at((0, 5, 0))
    with scene.holding("select"):
        scene.step(0.25)
        assert 0.3 < brightest() < 0.7
        scene.until(scene.cave.room.get_y, 1)
        assert brightest() == 0
    scene.step(0.6)
    assert brightest() > 0.99


def test_walls_far_ground_and_hidden_ground_are_refused(scene, slab):
    ground = slab(0, 0, 0)
    slab(-3, 3, 1, half=2, pitch=0)
    Teleport(scene.cave, ground, reach=10)
    for target, change in (((-6, 6, 0), ground.show), ((3, 15, 0), ground.show), ((1, 4, 0), ground.hide)):
        change()
        scene.point_at(target)
        with scene.holding("select"):
            scene.step(0.5)
    assert scene.cave.room.get_pos() == (0, 0, 0)


def test_a_press_goes_to_what_is_pointed_at_and_otherwise_to_flight(scene, ball, slab):
    thing = ball(0, 3, 0.5)
    pieces = Fly(scene.cave), Teleport(scene.cave, slab(0, 0, 0), fade=9), Select(scene.cave, thing)
    for target, piece in (((0, 3, 0.5), pieces[2]), ((0, 3, 3), pieces[0]), ((3, 3, 0), pieces[1])):
        scene.point_at(target)
        scene.step(0.3)
        with scene.holding("select"):
            assert [each for each in pieces if each.busy] == [piece]
