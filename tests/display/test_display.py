from contextlib import closing
from itertools import combinations

import cv2
import numpy as np
import pytest
from cave_gestures.scenes.shapes import BALL, lines, turned
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from panda3d.core import LPoint2, LPoint3, NodePath

from cave_gestures import CaveError, Person, Room
from cave_gestures.display import open_display, window_sizes
from cave_gestures.display.projection import ScreenCamera
from cave_gestures.display.unfolding import unfold
from cave_gestures.geometry import Pose, as_point, rotation
from cave_gestures.room import Screen, Viewport, Window

EYES = [(0, -0.4, 1.65), (0.9, 0.7, 1.2), (-1.1, -0.2, 1.9), (0.3, 1.1, 0.7)]


def picture(display, eye, folder, people=()):
    display.show(eye, people)
    display.screenshot(folder / "shot.png")
    return cv2.imread(str(folder / "shot.png"))[..., ::-1].astype(int)


def lit_points(image, room, widths):
    """For each screen, the places in the room of its lit pixels."""
    left = 0
    for window, (width, height) in zip(room.windows, widths, strict=True):
        rows, columns = np.nonzero(image[:height, left : left + width, 0] > 128)
        for view in window.viewports:
            u, v = ((np.c_[columns + 0.5, height - rows - 0.5] / (width, height) - view.area[:2]) / view.area[2:]).T
            screen, inside = room.screens[view.screen], (0 <= u) & (u <= 1) & (0 <= v) & (v <= 1)  # noqa: SIM300
            yield (
                view.screen,
                screen.lower_left + np.outer(u[inside], screen.across) + np.outer(v[inside], screen.upward),
            )
        left += width


@pytest.mark.parametrize(
    ("name", "seam", "start", "end"),
    [
        ("three-wall", ("left", "front"), (-9, -1, 0.4), (1, 7, 2)),
        ("three-wall", ("front", "right"), (-1, 7, 2), (9, -1, 0.4)),
        ("corner", ("front", "right"), (-1, 7, 0.5), (9, -1, 1.8)),
        ("four-sided", ("front", "floor"), (-0.6, -1, -1.5), (0.8, 8, 1.5)),
        ("four-sided", ("left", "floor"), (1, -0.5, -1.5), (-8, 0.6, 1.5)),
        ("four-sided", ("right", "floor"), (-1, -0.5, -1.5), (8, 0.6, 1.5)),
    ],
)
def test_a_straight_line_stays_straight_across_a_seam_for_a_moving_eye(drawing, tmp_path, name, seam, start, end):
    """Seen from the eye, every lit pixel must lie in the one plane that holds the line."""
    room = Room.load(name)
    drawing.set_background_color(0, 0, 0)
    lines([[start, end]], 1, (1, 1, 1, 1)).reparent_to(drawing.render)
    with closing(open_display(drawing, room, drawing.render.attach_new_node("room"), "walls")) as display:
        display.antialias = 0  # so that each pixel of the line is fully lit
        sizes = [tuple(output.get_size()) for output in display.outputs]
        for eye in EYES:
            normal = np.cross(np.subtract(start, eye), np.subtract(end, eye))
            lit = dict(lit_points(picture(display, eye, tmp_path), room, sizes))
            pixel = 2.4 / (sizes[0][1] * room.windows[0].viewports[0].area[3])
            for screen in seam:
                assert len(lit[screen]) > 10
                assert np.abs((lit[screen] - eye) @ normal).max() / np.linalg.norm(normal) < 1.2 * pixel
            assert np.linalg.norm(lit[seam[0]][:, None] - lit[seam[1]], axis=2).min() < 4 * pixel


@given(st.tuples(*[st.floats(-360, 360)] * 3), st.tuples(st.floats(-3, 3), st.floats(-3, 1.4), st.floats(-3, 3)))
def test_any_screen_fills_its_viewport_from_any_eye(hpr, eye):
    turn = rotation(*hpr)
    screen = Screen(*(as_point(turn @ corner) for corner in ((-1, 1.5, -0.2), (2, 1.5, -0.2), (-1, 1.5, 2))))
    room, root = Room({"it": screen}, (Window((9, 9), (Viewport("it"),)),), Pose(), eye=(0, 0, 0)), NodePath("room")
    camera = ScreenCamera("it", room, root)
    camera.look_from(as_point(turn @ eye))
    for corner, expected in zip(screen.corners, ((-1, -1), (1, -1), (1, 1), (-1, 1)), strict=True):
        camera.node.node().get_lens().project(
            camera.node.get_relative_point(root, LPoint3(*corner)), found := LPoint2()
        )
        assert tuple(found) == pytest.approx(expected, abs=2e-3)


def test_an_eye_behind_a_wall_is_reported_once(caplog):
    camera = ScreenCamera("front", Room.load("corner"), NodePath("room"))
    for _ in range(3):
        camera.look_from((0, 2, 1))
    assert caplog.text.count("behind screen 'front'") == 1


@pytest.mark.parametrize("view", ["unfolded", "model"])
def test_a_preview_shows_what_each_wall_shows(drawing, tmp_path, view):
    drawing.set_background_color(0, 0, 0)
    for channel, place in enumerate([(-4, 0.5, 1.3), (0, 4, 1.3), (4, 0.5, 1.3)]):
        ball = turned(BALL, 8)
        ball.set_pos(place)
        ball.set_color(*np.eye(3)[channel], 1)
        ball.reparent_to(drawing.render)
    with closing(
        open_display(drawing, Room.load("four-sided"), drawing.render.attach_new_node("room"), view)
    ) as display:
        image = picture(display, EYES[0], tmp_path, (Person(1, {"head": EYES[0]}),))
    columns = [np.nonzero((np.abs(image - 255 * colour) < 40).all(axis=2))[1] for colour in np.eye(3)]
    seen = [found.mean() for found in columns if len(found) > 10]
    assert len(seen) >= (3 if view == "unfolded" else 2) and seen == sorted(seen)


def test_unfolded_screens_share_their_seams_and_do_not_overlap():
    room = Room.load("four-sided")
    apart = Screen((5, 9, 0), (6, 9, 0), (5, 9, 1))
    laid = unfold(room.screens | {"apart": apart})
    assert laid["left"][1] == pytest.approx(laid["front"][0]) == laid["floor"][3]
    for a, b in combinations(laid.values(), 2):
        assert any(min(p(a).max(), p(b).max()) - max(p(a).min(), p(b).min()) < 1e-9 for p in (np.real, np.imag))


def test_closing_gives_the_window_back(drawing):
    def state():
        return drawing.graphicsEngine.get_num_windows(), set(drawing.win.active_display_regions)

    before = state()
    for view in ("walls", "model"):
        open_display(drawing, Room.load("corner"), drawing.render.attach_new_node("room"), view).close()
        assert state() == before
    with pytest.raises(CaveError, match="unfolded"):
        open_display(drawing, Room.load("corner"), drawing.render, "flat")


def cluster(count):
    windows = tuple(Window((64 + n, 48), (Viewport("front"),), node=f"node-{n // 2}") for n in range(count))
    return replace(Room.load("corner"), windows=windows, nodes=("console", *(f"node-{n}" for n in range(count // 2))))


@pytest.mark.parametrize(
    ("count", "node", "sizes"),
    [
        (4, "node-1", [(66, 48), (67, 48)]),
        (2, None, [(64, 48), (65, 48)]),
        (2, "console", [(1280, 720)]),
        (48, None, [(1280, 720)]),
    ],
)
def test_a_node_opens_its_own_windows_or_else_a_preview(drawing, caplog, count, node, sizes):
    assert window_sizes(cluster(count), "walls", node) == sizes
    with closing(open_display(drawing, cluster(count), drawing.render.attach_new_node("room"), "walls", node)) as shown:
        assert [tuple(output.size) for output in shown.outputs[1:]] == sizes[1:]
    assert ("shows a preview" in caplog.text) == (count == 48)


def test_an_unknown_node_is_refused(base):
    with pytest.raises(CaveError, match="is it 'node-1'"):
        open_display(base, cluster(4), base.render, "walls", "node1")
