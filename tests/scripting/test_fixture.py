import subprocess
import sys

import pytest
from panda3d.core import ClockObject, PNMImage

from cave_gestures import CaveError
from tests.conftest import PATIENCE

DOOR = """
import sys
from direct.showbase.ShowBase import ShowBase
import cave_gestures

class Hall(ShowBase):
    def __init__(self):
        super().__init__()
        self.cave = cave_gestures.init(self, source="kinect2")
        self.door = self.render.attach_new_node("door")
        self.set_background_color(1, 0, 0)
        self.render.set_two_sided(True)
        self.accept("gesture-wave", lambda _: base.door.hprInterval(2, (float(sys.argv[1]), 0, 0)).start())
        self.accept("gesture-clap", lambda _: 1 / 0)
        self.accept("gesture-push", self.fail_later)
        self.accept("window-event", print)
        self.taskMgr.add(lambda task: task.cont, "idle")

    async def fail_later(self, _):
        await self.cave.wait_for("wave", timeout=0.1)
        return 1 / 0

Hall().run()
raise RuntimeError("the show is over")
"""
USERS_TEST = """
import sys

def test_nothing_heavy_is_imported_until_it_is_used():
    assert not {"panda3d.core", "numpy"} & set(sys.modules)

def test_the_door(cave_scene):
    for _ in range(2):
        scene = cave_scene("door.py", arguments=[90])
        scene.point_at((0, 2, 1))
        scene.cave.inject("wave")
        scene.until(lambda: scene.base.door.get_h() == 90)
    assert scene.cave.gestures.worker_pid is None
    assert not {"numba", "sklearn", "scipy", "cv2", "mpi4py"} & set(sys.modules)
"""


@pytest.fixture
def door(tmp_path):
    (tmp_path / "door.py").write_text(DOOR)
    return tmp_path / "door.py"


def test_a_users_own_tests_need_no_display_and_nothing_heavy(door, monkeypatch):
    (door.parent / "test_door.py").write_text(USERS_TEST)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    command = [sys.executable, "-m", "pytest", "-p", "cave_gestures.testing"]
    done = subprocess.run(command, cwd=door.parent, capture_output=True, text=True, timeout=PATIENCE)
    assert "2 passed" in done.stdout, done.stdout


def test_time_passes_only_in_steps(cave_scene, door):
    scene = cave_scene(door, arguments=[60])
    scene.cave.inject("wave")
    scene.step()
    scene.step(seconds=1)
    assert scene.base.door.get_h() == pytest.approx(30, abs=1e-3)
    with pytest.raises(AssertionError, match="within 3 seconds"):
        scene.until(lambda: scene.base.door.get_h() > 60, seconds=3)


@pytest.mark.parametrize("gesture", ["clap", "push"])
def test_an_error_in_a_handler_or_a_coroutine_fails_the_test(cave_scene, door, gesture):
    scene = cave_scene(door)
    scene.cave.inject(gesture)
    with pytest.raises(ZeroDivisionError):
        scene.step(0.2)


def test_a_scene_leaves_nothing_behind(showbase, door):
    from contextlib import ExitStack

    from cave_gestures.testing.scene import SceneUnderTest

    def state():
        return (
            sorted(task.name for task in showbase.taskMgr.mgr.tasks),
            {event: set(showbase.messenger.whoAccepts(event)) for event in showbase.messenger.getEvents()},
            set(showbase.render.children),
            showbase.render.get_state(),
            showbase.win and tuple(showbase.get_background_color()),
            ClockObject.get_global_clock().mode,
            base,  # noqa: F821
        )

    before = state()
    with ExitStack() as undo:
        scene = SceneUnderTest(showbase, undo, door, arguments=[90])
        scene.cave.inject("wave")
        scene.step(0.5)
        turned = scene.base.door.get_h()
    assert state() == before
    showbase.taskMgr.step()
    showbase.taskMgr.step()
    assert scene.base.door.get_h() == turned


def test_the_operator_enters_points_and_leaves(cave_scene):
    scene = cave_scene(room="three-wall")
    scene.cave.room.set_pos_hpr((5, 0, 0), (90, 0, 0))
    (lamp := scene.base.render.attach_new_node("lamp")).set_pos(2, 1, 2)
    scene.move(head=(0.1, 0, 1.7))
    assert scene.cave.snapshot.pointer is None and scene.cave.snapshot.eye == (0.1, 0, 1.7)
    scene.point_at(lamp, "left", seconds=0.5)
    ray = scene.cave.snapshot.pointer
    toward = lamp.get_pos(scene.cave.room) - scene.cave.left_hand.get_pos()
    assert ray.direction == pytest.approx(tuple(toward.normalized()), abs=1e-5)
    scene.leave()
    assert [event.name for event in scene.events] == ["operator-entered", "operator-left"]


def test_a_picture_can_be_taken(cave_scene, drawing, door, tmp_path):
    cave_scene().base.win.disable_clears()  # as an earlier scene's post-processing does
    cave_scene(door).cave.screenshot(tmp_path / "hall.png")
    assert tuple(PNMImage(str(tmp_path / "hall.png")).get_xel(20, 20)) == (1, 0, 0)


def test_recording_fails_for_want_of_a_worker(cave_scene):
    scene = cave_scene()
    take = scene.cave.gestures.record("roof")
    scene.until(take.done)
    assert "no worker" in str(take.exception())


def test_mistakes_are_named(cave_scene, tmp_path):
    (tmp_path / "empty.py").write_text("")
    for mistake, complaint in (
        (lambda: cave_scene(tmp_path / "empty.py"), "did not call"),
        (lambda: cave_scene("missing.py"), "no script missing.py"),
        (lambda: cave_scene(rooms="corner"), "is it 'room'"),
        (lambda: cave_scene().move(nose=(0, 0, 0)), "no joint 'nose'"),
    ):
        with pytest.raises(CaveError, match=complaint):
            mistake()
