"""Looking for something to draw with disturbs no X server."""

import os
import subprocess
import sys

from tests.conftest import PATIENCE

LOOKING = """
import subprocess
from cave_gestures.display.renderers import has_display

assert has_display()
subprocess.run(["xdotool", "mousemove", "5", "7"], check=True)
subprocess.run(["xdotool", "getmouselocation"], check=True)
"""
OFFSCREEN = """
import sys
from panda3d.core import ConfigVariableString, load_prc_file_data
from cave_gestures.display.renderers import configure_offscreen

load_prc_file_data("", f"display {sys.argv[1]}")  # in place of :0, which Panda3D tries unasked
configure_offscreen((8, 8))
print(ConfigVariableString("load-display").value)
"""


def printed(program, *arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | variables
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE, check=True).stdout


def test_a_server_with_no_other_client_is_not_made_to_reset(virtual_screen):
    assert printed(LOOKING, DISPLAY=virtual_screen).startswith("x:5 y:7 ")  # a reset centres the pointer


def test_offscreen_uses_a_server_only_if_display_is_set(virtual_screen):
    assert printed(OFFSCREEN, virtual_screen, DISPLAY=virtual_screen).strip() == "pandagl"
    assert printed(OFFSCREEN, virtual_screen).strip() == "p3headlessgl"
