import numpy as np
import pytest
from msgspec.structs import replace
from panda3d.core import WindowProperties

from cave_gestures import CaveError, Person, Room
from cave_gestures.display import head_orientation, open_display
from cave_gestures.display.windows import differences
from cave_gestures.room import Viewport, Window
from tests.display.pixels import centre

HEAD = np.array([0, -0.4, 1.65])
FRONT = Viewport("front")
SIZE = WIDTH, HEIGHT = 640, 480  # 200 pixels a metre
SIDE_BY_SIDE = Window((2 * WIDTH, HEIGHT), (FRONT,), stereo="side-by-side")
MODES = {
    "side-by-side": ([SIDE_BY_SIDE], lambda whole: np.hsplit(whole, 2)),
    "top-bottom": (
        [Window((WIDTH, 2 * HEIGHT), (FRONT,), stereo="top-bottom")],
        lambda whole: np.vsplit(whole, 2)[::-1],
    ),
    "anaglyph": ([Window(SIZE, (FRONT,), stereo="anaglyph")], lambda whole: (whole[..., 0], whole[..., 1:])),
    "an output for each eye": (
        [Window(SIZE, (Viewport("front", eye=eye),)) for eye in ("left", "right")],
        lambda *both: both,
    ),
}


def disparity(left, right):
    return centre(right) - centre(left)


def side_by_side(room, **pose):
    return disparity(*np.hsplit(room.look(**pose)[0], 2))


@pytest.mark.parametrize("mode", MODES)
def test_each_mode_gives_each_eye_its_own_picture(rig, ball, mode):
    windows, split = MODES[mode]
    ball((0, 5.6, 1.65), 0.2)  # three times as far as the wall, so two thirds of the eye distance
    left, right = split(*rig(*windows).look())
    assert centre(left) == pytest.approx((320 - 4.2, 330), abs=0.3)
    assert centre(right) == pytest.approx((320 + 4.2, 330), abs=0.3)


@pytest.mark.parametrize(
    ("name", "hpr"), [("front", (0, 0, 0)), ("left", (90, 0, 0)), ("right", (270, 0, 0)), ("floor", (0, -80, 0))]
)
def test_disparity_has_the_right_sign_and_size_on_each_wall(rig, ball, name, hpr):
    """Nothing on the wall, crossed before it, and toward the eye distance far behind it; also with no tracking."""
    room = rig(replace(SIDE_BY_SIDE, viewports=(Viewport(name),)))
    toward = room.layout.screens[name].at(0.5, 0.5) - HEAD
    for depth in (0.5, 1, 2, 20):
        node = ball(HEAD + depth * toward, 0.08 * depth)
        for known in (hpr, None):
            assert side_by_side(room, hpr=known) == pytest.approx((200 * 0.063 * (1 - 1 / depth), 0), abs=0.3)
        node.remove_node()


@pytest.mark.parametrize(
    ("name", "hpr", "pixels"),
    [
        ("front", (60, 0, 0), (3.15, 0)),
        ("front", (0, 0, 90), (0, -6.3)),  # the right ear is down
        ("floor", (180, -80, 0), (-6.3, 0)),
        ("floor", (90, -80, 0), (0, 6.3 * 150 / 200)),  # this window gives the floor 150 pixels a metre of depth
    ],
)
def test_the_eyes_turn_with_the_head(rig, ball, name, hpr, pixels):
    ball({"front": (0, 3.6, 1.65), "floor": (0, -0.4, -1.65)}[name], 0.2)
    room = rig(replace(SIDE_BY_SIDE, viewports=(Viewport(name),)))
    assert side_by_side(room, hpr=hpr) == pytest.approx(pixels, abs=0.3)


def test_the_eyes_can_be_changed_while_running(rig, ball):
    ball((0, 3.6, 1.65), 0.2)
    room = rig(SIDE_BY_SIDE, eye_distance=0.1, swap_eyes=True)
    for setting, value, pixels in [
        ("mono", False, -10),
        ("swap_eyes", False, 10),
        ("eye_distance", 0.03, 3),
        ("mono", True, 0),
    ]:
        setattr(room.display, setting, value)
        assert side_by_side(room) == pytest.approx((pixels, 0), abs=0.3)
    for mistake in (63, -0.06, float("nan")):
        with pytest.raises(CaveError, match="metres"):
            room.display.eye_distance = mistake


def test_quad_buffer_sends_each_eye_to_its_own_buffer(drawing, ball, tmp_path):
    """Panda3D can stand in for the driver, by showing the two buffers side by side."""
    import cv2

    ball((0, 3.6, 1.65), 0.3)
    layout = replace(Room.load("corner"), windows=(Window(SIZE, (FRONT,), stereo="quad-buffer"),))
    before = tuple(drawing.get_background_color())
    drawing.set_background_color(0, 0, 0)
    drawing.win.set_side_by_side_stereo(True)
    display = open_display(drawing, layout, drawing.render.attach_new_node("room"), "walls")
    try:
        display.screenshot(tmp_path / "shot.png")
    finally:
        display.close()
        drawing.win.set_side_by_side_stereo(False)
        drawing.set_background_color(before)
    assert not display.shortfalls
    left, right = np.hsplit(cv2.imread(str(tmp_path / "shot.png")), 2)
    assert disparity(left, right) == pytest.approx((0.063 / 2 * 600 / 3.2, 0), abs=0.3)


def test_quad_buffer_that_is_refused_is_reported_and_drawn_in_mono(rig, ball, caplog):
    ball((0, 3.6, 1.65), 0.2)
    room = rig(Window(SIZE, (FRONT,), stereo="quad-buffer"))
    assert centre(room.look()[0]) == pytest.approx((320, 330), abs=0.3)
    (shortfall,) = room.display.shortfalls
    assert "'front'" in shortfall and "did not grant quad-buffer" in shortfall and shortfall in caplog.text


def test_a_window_that_is_not_as_asked_is_described():
    asked = Window(SIZE, (FRONT,), origin=(0, 0), border=False)
    assert not list(differences(asked, WindowProperties(size=SIZE, origin=(0, 0))))
    size, place = differences(asked, WindowProperties(size=(600, 480), origin=(0, 30)))
    assert "(600, 480)" in size and "(0, 30)" in place
    assert list(differences(replace(asked, fullscreen=True), WindowProperties(size=SIZE))) == ["is not fullscreen"]


def test_the_head_is_as_tracked_or_else_square_to_the_shoulders():
    facing_left = {"left_shoulder": (0, -0.2, 1.5), "right_shoulder": (0, 0.2, 1.3)}
    assert head_orientation(Person(1, facing_left, (10, 20, 30))) == (10, 20, 30)
    assert head_orientation(Person(1, facing_left)) == pytest.approx((90, 0, 0))
    assert head_orientation(Person(1, {"head": (0, 0, 1.7)})) is head_orientation(None) is None
