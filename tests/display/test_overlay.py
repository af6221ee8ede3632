import numpy as np
import pytest

from cave_gestures import Person, Room
from cave_gestures.display.pattern import grid
from cave_gestures.room import Viewport, Window

WALLS = [Window((640, 640 if name == "floor" else 480), (Viewport(name),)) for name in ("left", "front", "floor")]


def reaching(y, hidden=()):
    return (Person(1, {"head": (0, 0, 1.6), "right_hand": (0, y, 0.1)}, hidden=hidden),)


def test_a_grid_fades_in_on_the_screen_that_somebody_nears(rig):
    room = rig(*WALLS)
    seen = [room.look(people=reaching(y)) for y in (1.15, 1.27, 1.38, 1.55, 1.7, 0.5)]
    far, near, nearer, touching, through, gone = (front.mean() for _, front, _ in seen)
    assert far == gone == 0 < near < nearer < touching == through
    assert not any(left.any() or floor.any() for left, _, floor in seen)
    assert not room.look(people=reaching(1.55, hidden=("right_hand",)))[1].any()


def test_a_notice_shows_low_on_each_upright_screen(rig):
    room = rig(*WALLS)
    room.display.notice = "Simulated"
    left, front, floor = room.look()
    assert left[:40].any() and front[:40].any() and not (front[40:].any() or floor.any())
    room.display.notice = None
    assert not room.look()[1].any()


def test_the_grid_can_be_switched_off(rig):
    assert not rig(WALLS[1], guard=0).look(people=reaching(1.55))[0].any()


def test_the_pattern_hides_the_scene_and_runs_across_seams(rig, ball):
    room = rig(*WALLS)
    room.display.test_pattern = True
    left, front, floor = room.look()
    ball((0, 1, 1.2), 0.5)
    assert (room.look(eye=(1, 0, 1))[1] == front).all()
    assert (left[240:380] != front[240:380]).any() and (left[:180] == front[:180]).all()  # only the names differ
    for one, other in ((left[:, -6], front[:, 5]), (front[5], floor[-6])):
        assert (one == other).all() and np.count_nonzero(np.diff(one[:, 1] > 80)) >= 10
    room.display.test_pattern = False
    assert not room.look()[0].any()


def test_each_eye_has_its_own_mark(rig):
    room = rig(Window((1280, 480), (Viewport("front"),), stereo="side-by-side"))
    room.display.test_pattern = True
    left, right = np.hsplit(room.look()[0], 2)
    room.display.swap_eyes = True
    assert (np.hstack([right, left]) != room.look()[0]).mean() < 0.002 < (left != right).mean()
    columns = np.nonzero((left - right).min(axis=2) > 180)[1]
    assert len(columns) > 100 and columns.max() < 320


def test_grid_lines_are_at_whole_steps_of_the_room():
    screen = Room.load("four-sided").screens["right"]
    upright = {screen.at(start[0] / 3.2, 0)[1] for start, end in grid(screen, 1.0) if start[0] == end[0]}
    assert sorted(upright) == pytest.approx([-1.6, -1, 0, 1, 1.6])
