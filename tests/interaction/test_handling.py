"""Select, Grab and ScaleAndTurn."""

import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from panda3d.core import LPoint3

from cave_gestures.interaction import Grab, ScaleAndTurn, Select

UP = {"left_hand": (-0.2, 0, 1.35), "right_hand": (0.2, 0, 1.35)}


def click(scene):
    with scene.holding("select"):
        pass


def bearing(scene, thing):
    x, y, _ = thing.get_pos(scene.cave.room) - LPoint3(*scene.cave.operator.joints["right_shoulder"])
    return math.degrees(math.atan2(x, y))


def test_select_takes_the_nearest_that_is_on_show(scene, room, ball):
    near, far, aside = ball(0.18, 3, 1.43), ball(0.18, 6, 1.43), ball(-3, 1, 1.5)
    chosen, pointed = [], []
    select = Select(scene.cave, [far, near, aside], chosen.append, on_point=pointed.append)
    click(scene)
    for target, change in (
        (aside, lambda: None),
        (far, lambda: None),
        (far, near.hide),
        (far, lambda: select.remove(far)),
    ):
        change()
        scene.point_at(target)
        click(scene)
    assert chosen == [aside, near, far]
    assert pointed == [aside, near, far, None]


def test_a_thing_outlasts_a_jog_of_the_ray_but_no_more(scene, ball):
    thing, chosen = ball(0, 3, 1.5), []
    Select(scene.cave, thing, chosen.append)
    for wait, expected in ((1, []), (0.05, [thing])):
        scene.point_at(thing)
        scene.point_at((2, 3, 1.5))
        scene.step(wait)
        click(scene)
        assert chosen == expected


def test_flat_and_reparented_things_can_be_selected(scene, slab):
    picture = slab(0, 3, 1.5, half=0.3, pitch=0).get_child(0)
    select = Select(scene.cave, picture)
    picture.wrt_reparent_to(scene.base.render.attach_new_node("elsewhere"))
    scene.point_at(picture)
    assert select.pointed == picture


@pytest.mark.parametrize("button", ["select", "grab"])
def test_grab_carries_a_thing_on_the_ray(scene, room, ball, button):
    thing, heard = ball(0.18, 3, 1.43), []
    grab = Grab(scene.cave, thing, on_grab=heard.append, on_drop=heard.append)
    angles, scale = thing.get_hpr(), thing.get_scale()
    scene.point_at(thing)
    with scene.holding(button):
        scene.step(0.2)
        assert grab.held == thing and thing.get_pos(room).almost_equal((0.18, 3, 1.43), 1e-3)
        scene.point_at((3.18, 2.6, 1.43), seconds=0.3)
        scene.step(0.6)
    assert bearing(scene, thing) == pytest.approx(45, abs=5)
    left_at = thing.get_pos()
    scene.point_at((0, 3, 2), seconds=0.2)
    assert (thing.get_pos(), thing.get_hpr(), thing.get_scale()) == (left_at, angles, scale)
    assert heard == [thing, thing] and grab.held is None and thing.parent == scene.base.render


@pytest.mark.parametrize(("arm", "least", "most"), [(0.3, 1, 2.2), (0.47, 3, 3.03), (0.6, 5, 7)])
def test_the_arms_length_reels_it_in_and_out(scene, ball, arm, least, most):
    Grab(scene.cave, thing := ball(0.18, 3, 1.43))
    scene.move(right_hand=(0.18, 0.05, 1.43))
    with scene.holding("select"):
        scene.move(0.2, right_hand=(0.18, arm - 0.4, 1.43))
        scene.step(1.5)
    assert least < thing.get_y() < most


def test_an_arm_that_drops_does_not_drag_it_down(scene, ball):
    Grab(scene.cave, thing := ball(0.18, 3, 1.43))
    scene.point_at(thing)
    with scene.holding("grab"):
        scene.move(0.4, right_hand=(0.2, -0.4, 0.87))
    assert thing.get_pos().almost_equal((0.18, 3, 1.43), 0.15)


def test_one_dwell_picks_up_and_the_next_puts_down(scene, ball):
    grab = Grab(scene.cave, thing := ball(0.18, 3, 1.43))
    scene.cave.gestures.dwell = 0.6
    scene.point_at(thing)
    scene.until(lambda: grab.held, 2)
    scene.point_at((3.18, 2.6, 1.43), seconds=0.5)
    assert grab.held and not scene.cave.snapshot.selecting
    scene.until(lambda: not grab.held, 2)
    assert bearing(scene, thing) == pytest.approx(45, abs=5)


@pytest.mark.parametrize("vanish", ["remove_node", "detach_node", "hide"])
def test_a_thing_may_vanish_while_it_is_held(scene, ball, vanish):
    grab = Grab(scene.cave, thing := ball(0, 3, 1.5))
    scene.point_at(thing)
    with scene.holding("select"):
        assert grab.busy
        getattr(thing, vanish)()
        scene.step()
        assert not grab.busy and grab.held is None


@pytest.mark.parametrize(("button", "hand"), [("grab", "both"), ("select", "right")])
def test_two_hands_scale_and_turn_about_the_middle(scene, room, ball, button, hand):
    thing = ball(0, 3, 1.5)
    thing.get_top().attach_new_node("holder").set_pos(5, 5, 5)
    thing.wrt_reparent_to(holder := thing.get_top().find("holder"))
    ScaleAndTurn(scene.cave, holder)
    scene.move(**UP)
    with scene.holding(button, hand):
        scene.move(0.3, left_hand=(-0.3, -0.3, 1.3), right_hand=(0.3, 0.3, 1.4))
        scene.step(1)
    growth = math.hypot(0.6, 0.6, 0.1) / 0.4
    assert holder.get_scale().almost_equal((growth,) * 3, 0.01) and holder.get_hpr().almost_equal((45, 0, 0), 0.2)
    assert thing.get_pos(room).almost_equal((0, 3, 1.5), 0.01)


def test_it_tumbles_only_if_asked_and_takes_the_thing_that_is_faced(scene, ball):
    ahead, aside = ball(0, 3, 1.5), ball(-2, 0, 1.5)
    ScaleAndTurn(scene.cave, [aside, ahead], tumble=True)
    scene.move(**UP)
    with scene.holding("grab", "both"):
        scene.move(0.3, left_hand=(-0.2, 0, 1.55), right_hand=(0.2, 0, 1.15))
        scene.step(1)
    assert ahead.get_hpr().almost_equal((0, 0, 45), 0.2) and aside.get_hpr() == (0, 0, 0)


def test_dropping_both_arms_keeps_the_result(scene, ball):
    ScaleAndTurn(scene.cave, thing := ball(0, 3, 1.5, size=1))
    scene.move(**UP)
    with scene.holding("grab", "both"):
        scene.move(0.3, left_hand=(-0.4, 0, 1.35), right_hand=(0.4, 0, 1.35))
        scene.step(0.8)
        scene.move(0.4, left_hand=(-0.2, -0.4, 0.87), right_hand=(0.2, -0.4, 0.87))
        scene.step(0.3)
    assert thing.get_sx() == pytest.approx(2, abs=0.05)


def test_a_second_fist_takes_over_and_either_ends_it(scene, ball):
    thing = ball(0.18, 3, 1.43)
    grab, both = Grab(scene.cave, thing), ScaleAndTurn(scene.cave, thing)
    scene.point_at(thing)
    with scene.holding("grab", "right"):
        assert grab.busy
        scene.move(left_hand=UP["left_hand"])
        with scene.holding("grab", "left"):
            assert both.held == thing and grab.held is None
        assert not (grab.busy or both.busy)
    with scene.holding("grab", "right"):
        assert not (grab.busy or both.busy), "with both hands up, one fist waits for the other"


places = st.tuples(st.floats(-0.7, 0.7), st.floats(-0.5, 0.5), st.floats(1.1, 2))


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(places, places), min_size=1, max_size=5))
def test_no_hands_tilt_it_or_take_it_past_its_limits(scene, ball, poses):
    piece = ScaleAndTurn(scene.cave, thing := ball(0, 3, 1.5, size=1), smallest=0.7, largest=1.3)
    with scene.holding("grab", "both"):
        for left, right in poses:
            scene.move(0.15, left_hand=left, right_hand=right)
            assert piece.busy and 0.699 < thing.get_sx() < 1.301 and thing.get_quat().get_up().z > 0.9999
    piece.destroy()
