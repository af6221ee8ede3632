"""The engine's own features, in pixels: filters, billboards, fog, antialiasing and 2D scenes."""

import subprocess
import sys

import numpy as np
import pytest
from direct.filter.CommonFilters import CommonFilters
from direct.filter.FilterManager import FilterManager
from panda3d.core import CardMaker, Fog, LODNode, Shader, Texture

from cave_gestures.room import Viewport, Window
from tests.conftest import PATIENCE
from tests.display.pixels import centre

pytestmark = pytest.mark.usefixtures("opengl")

CORNER = (Viewport("front", (0, 0, 0.5, 1)), Viewport("right", (0.5, 0, 0.5, 1)))
MONO, STEREO = Window((480, 180), CORNER), Window((960, 180), CORNER, stereo="side-by-side")
WARPED = Window((240, 180), (Viewport("left", keystone=((0, 0), (1, 0), (1, 1), (0, 1))),), stereo="anaglyph")
OFF_CENTRE = (0.7, -0.5, 1.5)
VERTEX = """#version 120
uniform mat4 p3d_ModelViewProjectionMatrix; attribute vec4 p3d_Vertex; attribute vec2 p3d_MultiTexCoord0;
varying vec2 at;
void main() { gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex; at = p3d_MultiTexCoord0; }"""
FRAGMENT = """#version 120
uniform sampler2D picture; uniform vec3 tint; varying vec2 at;
void main() { gl_FragColor = vec4(tint * texture2D(picture, at).rgb, 1); }"""


def card(parent, *frame):
    maker = CardMaker("card")
    maker.set_frame(*frame)
    return parent.attach_new_node(maker.generate())


@pytest.fixture
def balls(ball):
    for place in ((0, 4, 1.5), (4, 0, 1.2), (-4, 0, 1.4)):
        ball(place, 0.4)


@pytest.fixture
def filters(drawing):
    if drawing.pipe.get_type().name.startswith("egl"):
        pytest.skip("Cg does not work under EGL, so another test runs this one on a virtual screen")
    yield (made := CommonFilters(drawing.win, drawing.cam))
    made.cleanup()
    made.manager.ignore_all()


@pytest.mark.parametrize("early", [True, False], ids=["before init", "after init"])
def test_common_filters_apply_to_every_wall_and_eye_and_can_be_removed(filters, rig, balls, early):
    assert not early or filters.set_inverted()
    walls = rig(MONO, STEREO, WARPED)
    assert early or filters.set_inverted()
    inverted = walls.look()
    filters.del_inverted()
    for filtered, plain in zip(inverted, walls.look(), strict=True):
        assert plain.max() == 255 and np.abs(255 - filtered - plain).mean() < 0.3


def test_a_filter_of_several_passes_reads_each_pictures_own_textures(filters, rig, balls):
    walls = rig(STEREO)
    plain = np.hsplit(walls.look()[0], 4)
    assert filters.set_bloom(blend=(0.3, 0.4, 0.3, 0), size="medium", intensity=3)
    for glowing, before in zip(np.hsplit(walls.look()[0], 4), plain, strict=True):
        assert (glowing > 20).sum() > 1.5 * (before > 20).sum() and centre(glowing) == pytest.approx(
            centre(before), abs=2.5
        )


def test_common_filters_on_a_virtual_screen(virtual_screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", virtual_screen)
    command = [
        sys.executable,
        "-m",
        "pytest",
        __file__,
        "-k",
        "every_wall_and_eye_and or several_passes",
        "-p",
        "no:cacheprovider",
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0 and "3 passed" in done.stdout, done.stdout


def test_a_scenes_own_shader_follows_its_inputs_and_the_studio_keeps_its_colours(drawing, rig, balls, ball):
    walls, manager = rig(MONO), FilterManager(drawing.win, drawing.cam)
    walls.display.keep_plain(ball((-1, 3, 0.5), 0.2, (0, 0, 1)))
    quad = manager.render_scene_into(colortex=(picture := Texture()))
    quad.set_shader(Shader.make(Shader.SL_GLSL, VERTEX, FRAGMENT))
    try:
        for tint in ((1, 0, 0), (0, 1, 0)):
            quad.set_shader_inputs(picture=picture, tint=tint)
            front, right = np.hsplit(walls.look()[0], 2)
            assert [*right.max(axis=(0, 1)) / 255] == [*tint] and front[..., 2].max() == 255
    finally:
        manager.cleanup()
        manager.ignore_all()


@pytest.mark.parametrize("late", [False, True], ids=["new", "made of an old node"])
def test_an_eye_relative_billboard_is_one_upright_picture_across_a_seam_in_each_eye(drawing, rig, late):
    walls, holder = rig(STEREO), drawing.render.attach_new_node("holder")
    holder.set_pos_hpr((2.8, 4.4, 1.5), (0, 0, 50))
    label = card(holder, -1.5, 1.5, -0.4, 0.4)
    walls.look() if late else None
    label.set_billboard_point_eye()
    for _ in range(5 * late):
        walls.look()
    for eye in np.hsplit(walls.look(OFF_CENTRE, (0, 0, 0))[0], 2):
        left, right = (np.flatnonzero(eye[:, column, 0] > 128) for column in (239, 240))
        assert len(left) > 10 and np.abs(left[[0, -1]] - right[[0, -1]]).max() <= 1
        assert np.ptp([np.flatnonzero(column > 128).mean() for column in eye[..., 0].T if column.max() > 128]) < 2


def test_a_billboard_that_takes_the_place_of_another_is_mended_in_its_first_frame(drawing, rig):
    walls, pictures = rig(MONO), []
    for number in range(60):  # more than a frame's sweep gets through
        drawing.render.attach_new_node(f"empty {number}")
    for _ in range(3):
        label = card(drawing.render, -1.5, 1.5, -0.4, 0.4)
        label.set_pos(2.8, 4.4, 1.5)
        label.set_billboard_point_eye()
        pictures.append(walls.look(OFF_CENTRE)[0])
        label.remove_node()
    assert pictures[0].max() > 128 and all(np.array_equal(pictures[0], each) for each in pictures)


@pytest.mark.parametrize("mode", ["linear", "exponential"])
def test_fog_is_as_thick_on_both_sides_of_a_seam(drawing, rig, mode):
    fog, slab = Fog("fog"), card(drawing.render, -1, 1, -2, 2)
    fog.set_color(0, 0, 0)
    fog.set_linear_range(0, 6) if mode == "linear" else fog.set_exp_density(0.3)
    slab.set_pos_hpr((3, 4.9, 1.5), (-30, 0, 0))
    slab.set_fog(fog)
    left, right = rig(MONO).look(OFF_CENTRE)[0][110, 239:241, 0]
    assert 40 < left < 200 and left == pytest.approx(right, abs=3)


def test_every_wall_and_eye_shows_the_same_level_of_detail(drawing, rig, ball):
    levels = drawing.render.attach_new_node(LODNode("levels"))
    levels.set_pos(4, 0, 1.5)
    for colour, switch in (((1, 0, 0), (4, 0)), ((0, 1, 0), (99, 4))):
        levels.node().add_switch(*switch)
        ball((0, 0, 0), 0.5, colour).reparent_to(levels)
    [image] = rig(STEREO).look((0.01, 0, 1.5), (0, 0, 0))
    assert [*image.max(axis=(0, 1))] == [255, 0, 0]


def test_edges_are_smooth_unless_that_is_turned_off(rig, balls):
    walls = rig(MONO, STEREO, WARPED)
    assert all(len(np.unique(image)) > 3 for image in walls.look())
    walls.display.antialias = 0
    assert [len(np.unique(image)) for image in walls.look()[:2]] == [2, 2]


def test_aspect2d_fills_the_front_wall_alone_in_both_eyes(drawing, rig):
    walls = rig(STEREO)
    square = card(drawing.a2dTopRight, -0.5, 0, -0.5, 0)
    images = np.hsplit(walls.look()[0], 4)
    square.remove_node()
    for front, right in (images[:2], images[2:]):
        assert not right.any() and front[135:, 195:].all() and (front[..., 0] > 0).sum() == 45 * 45
    assert drawing.get_aspect_ratio() == pytest.approx(4 / 3)
    walls.display.close()
    assert drawing.get_aspect_ratio() == 4
