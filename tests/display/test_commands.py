"""In processes of their own, since each needs another renderer."""

import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

from cave_gestures.builtin import built_in
from tests.conftest import PATIENCE

DESKTOP = built_in("rooms")["desktop"].read_text().replace("1280, 720", "640, 360")
PATTERN = "from cave_gestures.cli.rooms import app; app()"
SCENE = """
import subprocess, sys
from pathlib import Path
from panda3d.core import CardMaker, load_prc_file_data
load_prc_file_data("", sys.argv[1])
load_prc_file_data("", "win-origin 0 0\\nwin-size 640 360\\naudio-library-name null\\nbackground-color 1 1 1")
from direct.showbase.ShowBase import ShowBase
from cave_gestures import Room
from cave_gestures.display import open_display
base, layout = ShowBase(), Room.load("room.toml")
display = open_display(base, layout, base.render, "walls")
base.render.attach_new_node(CardMaker("card").generate()).set_pos(-1, 3.6, 1)
base.render.set_color(0, 0, 0, 1)
display.screenshot(Path("shot.png"))
print(base.win.get_type(), len(base.graphicsEngine.get_windows()), display.shortfalls)
if base.win.get_type().name.startswith("glx"):
    subprocess.run(["xdotool", "mousemove", "--sync", "480", "90"], check=True)
    while base.win.get_pointer(0).x != 480:
        base.taskMgr.step()
    print(*(f"{value:.2f}" for value in display.under_mouse()))
assert not {"numba", "sklearn", "scipy", "cv2", "matplotlib"} & set(sys.modules)
"""


def python(folder, room, *arguments, **variables):
    (folder / "room.toml").write_text(room)
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | variables
    command = [sys.executable, "-c", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout, cv2.imread(str(folder / "shot.png"))


def test_pandas_own_software_renderer_draws_a_mono_room(drawing, tmp_path):
    tiny = "window-type offscreen\nload-display p3tinydisplay TinyOffscreenGraphicsPipe"
    said, image = python(tmp_path, DESKTOP, SCENE, tiny)
    assert said.startswith("TinyGraphicsBuffer 1 []")
    assert abs((image[..., 0] == 0).sum() - 100 * 100) < 300  # a metre square, twice as far as the screen


def test_a_real_window_says_that_it_has_no_quad_buffer_and_finds_the_mouse(virtual_screen, tmp_path):
    room = DESKTOP.replace("viewports = [", 'stereo = "quad-buffer"\nviewports = [')
    room = room.replace('"monitor" }', '"monitor", keystone = [[1, 0], [0, 0], [0, 1], [1, 1]] }')
    said, image = python(tmp_path, room, SCENE, "load-display pandagl", DISPLAY=virtual_screen)
    assert "did not grant quad-buffer" in said and said.endswith("-0.80 1.60 1.95\n")
    assert np.nonzero(image[..., 0] == 0)[1].mean() == pytest.approx(369.5, abs=1)


def test_the_pattern_command_draws_one_nodes_window(drawing, tmp_path):
    room = DESKTOP + 'node = "a"\n[[windows]]\nnode = "b"\nsize = [320, 180]\nviewports = [{ screen = "monitor" }]'
    _, image = python(tmp_path, room, PATTERN, "pattern", "room.toml", "--node", "b", "--screenshot", "shot.png")
    assert image.shape == (180, 320, 3) and all((image == bar).all(axis=2).sum() > 50 for bar in 255 * np.eye(3))
