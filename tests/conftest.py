import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import panda3d
import pytest
from hypothesis import settings
from panda3d.core import Filename, load_prc_file, unload_prc_file

import cave_gestures
from cave_gestures import GestureLibrary

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

STATUS = ("operator-entered", "operator-left", "sensor-lost", "sensor-found", "library-changed", "select", "deselect")
WINDOWS = sys.platform == "win32"
PATIENCE = 240  # seconds; only a hang takes this long, even with everything still to compile


def kill(pid):
    if WINDOWS:
        import _winapi

        _winapi.TerminateProcess(_winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid), 1)  # as Task Manager does
    else:
        os.kill(pid, signal.SIGKILL)


def alive(pid):
    state = subprocess.run(["ps", "-o", "state=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """The user's own copies and exports go here."""
    folder = tmp_path_factory.mktemp("home")
    for variables, name in (
        (("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), "data"),
        (("XDG_DOCUMENTS_DIR", "WIN_PD_OVERRIDE_PERSONAL"), "documents"),
    ):
        for variable in variables:
            monkeypatch.setenv(variable, str(folder / name))
    return folder


@pytest.fixture(autouse=True)
def unsmoothed(request, monkeypatch):
    """Antialiasing is five sixths of a software renderer's work, so only the tests that look at pictures have it."""
    if "drawing" in request.fixturenames or request.path.parent.name in ("display", "scenes"):
        yield
        return
    folder, usual = Path(__file__).with_name("config"), Path(panda3d.__file__).with_name("etc")
    monkeypatch.setenv("PANDA_PRC_PATH", f"{folder}{os.pathsep}{usual}")
    page = load_prc_file(Filename.from_os_specific(str(folder / "unsmoothed.prc")))
    yield
    unload_prc_file(page)


@pytest.fixture(scope="session")
def starter():
    return GestureLibrary.starter().train()


@pytest.fixture
def library(tmp_path):
    return GestureLibrary(tmp_path / "library")


@pytest.fixture(scope="session")
def showbase():
    from direct.showbase.ShowBase import ShowBase

    from cave_gestures.display.renderers import configure_offscreen

    configure_offscreen((1200, 300))
    return ShowBase()


@pytest.fixture(scope="session")
def cave_showbase(showbase):
    return showbase


@pytest.fixture
def base(showbase):
    yield showbase
    showbase.ignore_all()
    for child in showbase.render.get_children():
        if child != showbase.camera:
            child.remove_node()


@pytest.fixture
def drawing(base):
    if base.win is None:
        unavailable("nothing here can draw")
    return base


@pytest.fixture
def until(base):
    """Runs frames until a condition holds."""

    def run(condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "the condition never held"
            base.taskMgr.step()

    return run


@pytest.fixture
def cli(tmp_path):
    """Runs the real command, in a scratch folder and with no display."""

    def run(*arguments, expect=0, **variables):
        environment = {name: value for name, value in os.environ.items() if name != "DISPLAY" or WINDOWS} | variables
        command = [sys.executable, "-m", "cave_gestures", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == expect, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def virtual_screen():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        unavailable("Xvfb or xdotool is not installed")
    # Not the first free number: that is :0, which tests with no DISPLAY would find from another process.
    command = [
        "Xvfb",
        f":{1000 + os.getpid() % 50_000}",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1920x1080x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def kinect(tmp_path, monkeypatch):
    """Installs the stand-in driver, here and in workers, and returns the file that holds its state."""
    folder, state = str(Path(__file__).with_name("stand_ins")), tmp_path / "kinect-state"
    state.write_text("ok")
    monkeypatch.setenv("STAND_IN_KINECT", str(state))
    monkeypatch.setenv("PYTHONPATH", folder, prepend=os.pathsep)
    monkeypatch.syspath_prepend(folder)
    yield state
    sys.modules.pop("pylibfreenect2", None)


@pytest.fixture
def start(base):
    """Returns the cave, and a list that fills with the names of its events."""
    caves = []

    def init(**settings):
        caves.append(cave_gestures.init(base, **settings))
        heard = []
        for name in ("gesture", *(f"cave-{name}" for name in STATUS)):
            base.accept(name, lambda event: heard.append(event.name))
        return caves[-1], heard

    yield init
    for cave in caves:
        cave.destroy()
