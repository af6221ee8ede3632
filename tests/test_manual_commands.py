"""The manual's shell samples run as they are printed, and the tutorial works from its first step to its last."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from direct.showbase import ShowBase

from cave_gestures import GestureLibrary
from cave_gestures.builtin import built_in
from cave_gestures.engine.launch import Launch, launching
from tests.manual import blocks
from tests.synthetic import performance, recording
from tests.visitor import Visitor

WINDOWED = ("demo", "run", "studio", "example", "monitor")


def commands(page):
    """With the simulator for the Kinect, and for a few seconds without a window."""
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *words = shlex.split(line.replace("--source kinect2", "--source simulator"), comments=True)
        if program == "cave-gestures":
            shown = words[0] in WINDOWED and words != ["example"]
            endless = shown and not (words[-2:-1] != ["--log"] and words[-1].endswith(".cgr"))
            yield words + ["--offscreen"] * (shown or words[0] == "doctor") + ["--seconds", "1"] * endless


def test_the_tutorial(cli, base, start, until, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script, taught_line = blocks("docs/tutorial.md", "python")
    demo, first_run, studio, listing, *last_runs = commands("docs/tutorial.md")
    Path("door.py").write_text(script)
    for words in (demo, first_run, studio):
        cli(*words)

    visitor = Visitor(base, start(library="my-gestures")[0], until)
    visitor.rest()
    visitor.studio.open()
    visitor.click("Teach a gesture", "open")
    for _ in range(3):
        visitor.click("Record")
        visitor.read("Make the gesture")
        visitor.press("9")
        until(lambda: not visitor.studio.page.startswith("Recording"))
    visitor.read("enough takes")
    visitor.cave.destroy()
    assert "open" in cli(*listing).stdout

    Path("door.py").write_text(re.sub(r"(base\.accept.*\n)+", taught_line, script))
    for words in last_runs:
        assert "lacks" not in cli(*words).stderr
    monkeypatch.setattr(ShowBase, "ShowBase", lambda: base)
    monkeypatch.setattr(base, "run", lambda: None)
    with launching(Launch({"library": "my-gestures"})):
        exec(Path("door.py").read_text(), scene := {})
    try:
        visitor = Visitor(base, scene["cave"], until)
        visitor.rest()
        visitor.press("shift-9")
        until(lambda: scene["door"].get_h() == pytest.approx(70))
    finally:
        scene["cave"].destroy()


@pytest.fixture
def lab(tmp_path):
    """Holds the files that the samples name."""
    (tmp_path / "my-room.toml").write_text(blocks("docs/rooms.md", "toml")[0])
    (tmp_path / "scene.py").write_text(blocks("docs/scripting.md", "python")[0])
    return tmp_path


def test_teaching_from_recordings(cli, lab):
    *records, train, demo = commands("docs/teaching.md")
    for n, words in enumerate(records):
        times, joints = performance("zed", place=(n / 10, 0))
        waited = {name: np.pad(at, ((100, 60), (0, 0)), "edge") for name, at in joints.items()}
        recording((np.arange(len(times) + 160) / 30, waited)).save(lab / f"{n}.cgr")
        cli(*words, "--source", f"{n}.cgr")
    cli(*train)
    assert len(GestureLibrary.open(lab / "my-gestures").takes("zed")) == 2
    assert "my-gestures" in cli(*demo).stderr


def test_logging_and_replaying(cli, lab):
    logged, replayed, recognised = (cli(*words).stdout for words in commands("docs/scripting.md"))
    assert (
        "operator-entered" in logged
        and replayed == logged + "cave-operator-left\n"
        and "operator-entered" in recognised
    )


def test_doctor_and_monitor(cli, lab):
    shutil.copytree(built_in("libraries")["starter"], lab / "my-gestures")
    doctor, monitor = commands("docs/sensors.md")
    assert "my-gestures" in cli(*doctor).stdout
    cli(*monitor, "--screenshot", "monitor.png")
    assert (lab / "monitor.png").stat().st_size > 10_000
