"""`run --kiosk`, and the ways in which a run is stopped from outside."""

import ctypes
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import cv2
import pytest

from cave_gestures.cli import kiosk
from cave_gestures.engine.sync.run_log import LogReader
from tests.conftest import PATIENCE

SCENE = """
import os, signal, sys
from pathlib import Path
from direct.showbase.ShowBase import ShowBase
import cave_gestures
base = ShowBase()
cave = cave_gestures.init(base, source="simulator")
starts = Path("starts")
starts.write_text((starts.read_text() if starts.exists() else "") + "x")
start = len(starts.read_text())
def act(task):
    if task.frame == 5:
        cave.gestures.select(True)
    if task.frame == 10:
        print("ready", start, cave.studio.pose_opens, flush=True)
        {}
    return task.cont
base.taskMgr.add(act, "act")
base.run()
"""


@pytest.fixture
def scene(tmp_path):
    def write(action="pass"):
        (tmp_path / "scene.py").write_text(SCENE.format(action))

    return write


@contextmanager
def running(folder, *options, **variables):
    """From when the scene is drawing."""
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | variables
    command = [sys.executable, "-m", "cave_gestures", "run", "scene.py", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, env=environment, text=True, **pipes) as process:
        try:
            assert any(line.startswith("ready") for line in process.stdout)
            yield process
            said = process.communicate(timeout=PATIENCE)[0]
            assert process.returncode == 0 and "Traceback" not in said, said
        finally:
            process.kill()


def test_a_kiosk_restarts_a_scene_that_raises_or_dies_and_keeps_its_events(scene, cli, drawing, tmp_path, home):
    scene("[lambda: 1 / 0, lambda: os.kill(os.getpid(), signal.SIGKILL), sys.exit][start - 1]()")
    done = cli("run", "scene.py", "--kiosk", "--offscreen", "--events", "events.jsonl", "--studio-pose")
    (log,) = home.rglob("scene.log")
    for said in (done.stdout, log.read_text()):
        assert said.count("the scene crashed") == 2 and "ZeroDivisionError" in said and "ready 3 True" in said
    kinds = [json.loads(line)["kind"] for line in (tmp_path / "events.jsonl").read_text().splitlines()]
    assert kinds.count("select") == 3


def test_a_kiosk_gives_up_on_a_scene_that_never_starts_and_its_log_stays_bounded(cli, tmp_path, home):
    (tmp_path / "scene.py").write_text("for _ in range(1500): print('x' * 3000)\nraise SystemExit(3)")
    assert "before its first frame" in cli("run", "scene.py", "--kiosk", "--offscreen", expect=1).stderr
    sizes = [file.stat().st_size for file in home.rglob("scene.log*")]
    assert len(sizes) == kiosk.OLDER_LOGS + 1 and max(sizes) <= kiosk.LOG_BYTES


def test_a_kiosk_hides_the_cursor(scene, cli, virtual_screen):
    scene("print('hidden', base.win.get_properties().cursor_hidden); sys.exit()")
    assert "hidden True" in cli("run", "scene.py", "--kiosk", DISPLAY=virtual_screen).stdout
    assert "hidden False" in cli("run", "scene.py", DISPLAY=virtual_screen).stdout


@pytest.mark.parametrize("options", [(), ("--kiosk",)])
def test_sigterm_leaves_the_screenshot_and_a_whole_log(scene, drawing, tmp_path, caplog, options):
    scene()
    (tmp_path / "logs").mkdir()
    with running(tmp_path, "--offscreen", "--screenshot", "last.png", "--log", "logs", *options) as process:
        process.terminate()
    (log,) = (tmp_path / "logs").iterdir()
    assert cv2.imread(str(tmp_path / "last.png")).std() > 1
    assert len(list(LogReader(log)._messages)) >= 10 and not caplog.text and (tmp_path / "starts").read_text() == "x"


def test_one_ctrl_c_stops_a_scene_that_was_started_in_the_background(scene, drawing, tmp_path):
    scene()
    script = tmp_path / "scene.py"
    script.write_text(
        script.read_text().replace("base.run()", "assert signal.getsignal(2) != signal.SIG_IGN\nbase.run()")
    )
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as a shell does for `command &`
    try:
        with running(tmp_path, "--offscreen") as process:
            process.send_signal(signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, before)


def test_closing_the_window_leaves_the_screenshot(scene, virtual_screen, tmp_path):
    scene()
    with running(tmp_path, "--screenshot", "last.png", DISPLAY=virtual_screen):
        ask_to_close(virtual_screen)
    assert cv2.imread(str(tmp_path / "last.png")).std() > 1


def ask_to_close(screen):
    """Sends each window what a window manager does when its close button is pressed."""
    found = subprocess.check_output(
        ["xdotool", "search", "--name", "."], env={"DISPLAY": screen, "PATH": os.environ["PATH"]}
    )
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(screen.encode()))
    protocols, delete = (x11.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
    for window in map(int, found.split()):
        message = (ctypes.c_long * 24)(33, 0, 0, 0, window, protocols, 32, delete)  # an XClientMessageEvent
        x11.XSendEvent(display, ctypes.c_ulong(window), 0, ctypes.c_long(0), message)
    x11.XCloseDisplay(display)
