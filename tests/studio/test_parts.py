import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panda3d.core import NodePath

from cave_gestures import Controls, GestureEvent, Person, Room
from cave_gestures.engine.delivery.filters import EventGate
from cave_gestures.engine.delivery.triggers import DwellTimer
from cave_gestures.engine.input.keyboard import ARM_OUT, ARM_UP
from cave_gestures.geometry import Ray, as_point
from cave_gestures.room.wall import faced_wall
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.gestures import NAMES
from cave_gestures.studio import theme
from cave_gestures.studio.canvas import Button, Canvas
from cave_gestures.studio.opening import is_posing
from cave_gestures.studio.pages.naming import ACCENTED
from cave_gestures.studio.panel import Panel
from cave_gestures.studio.picking import Picking
from cave_gestures.tracking.pointing import Pointing
from tests.synthetic import performance, recording

BUTTONS = [Button(label, box, print) for label, box in zip("abcd", theme.PAGE.grid(2, 2), strict=True)]


def person(height=1.75, **stance):
    return Person(1, {name: as_point(at) for name, at in figure(Build(height), Stance(**stance)).joints.items()})


@given(
    st.sampled_from(["desktop", "corner", "three-wall", "four-sided"]),
    st.integers(-180, 180),
    st.floats(-1.4, 1.4),
    st.floats(1, 2),
)
def test_the_panel_lies_inside_one_upright_screen(room, heading, aside, height):
    screen, panel = (
        faced_wall(Room.load(room), person(heading=heading), (aside, -0.4, height)).plane,
        Panel(NodePath("room")),
    )
    panel.face(Room.load(room), person(heading=heading), eye := (aside, -0.4, height))
    for corner in ((0, 0), theme.PANEL[2:]):
        place = panel.in_room(*corner)
        ray = Ray(eye, as_point(np.subtract(place, eye)))
        assert screen.at(*(shares := screen.meet(ray.origin, ray.direction))) == pytest.approx(place, abs=1e-4)
        assert all(0.04 < share < 0.96 for share in shares) and panel.spot(ray) == pytest.approx(corner, abs=1e-3)
    assert screen.inward[2] == 0


@pytest.mark.parametrize(("heading", "wall"), [(0, "front"), (30, "front"), (80, "left"), (-100, "right")])
def test_the_panel_goes_to_the_wall_that_is_faced(heading, wall):
    room = Room.load("three-wall")
    assert faced_wall(room, person(heading=heading), room.eye).plane == room.screens[wall]


def test_facing_the_open_side_gives_a_side_wall_and_not_the_floor():
    room = Room.load("four-sided")
    assert set(faced_wall(room, person(heading=180), room.eye).places) in ({"left"}, {"right"})


@given(st.text("wi -círculo/.ЖΩ", min_size=1, max_size=64))
def test_any_name_stays_inside_its_box_at_a_readable_size(name):
    canvas, box = Canvas(NodePath("panel")), theme.Box(1, 0.5, 0.6, 0.2)
    canvas.text(box, f"x{name}", centred=True)
    low, high = canvas.root.get_tight_bounds()
    assert box.inset(-0.02).holds(low.x, -low.z) and box.inset(-0.02).holds(high.x, -high.z)
    assert canvas.root.get_child(0).get_sx() > theme.SMALL - 1e-6


def test_the_font_has_every_key_and_sign():
    missing = theme.font().get_glyph(ord("手"))
    assert all(theme.font().get_glyph(ord(letter)) != missing for letter in "".join(ACCENTED) + "◀▶⌫✓✗●…“Ж")


def presses(path):
    picking = Picking()
    return [button.label for n, spot in enumerate(path) if (button := picking.step(n / 30, BUTTONS, spot, None, ()))]


def test_a_dwell_presses_once_and_a_passing_ray_never():
    a, b = BUTTONS[0].box.middle, BUTTONS[1].box.middle
    assert presses([a] * 200) == ["a"]
    assert presses(([a] * 25 + [b] * 25) * 4) == []
    assert presses([a] * 40 + [b] * 5 + [a] * 40) == ["a", "a"]
    edge = BUTTONS[0].box.left + BUTTONS[0].box.width
    assert presses([(edge - 0.01, a[1]), (edge + 0.02, a[1])] * 20) == ["a"]


def test_arrows_tab_and_select_reach_any_button():
    picking = Picking()
    keys = [
        ("arrow_down", "arrow_right", "arrow_down", "enter"),
        ("tab", "select"),
        ("shift-tab", "arrow_left", "enter"),
    ]
    assert [picking.step(0, BUTTONS, None, None, each).label for each in keys] == ["d", "a", "c"]


def test_enter_presses_what_the_arrows_chose_wherever_an_arm_strays():
    picking, arm = Picking(), BUTTONS[3].box.middle
    assert picking.step(0, BUTTONS, arm, None, ("arrow_down",)) is None
    assert picking.step(1.5, BUTTONS, arm, None, ("enter",)).label == "a"
    assert picking.step(4, BUTTONS, arm, None, ("select",)).label == "d"


@pytest.mark.parametrize("height", [1.15, 1.9])
@pytest.mark.parametrize("heading", [0, 120])
def test_the_opening_pose_counts_either_way_round_and_nothing_like_it(height, heading):
    other_way = (0.6, 0.05, 0)
    assert is_posing(person(height, heading=heading, left_hand=ARM_OUT, right_hand=ARM_UP))
    assert is_posing(person(height, heading=heading, left_hand=ARM_UP, right_hand=other_way))
    for left, right in ((ARM_UP, ARM_UP), (ARM_OUT, other_way), ((0, 0.6, 0), ARM_UP), (Stance.left_hand, ARM_UP)):
        assert not is_posing(person(height, heading=heading, left_hand=left, right_hand=right))


def test_no_starter_gesture_passes_through_the_opening_pose():
    assert not any(is_posing(frame.people[0]) for name in NAMES for frame in recording(performance(name, "both")))


def test_the_ray_is_steadier_than_the_arm_and_goes_when_it_drops():
    pointing, rng, joints = Pointing(), np.random.default_rng(0), person(right_hand=(0, 0.55, 0)).joints
    shaky = [
        Person(1, {name: as_point(at + rng.normal(0, 0.007, 3)) for name, at in joints.items()}) for _ in range(150)
    ]
    directions = np.array([pointing.see(n / 30, each).direction for n, each in enumerate(shaky)])[30:]
    assert (
        directions.mean(axis=0) == pytest.approx((0, 1, 0), abs=0.01)
        and np.degrees(directions.std(axis=0).max()) < 0.45
    )
    assert pointing.see(6, person()) is None


def test_dwelling_selects_only_when_the_scene_asks_for_it():
    ahead, aside = Ray((0, 0, 1), (0, 1, 0)), Ray((0, 0, 1), (0.6, 0.8, 0))
    for seconds, expected in ((None, []), (1.0, list(range(10, 20)))):
        dwell = DwellTimer()
        dwell.seconds = seconds
        assert [n for n in range(25) if dwell.see(n / 10, ahead if n < 20 else aside)] == expected


def test_the_scene_is_owed_its_endings_and_hears_nothing_that_began_in_the_studio():
    gate = EventGate()

    def passed(kind, start):
        return [event.kind for event in gate.let_through(GestureEvent(kind, "wave", start=start), Controls())]

    assert passed("progress", 0) + passed("select", 0) == ["progress", "select"]
    assert [event.kind for event in gate.shut()] == ["cancel", "deselect"]
    assert passed("gesture", 1) + passed("deselect", 1) + passed("select", 1) == []
    gate.reopen(5)
    assert passed("deselect", 6) + passed("gesture", 4.9) + passed("gesture", 5.1) == ["gesture"]
