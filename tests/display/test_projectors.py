import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cave_gestures import CaveError
from cave_gestures.display.blending import share_of_light
from cave_gestures.room import Viewport, Window
from cave_gestures.room.warp import Warp, lattice
from tests.display.pixels import centre

SIZE = (400, 300)
WHOLE_WALL = Window(SIZE, (Viewport("front"),))
QUARTERS = [(left, bottom, 0.6, 0.6) for bottom in (0, 0.4) for left in (0, 0.4)]
KEYSTONE = ((0.1, 0.1), (0.95, 0.0), (0.8, 0.9), (0.2, 0.7))


def projectors(**settings):
    """Four, with pixels of the whole wall's size, in one window."""
    areas = [(left, bottom, 0.5, 0.5) for bottom in (0, 0.5) for left in (0, 0.5)]
    tiles = zip(areas, QUARTERS, strict=True)
    return Window((480, 360), tuple(Viewport("front", area, tile, **settings) for area, tile in tiles))


def thrown(image):
    """Each projector's picture, in its place on the wall."""
    parts = [part for half in np.vsplit(image, 2) for part in np.hsplit(half, 2)]
    wall = np.zeros((4, 300, 400, 3))
    for layer, part, (left, bottom, _, _) in zip(wall, parts, QUARTERS, strict=True):
        layer[round(300 * bottom) :, round(400 * left) :][:180, :240] = part
    return wall


@pytest.fixture
def scene(rig, drawing, ball):
    drawing.set_background_color(0.8, 0.6, 0.4)
    ball((0.2, 4, 0.7), 0.9, (0.2, 0.4, 1))


def test_tiles_show_their_own_parts_of_the_wall(rig, scene):
    (walls := rig(WHOLE_WALL, projectors())).display.antialias = 0  # so that there are only two colours
    whole, tiled = walls.look(eye=(0.3, 0.2, 1.5))
    for layer in thrown(tiled):
        lit = layer.any(axis=2)
        assert len(np.unique(layer[lit], axis=0)) == 2
        assert (layer != whole).any(axis=2)[lit].sum() < 10


@pytest.mark.parametrize("gamma", [1.0, 2.2, (1.8, 2.2, 2.8)])
def test_blended_light_adds_up_to_that_of_one_projector(rig, scene, gamma):
    whole, tiled = rig(WHOLE_WALL, projectors(blend=True, gamma=gamma)).look()
    layers = thrown(tiled)
    seen = (layers ** np.array(gamma)).sum(axis=0) ** (1 / np.array(gamma))
    assert np.percentile(np.abs(seen - whole), 99.9) <= 2
    fading = layers[0, 10, 150:240, 0]
    assert (
        fading[0] == whole[10, 150, 0] and fading[-1] < 6 and -7 < np.diff(fading).min() <= np.diff(fading).max() <= 0
    )


@given(st.lists(st.tuples(*[st.floats(0, 0.5)] * 2, *[st.floats(0.1, 0.5)] * 2), min_size=1, max_size=6, unique=True))
def test_any_tiles_share_out_all_the_light(tiles):
    at = np.linspace(0.003, 0.997, 41)
    covered = sum(np.outer((y <= at) & (at <= y + h), (x <= at) & (at <= x + w)) for x, y, w, h in tiles) > 0
    assert sum(share_of_light(tile, tiles, at, at) for tile in tiles) == pytest.approx(covered.astype(float))


def test_a_tile_is_not_blended_with_the_other_eyes(rig, scene):
    left, right = (
        Viewport("front", tile=t, eye=eye, blend=True) for t, eye in zip(QUARTERS[:2], ("left", "right"), strict=True)
    )
    assert rig(Window(SIZE, (left,)), Window(SIZE, (right,))).look()[0][0, -1].tolist() == [204, 153, 102]


def test_a_keystone_is_a_true_perspective(rig, ball, opengl):
    ball((0.8, 1.6, 0.6), 0.05)
    room = rig(Window((800, 600), (Viewport("front", keystone=KEYSTONE),)))
    perspective = cv2.getPerspectiveTransform(np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]), np.float32(KEYSTONE))
    spot = cv2.perspectiveTransform(np.float32([[(0.75, 0.25)]]), perspective)[0, 0]
    assert centre(room.look()[0]) == pytest.approx(spot * (800, 600), abs=0.5)
    output = room.display.outputs[1]
    assert room.display.under(output, *spot) == pytest.approx((0.8, 1.6, 0.6), abs=0.003)
    assert room.display.under(output, 0.02, 0.98) is None


def test_a_mesh_moves_each_eyes_picture_and_leaves_black_around_it(rig, ball, drawing, tmp_path, opengl):
    taken = lattice(17, 17)
    shown = 0.1 + 0.8 * np.dstack([taken[..., 0] ** 2, taken[..., 1]])
    (tmp_path / "bent.obj").write_text(Warp.from_grid(shown, taken).as_obj())
    ball((1.6, 3.6, 1.65), 0.08)
    room = rig(Window((800, 600), (Viewport("front", warp="bent.obj"),), stereo="anaglyph"), eye_distance=0.4)
    (image,) = room.look()
    for channel, x in ((0, 0.7), (2, 0.9)):
        expected = 0.1 + 0.8 * np.array([((x + 1.6) / 3.2) ** 2, 1.65 / 2.4])
        assert centre(image[..., channel]) == pytest.approx(expected * (800, 600), abs=1)
    drawing.set_background_color(1, 1, 1)
    (image,) = room.look()
    assert image[61:539, 81:719].min() == 255 and image[:59].max() == image[:, 721:].max() == 0


def test_a_blend_is_warped_with_its_picture(rig, scene, opengl):
    straight = projectors(blend=True)
    mirrored = projectors(blend=True, keystone=((1, 0), (0, 0), (0, 1), (1, 1)))
    one, other = rig(straight, mirrored).look()
    assert np.percentile(np.abs(one[:180, :240] - other[:180, :240][:, ::-1]), 99.9) <= 1


def test_a_mask_dims_the_projectors_own_pixels(rig, scene, tmp_path):
    mask = np.full((30, 50), 65535, np.uint16)
    mask[:15, :25] = 32768
    cv2.imwrite(str(tmp_path / "mask.png"), mask)
    (image,) = rig(Window(SIZE, (Viewport("front", mask="mask.png"),))).look()
    assert image[-5, 5] == pytest.approx((102, 77, 51), abs=1)
    assert image[-5, -5].tolist() == image[5, 5].tolist() == [204, 153, 102]


def test_the_mouse_finds_the_wall_through_a_tile_in_either_eye(rig):
    display = rig(replace(projectors(), stereo="side-by-side")).display
    for x in (0.375, 0.875):
        assert display.under(display.outputs[1], x, 0.25) == pytest.approx((0.64, 1.6, 0.72))


@pytest.mark.parametrize(
    ("key", "content", "why"),
    [
        ("warp", None, "no such file"),
        ("warp", "v 0 0 0\nf 1/1 2/2 3/3", "line 2"),
        ("mask", "words", "must be a PNG"),
    ],
)
def test_a_bad_file_is_named_and_leaves_no_window_open(rig, drawing, tmp_path, key, content, why):
    if content:
        (tmp_path / "bad.file").write_text(content)
    before = drawing.graphicsEngine.get_num_windows()
    with pytest.raises(CaveError, match=rf"bad\.file.*{why}"):
        rig(Window(SIZE, (Viewport("front", **{key: "bad.file"}),)))
    assert drawing.graphicsEngine.get_num_windows() == before
