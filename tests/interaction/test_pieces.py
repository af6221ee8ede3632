"""What holds for every piece."""

import math
import subprocess
import sys

import pytest
from panda3d.core import NodePath

from cave_gestures import CaveError
from cave_gestures.events import status
from cave_gestures.interaction import EachFrame, Fly, Grab, ScaleAndTurn, Select, Teleport

PIECES = [Select, Grab, ScaleAndTurn, Fly, Teleport]
ENDINGS = {
    "the operator leaves": lambda scene, piece: scene.leave(),
    "the sensor is lost": lambda scene, piece: scene.cave.gestures.inject(status("sensor-lost", 0)),
    "the studio opens": lambda scene, piece: scene.cave.studio.open(),
    "it is switched off": lambda scene, piece: setattr(piece, "enabled", False),
    "it is destroyed": lambda scene, piece: piece.destroy(),
}


@pytest.fixture
def engage(scene, ball, slab):
    """Makes a piece, and presses select so that it is busy."""
    thing, ground = ball(0.18, 3, 1.43), slab(0, 0, 0)

    def make(kind):
        piece = kind(scene.cave, *{Fly: (), Teleport: (ground,)}.get(kind, (thing,)))
        if kind is ScaleAndTurn:
            scene.move(left_hand=(-0.2, 0, 1.35))
        scene.point_at((0, 4, 0) if kind is Teleport else thing)
        scene.cave.gestures.select(True)
        scene.step(0.1)
        assert piece.busy
        return piece

    make.thing = thing
    return make


def marks_on_show(scene):
    marks = (f"**/cave-{name}" for name in ("corners", "landing", "veil"))
    return [node for mark in marks for node in scene.cave.room.find_all_matches(mark) if not node.is_hidden()]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("kind", PIECES)
def test_it_lets_go_though_the_button_stays_down(scene, engage, kind, ending):
    piece = engage(kind)
    ENDINGS[ending](scene, piece)
    scene.step()
    assert not piece.busy
    scene.point_at((0, 1, 9))
    scene.step(1)
    before = engage.thing.get_mat(scene.cave.room), scene.cave.room.get_pos()
    scene.point_at((5, 1, 3), seconds=0.1)
    assert (engage.thing.get_mat(scene.cave.room), scene.cave.room.get_pos()) == before
    assert scene.cave.room.get_pos().length() < 0.2 and not piece.busy and not marks_on_show(scene)


@pytest.mark.parametrize("kind", PIECES)
def test_destroying_it_leaves_no_node_and_no_task(scene, engage, kind):
    def census():
        return set(scene.base.render.find_all_matches("**")), set(scene.base.taskMgr.mgr.tasks)

    before, piece = census(), engage(kind)
    for _ in range(2):
        piece.destroy()
    scene.step()
    assert census() == before and not piece.enabled


@pytest.mark.parametrize("kind", PIECES)
def test_it_goes_with_the_cave(scene, engage, kind):
    piece = engage(kind)
    scene.cave.destroy()
    scene.step()
    assert not (piece.enabled or piece.busy or scene.base.taskMgr.getTasksNamed("cave-interaction"))
    assert not scene.base.render.find("**/cave-*")
    with pytest.raises(CaveError, match="destroyed"):
        Fly(scene.cave)


@pytest.mark.parametrize("victim", ["piece", "cave", "thing"])
@pytest.mark.parametrize("handler", ["on_point", "on_select", "on_grab", "on_drop"])
def test_a_handler_may_remove_anything(scene, ball, handler, victim):
    thing, calls = ball(0, 3, 1.5), []

    def remove(_):
        calls.append(victim)
        {"piece": piece.destroy, "cave": scene.cave.destroy, "thing": thing.remove_node}[victim]()

    Fly(scene.cave, speed=1e-6)
    piece = (Select if handler in ("on_point", "on_select") else Grab)(scene.cave, thing, **{handler: remove})
    scene.point_at(thing)
    for pressed in (True, False):
        if not scene.cave.destroyed:
            scene.cave.gestures.select(pressed)
        scene.step(0.05)
    assert calls and not piece.busy


def test_a_handler_that_raises_is_logged_and_the_show_goes_on(scene, caplog):
    broken, seconds = EachFrame(scene.cave, lambda _: 1 / 0), []
    EachFrame(scene.cave, seconds.append)
    with pytest.raises(ZeroDivisionError):
        scene.step()
    scene.step()
    assert "a handler of EachFrame failed" in caplog.text and not broken.enabled and len(seconds) == 2


def test_each_frame_may_wait_for_an_operator(scene):
    always, attended = [], []
    EachFrame(scene.cave, always.append), EachFrame(scene.cave, attended.append, attended=True)
    scene.step(0.5)
    scene.leave()
    scene.step(0.5)
    assert sum(always) == pytest.approx(1) and len(attended) == 30


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda cave, thing: Select(thing, thing), "first argument"),
        (lambda cave, thing: Select(cave, "gem"), "must be a NodePath, not 'gem'"),
        (lambda cave, thing: Select(cave, thing, "open"), "on_select must be a function"),
        (lambda cave, thing: Grab(cave, [thing, NodePath()]), "empty NodePath"),
        (lambda cave, thing: Grab(cave, NodePath("bare")), "bare has nothing to point at"),
        (lambda cave, thing: ScaleAndTurn(cave, thing.get_top()), "holds the room itself"),
        (lambda cave, thing: ScaleAndTurn(cave, thing, smallest=2), r"smallest \(2\)"),
        (lambda cave, thing: Fly(cave, speed=math.nan), "speed must be more than 0, not nan"),
        (lambda cave, thing: Fly(cave, turning=-1), "turning must be"),
        (lambda cave, thing: Fly(cave, bounds=((1, 1, 1), (0, 0, 0))), "lowest corner"),
        (lambda cave, thing: Teleport(cave, None), "ground must be a NodePath"),
        (lambda cave, thing: Teleport(cave, thing, fade=0), "fade must be more than 0"),
        (lambda cave, thing: EachFrame(cave, None), "step must be a function"),
    ],
)
def test_bad_arguments_are_named_and_leave_nothing_behind(scene, ball, make, message):
    thing = ball(0, 3, 1.5)
    with pytest.raises((TypeError, ValueError), match=message):
        make(scene.cave, thing)
    assert not thing.children and not scene.base.taskMgr.getTasksNamed("cave-interaction")


def test_the_pieces_and_scenery_load_no_heavy_library():
    modules = "cave_gestures.interaction, cave_gestures.scenes.scenery, cave_gestures.scenes.models, sys"
    code = f"import {modules}; print(*{{'numba', 'sklearn', 'scipy', 'cv2'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
