import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from panda3d.core import NodePath

from cave_gestures import Room
from cave_gestures.builtin import built_in
from cave_gestures.errors import RoomError
from cave_gestures.geometry import rotation

CORNER = built_in("rooms")["corner"].read_text()


@pytest.mark.parametrize("name", ["desktop", "corner", "three-wall", "four-sided"])
def test_each_preset_shows_every_screen_undistorted(name):
    room = Room.load(name)
    shown = [
        (view.screen, np.multiply(view.area[2:], window.size)) for window in room.windows for view in window.viewports
    ]
    assert sorted(screen for screen, _ in shown) == sorted(room.screens)
    for screen, pixels in shown:
        assert np.divide(*pixels) == pytest.approx(np.divide(*room.screens[screen].size), rel=0.01)


def test_a_file_saved_on_windows_is_the_same_room(tmp_path):
    (tmp_path / "room.toml").write_bytes(b"\xef\xbb\xbf" + CORNER.replace("\n", "\r\n").encode())
    corner = Room.load("corner")
    assert replace(Room.load(tmp_path / "room.toml"), file=corner.file) == corner


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("lower_right = [1.6, 1.6, 0.0]", "lower_right = [1600, 1600, 0]", r"screens\.front: lower_right.*metres"),
        ("lower_right = [1.6, 1.6, 0.0]", "lower_right = [nan, 1.6, 0]", r"screens\.front: lower_right"),
        ("upper_left = [-1.6, 1.6, 2.4]", "upper_left = [-1.0, 1.6, 2.4]", r"screens\.front.*rectangle"),
        ("upper_left = [-1.6, 1.6, 2.4]", "upper_left = [-1.6, 1.6, 0]", "same place"),
        ("upper_left = [-1.6, 1.6, 2.4]", "upper_left = [-1.6, 1.6, -2.4]", "behind screen 'front'"),
        ("upper_left = [1.6", "top_left = [1.6", r"screens\.right.*top_left"),
        ('screen = "right"', 'screen = "rigth"', "is it 'right'"),
        ('screen = "right"', 'screen = "right", area = [0.5, 0, 1, 1]', "within 0 to 1"),
        ("size = [800, 600]", "size = [0, 600]", r"windows\[0\]\.size"),
        ('screen = "right"', 'screen = "right", tile = [0, 0, 1, 1.2]', "tile .* within 0 to 1"),
        ('screen = "right"', 'screen = "right", tile = [0, 0, 1, 0.001]', "tile is less than"),
        ('screen = "right"', 'screen = "right", gamma = [2, 2, 0]', "gamma"),
        ('screen = "right"', 'screen = "right", keystone = [[0, 0], [1, 0], [0, 1], [1, 1]]', "in order round"),
        ('[{ screen = "right" }]', '[{ screen = "right", eye = "left" }]\nstereo = "anaglyph"', "cannot name an eye"),
        ("origin = [20, 60]", 'stereo = "active"', r"windows\[0\]\.stereo"),
        ("eye = [", 'nodes = ["a", "a"]\neye = [', "'a' twice"),
        ("[sensor]", "[sensor", "line 7"),
        ("hpr = [180.0, -27.0, 0.0]", "", "hpr"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, why):
    assert old in CORNER
    (tmp_path / "room.toml").write_text(CORNER.replace(old, new))
    with pytest.raises(RoomError, match=why):
        Room.load(tmp_path / "room.toml")


def test_a_cluster_lists_its_nodes_and_survives_being_sent(tmp_path):
    text = CORNER.replace("origin = [20, 60]", 'node = "b"').replace("origin = [820, 60]", 'node = "a"')
    (file := tmp_path / "room.toml").write_text(text.replace('"right" }', '"right", gamma = [2, 2.2, 2.4] }'))
    room = Room.load(file)
    assert room.nodes == ("b", "a") and room.windows_of("a") == room.windows[1:]
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(room), type=Room) == room
    file.write_text('nodes = ["a", "console"]\n' + text.replace('node = "b"', ""))
    assert len(Room.load(file).windows_of("a")) == 2 and Room.load(file).windows_of("console") == ()
    file.write_text('nodes = ["a"]\n' + text)
    with pytest.raises(RoomError, match="'b' is not among the room's nodes"):
        Room.load(file)


def test_an_unknown_room_lists_the_presets():
    with pytest.raises(RoomError, match="three-wall"):
        Room.load("three_wall")


@given(st.tuples(*[st.floats(-360, 360)] * 3))
def test_angles_mean_what_they_do_in_panda3d(hpr):
    node = NodePath("sensor")
    node.set_hpr(*hpr)
    assert pytest.approx(np.array(node.get_mat())[:3, :3], abs=1e-4) == rotation(*hpr).T
