"""ShowBase's camera follows the head, or carries the room of an ordinary program."""

import cv2
import numpy as np
import pytest

ORDINARY = """
from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker

class App(ShowBase):
    def __init__(self):
        super().__init__()
        self.disableMouse()
        self.setBackgroundColor(0, 0, 0)
        self.camera.setPosHpr(50, 20, 7, 90, 0, 0)
        for at, colour in {(50, -4980, 7): (1, 0, 0), (-4950, 20, 7): (0, 1, 0), (50, 5020, 7): (0, 0, 1)}.items():
            model = self.loader.loadModel("ball.bam")
            model.reparentTo(self.render)
            model.setPos(at)
            model.setScale(900)
            model.setColor((*colour, 1), 1)
            model.setTextureOff(1)
        self.taskMgr.add(self.check)

    def check(self, task):
        assert tuple(self.camera.getPos()) == (50, 20, 7)
        return task.cont

App().run()
"""


def test_what_hangs_on_the_camera_follows_the_head_until_the_cave_is_destroyed(cave_scene, drawing, caplog):
    scene = cave_scene(room="three-wall")
    base, room = scene.base, scene.cave.room
    room.set_pos_hpr((10, 0, 0), (90, 0, 0))
    scene.move(head=(0.5, 0.2, 1.4))
    assert base.cam.get_pos(base.render).almost_equal((9.8, 0.5, 1.4), 1e-4) and base.cam.get_h(
        base.render
    ) == pytest.approx(90)
    base.camera.set_y(-20)
    scene.step(0.1)
    assert base.cam.get_pos(room).almost_equal((0.5, 0.2, 1.4), 1e-4) and caplog.text.count("camera_moves_room") == 1
    scene.cave.destroy()
    assert base.camera.get_parent() == base.render


def test_a_camera_that_carries_the_room_is_at_the_head_only_for_drawing(base, drawing, start, until):
    cave, seen = start(camera_moves_room=True)[0], []
    base.camera.set_pos_hpr((5, 6, 7), (90, 0, 0))
    task = base.taskMgr.add(lambda task: seen.append(base.cam.get_pos(cave.head).length()) or task.cont, sort=51)
    until(lambda: abs(cave.head.get_x()) > 0.1)
    task.remove()
    assert max(seen) < 1e-3 and tuple(base.camera.get_pos()) == (5, 6, 7)
    assert base.render.get_relative_point(cave.room, cave.layout.eye).almost_equal((5, 6, 7), 1e-4)
    base.camera.clear_transform()


def test_run_puts_an_ordinary_program_on_the_walls(cli, drawing, tmp_path):
    (folder := tmp_path / "program").mkdir()
    drawing.loader.load_model("smiley").write_bam_file(folder / "ball.bam")
    (folder / "main.py").write_text(ORDINARY)
    shown = cli(
        "run", "program/main.py", "--room", "three-wall", "--offscreen", "--seconds", 1, "--screenshot", "walls.png"
    )
    walls = np.hsplit(cv2.imread(str(tmp_path / "walls.png"))[:250, :, ::-1], 3)
    assert "operator-entered" in shown.stdout
    assert [
        (wall == 255 * np.array(colour)).all(axis=2).sum() > 1000 for wall, colour in zip(walls, np.eye(3), strict=True)
    ] == [True] * 3


def test_a_program_that_calls_init_late_from_its_own_module_is_left_to_do_so(cli, tmp_path):
    (tmp_path / "helper.py").write_text("def begin(_):\n    import cave_gestures\n    cave_gestures.init()\n")
    (tmp_path / "main.py").write_text(
        "import helper\nfrom direct.showbase.ShowBase import ShowBase\n"
        "base = ShowBase()\nbase.taskMgr.do_method_later(0.2, helper.begin, 'late')\nbase.run()\n"
    )
    assert cli("run", "main.py", "--offscreen", "--seconds", 2).stderr.count("source: simulator") == 1


def test_a_wrong_setting_for_an_ordinary_program_is_one_line(cli, tmp_path):
    (tmp_path / "main.py").write_text("from direct.showbase.ShowBase import ShowBase\nShowBase().run()\n")
    refused = cli("run", "main.py", "--offscreen", "--library", "absent", expect=1)
    assert "error: there is no gesture library at absent" in refused.stderr
