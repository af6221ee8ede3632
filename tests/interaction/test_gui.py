"""DirectGUI on the wall, and the studio's panels in a scene."""

import subprocess
import sys

import pytest
from direct.gui.DirectGui import DirectButton, DirectSlider

from cave_gestures import CaveError
from cave_gestures.interaction import Caption, Fly, Menu
from tests.conftest import PATIENCE


@pytest.fixture
def widgets(scene, drawing):
    pressed = []
    button = DirectButton(
        text="Go", frameSize=(-2, 2, -1, 1), scale=0.1, pos=(0.5, 0, 0.5), command=pressed.append, extraArgs=[1]
    )
    slider = DirectSlider(range=(0, 100), value=50, thumb_frameSize=(-0.1, 0.1, -0.1, 0.1))
    scene.step(0.1)
    yield pressed, slider
    button.destroy()
    slider.destroy()


def click(scene):
    scene.step(0.1)
    with scene.holding("select"):
        scene.step(0.1)
    scene.step(0.1)


def test_pointing_and_select_press_a_button_and_nothing_behind_it(scene, widgets):
    Fly(scene.cave)
    scene.point_at((0.6, 1.6, 1.8))
    scene.step(0.1)
    with scene.holding("select"):
        scene.point_at((1.2, 1.6, 1.4))  # as a closing hand would
        scene.step(0.3)
    scene.step(0.1)
    assert widgets[0] == [1] and scene.cave.room.get_y() == 0
    click(scene)
    assert widgets[0] == [1] and scene.cave.room.get_y() > 0


def test_a_wand_drags_a_slider(scene, widgets):
    for x, buttons in ((0, []), (0, [0]), (0.6, [0]), (0.6, [])):
        scene.wand((x, 0, 1.2), buttons=buttons)
        scene.step(0.1)
    assert widgets[1]["value"] == pytest.approx(78, abs=2)


def test_widgets_follow_the_operator_to_another_wall_and_give_way_to_the_studio(scene, widgets):
    scene.move(left_shoulder=(0, -0.22, 1.43), right_shoulder=(0, -0.58, 1.43))
    scene.point_at((1.6, -0.6, 1.8))
    click(scene)
    assert widgets[0] == []
    scene.step(1.5)
    click(scene)
    assert widgets[0] == [1]
    scene.cave.studio.open()
    click(scene)
    assert widgets[0] == [1]


def test_a_menu_is_worked_by_select_a_resting_arm_and_a_wand(scene):
    Fly(scene.cave)
    chosen = []
    menu = Menu(
        scene.cave, {name: lambda name=name: chosen.append(name) for name in ("Day", "Night", "Rain")}, "Weather"
    )
    scene.step()
    scene.point_at(menu.buttons["Day"])
    click(scene)
    assert chosen == ["Day"] and not menu.is_open and scene.cave.room.get_y() == 0
    menu.open()
    scene.step(2)
    assert chosen == ["Day"], "the arm has not moved since it opened"
    scene.point_at(menu.buttons["Rain"])
    scene.step(1.2)
    menu.open()
    scene.wand((0, 0, menu.buttons["Night"][2]))
    scene.step(2)
    assert chosen == ["Day", "Rain"]
    scene.wand((0, 0, menu.buttons["Night"][2]), buttons=[0])
    assert chosen == ["Day", "Rain", "Night"]
    with pytest.raises(CaveError, match="1 to 15"):
        Menu(scene.cave, {})


def test_a_caption_shows_for_its_time_and_not_over_the_studio(scene):
    def shown():
        return [
            each.node().get_wtext()
            for each in scene.cave.foreground.find_all_matches("**/+TextNode")
            if not each.is_hidden()
        ]

    caption = Caption(scene.cave, "Wave to begin", seconds=1)
    caption.text = "Přejeďte"
    scene.step(0.9)
    assert shown() == ["Přejeďte"]
    scene.step(0.2)
    assert shown() == []
    caption.text = "again"
    scene.cave.studio.open()
    scene.step()
    assert "again" not in shown()


DESK = """
import subprocess, time
from direct.gui.DirectGui import DirectButton, DirectEntry
from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, PNMImage, WindowProperties
import cave_gestures
from cave_gestures.interaction import Menu

base = ShowBase()
cave = cave_gestures.init(base, room="desktop")

def until(condition):
    while not condition():
        base.taskMgr.step()

def xdotool(*words):
    subprocess.run(["xdotool", "search", "--name", "Panda", "windowfocus", *map(str, words)], check=True)
    end = time.monotonic() + 0.5
    until(lambda: time.monotonic() > end)
    for _ in range(5):
        base.taskMgr.step()

def mouse(x, y, *words):
    xdotool("mousemove", "--window", "%1", x, y)
    xdotool(*words) if words else None

until(lambda: cave.operator)
base.accept("mouse1", print, ["scene"])
DirectButton(text="Go", frameSize=(-2, 2, -1, 1), scale=0.1, pos=(1, 0, 0.5), command=print, extraArgs=["button"])
DirectEntry(scale=0.1, pos=(-1.5, 0, 0.8), command=print)
mouse(1000, 180, "click", 1)
mouse(200, 65, "click", 1)
xdotool("key", "h", "i", "Return")
menu = Menu(cave, {"One": lambda: print("menu")})
mouse(640, 360, "click", 1)

base.win.request_properties(WindowProperties(size=(700, 700)))
until(lambda: base.win.get_x_size() == 700)
mouse(600, 250, "mousedown", 1)
ray = cave.snapshot.pointer
maker = CardMaker("spot")
maker.set_frame(-0.3, 0.3, -0.3, 0.3)
spot = base.render.attach_new_node(maker.generate())
spot.set_pos(*(start + 5 * step for start, step in zip(ray.origin, ray.direction)))
spot.set_color(0, 0, 1, 1)
cave.screenshot("shot.png")
image = PNMImage("shot.png")
xs, ys = zip(*((x, y) for x in range(700) for y in range(700) if tuple(image.get_xel(x, y)) == (0, 0, 1)))
width, height = max(xs) - min(xs), max(ys) - min(ys)
print(round(min(xs) + width / 2, -1), round(min(ys) + height / 2, -1), abs(width - height) <= 1)
"""


def test_a_real_mouse_and_keyboard_and_a_resized_window(virtual_screen, tmp_path, monkeypatch):
    """The pointer lands under the mouse, and a square stays square."""
    monkeypatch.setenv("DISPLAY", virtual_screen)
    said = subprocess.check_output([sys.executable, "-c", DESK], cwd=tmp_path, text=True, timeout=PATIENCE)
    assert said.splitlines() == ["button", "hi", "scene", "menu", "scene", "600.0 250.0 True"]
