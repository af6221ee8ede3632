"""Cylinders, and walls of monitors."""

import tomllib
from contextlib import closing

import numpy as np
import pytest
from msgspec.structs import replace

from cave_gestures import Person, Room
from cave_gestures.display import open_display
from cave_gestures.room import Viewport, Window
from cave_gestures.room.checking import survey
from cave_gestures.room.wall import faced_wall
from tests.display.pixels import centre
from tests.manual import blocks

SENSOR = "[sensor]\nposition = [0.0, 1.9, 1.2]\nhpr = [180.0, 0.0, 0.0]\n"
CYLINDER, MONITORS = (f"{SENSOR}{text}" for text in blocks("docs/screens.md", "toml"))
SEPARATE = SENSOR + "".join(
    f"[screens.t{x}{z}]\nlower_left = [{1.22 * x - 1.82:.2f}, 2, {0.7 * z + 0.5}]\n"
    f"lower_right = [{1.22 * x - 0.62:.2f}, 2, {0.7 * z + 0.5}]\n"
    f"upper_left = [{1.22 * x - 1.82:.2f}, 2, {0.7 * z + 1.175}]\n"
    f"[[windows]]\nsize = [160, 90]\nviewports = [{{ screen = 't{x}{z}' }}]\n"
    for x in range(3)
    for z in range(3)
)


def load(text):
    return Room.from_table(tomllib.loads(text))


@pytest.fixture
def show(rig):
    def make(text, window):
        room = load(text)
        return rig(window, screens=Room.load("four-sided").screens | room.screens, cylinders=room.cylinders), room

    return make


@pytest.mark.parametrize("text", [CYLINDER, MONITORS, SEPARATE], ids=["cylinder", "monitors", "separate monitors"])
def test_a_correct_room_passes_its_check_and_is_drawn(cli, tmp_path, text):
    (tmp_path / "room.toml").write_text(text)
    assert "no mistakes" in cli("room", "check", "room.toml").stdout


@pytest.mark.parametrize(
    ("text", "old", "new", "why"),
    [
        (CYLINDER, "arc = [-90, 90]", "arc = [90, -90]", "cylinders.curve: arc is"),
        (CYLINDER, "radius = 2.5", "radius = 2500", "must be in metres"),
        (CYLINDER, "radius = 2.5", "radius = 2.5\ncentre = [4, 0]", "outside cylinder 'curve'"),
        (MONITORS, "bezel = 0.004", "bezel = 4", "screens.wall: bezel is 4"),
        (MONITORS, 'screen = "wall"', 'screen = "wall", columns = [2, 5]', "of its 4 `columns`"),
        (SEPARATE, "[0.62, 2, ", "[0.5, 2, ", "gap or overlap of 10.0 cm"),
    ],
    ids=range(6),
)
def test_a_mistake_is_named(tmp_path, text, old, new, why):
    (tmp_path / "room.toml").write_text(text.replace(old, new))
    assert why in str([each for each in survey(tmp_path / "room.toml").findings if each.level != "note"])


@pytest.mark.parametrize("eye", [(0, 0, 1.65), (1.5, 0.9, 1.1), (-1.9, -0.6, 2)])
def test_on_a_cylinder_each_eye_sees_a_point_where_its_ray_meets_the_curve(opengl, show, ball, eye):
    walls, room = show(CYLINDER, Window((1600, 256), (Viewport("curve"),), stereo="side-by-side"))
    cylinder = room.cylinders["curve"]
    for across in (0.07, 0.2, 0.33, 0.5, 0.71, 0.93):  # 0.2 is where two cameras meet
        node = ball(place := eye + 3 * np.subtract(cylinder.at(across, 0.3), eye), 0.1)
        for side, image in zip((-1, 1), np.hsplit(walls.look(eye, (0, 0, 0))[0], 2), strict=True):
            own = np.add(eye, (side * room.eye_distance / 2, 0, 0))
            assert centre(image) == pytest.approx(np.multiply(cylinder.aim(own, place - own), (800, 256)), abs=0.5)
        node.remove_node()


def test_what_is_behind_a_bezel_is_hidden_and_the_rest_is_in_its_place(show, ball):
    window = replace(load(MONITORS.replace("bezel = 0.004", "bezel = 0.08")).windows[0], size=(960, 405))
    walls, room = show(MONITORS, window)
    screen, eye, viewport = room.screens["wall"], (0.5, 0, 1.4), window.viewports[6]
    behind = ball(np.array(screen.at(0.5, 0.5)), 0.03)
    assert not walls.look(eye)[0].any()
    behind.set_pos(*(eye + 2 * np.subtract(screen.part(viewport.tile).at(0.25, 0.75), eye)))
    behind.set_scale(0.1)
    assert centre(walls.look(eye)[0]) == pytest.approx((240 * 2.25, 135 * 1.75), abs=0.5)


@pytest.mark.parametrize("text", [MONITORS, SEPARATE], ids=["monitors", "separate monitors"])
def test_the_studio_opens_before_the_operator_across_the_monitors(cave_scene, tmp_path, text):
    (tmp_path / "room.toml").write_text(text.replace("[7680, 3240]", "[768, 324]"))
    scene = cave_scene(room=tmp_path / "room.toml")
    scene.move()
    scene.cave.studio.open()
    scene.step()
    x, y, z = scene.cave.studio.buttons["Close"]
    assert 1 < x < 1.45 and y == pytest.approx(2) and z > 1.9


def test_on_a_cylinder_the_faced_wall_is_the_part_ahead():
    facing_right = Person(1, {"head": (0, 0, 1.6)}, head_hpr=(-45, 0, 0))
    plane = faced_wall(load(CYLINDER), facing_right, (0, 0, 1.6)).plane
    assert plane.inward == pytest.approx((-0.7071, -0.7071, 0), abs=0.01) and plane.size[0] > 2.5


@pytest.mark.parametrize("view", ["unfolded", "model"])
def test_a_cylinder_has_previews(opengl, drawing, tmp_path, view):
    with closing(open_display(drawing, load(CYLINDER), drawing.render.attach_new_node("room"), view)) as display:
        display.test_pattern = True
        display.show((0, 0, 1.65), ())
        assert display.under(drawing.win, 0.5, 0.55)[1] > 2.4
