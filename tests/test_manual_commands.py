"""The manual's shell samples run as they are printed, and the tutorial works from its first step to its last."""

import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from direct.showbase import ShowBase

from cave_gestures import GestureLibrary, Recording, Room
from cave_gestures.builtin import built_in
from cave_gestures.engine.launch import Launch, launching
from tests.hands import drawing
from tests.manual import blocks
from tests.room.formats import ndisplay
from tests.scenes.gltf_files import as_glb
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
    for name in ("my-room.toml", "lab.toml"):
        (tmp_path / name).write_text(blocks("docs/rooms.md", "toml")[0])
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


def test_checking_and_importing_a_room(cli, lab):
    check, pattern, importing = commands("docs/rooms.md")
    cli(*check)
    cli(*pattern, "--screenshot", "pattern.png")
    assert all((lab / name).stat().st_size > 10_000 for name in ("lab.check.png", "pattern.png"))
    (lab / "lab.toml").unlink()
    (lab / "cave.ndisplay").write_text(json.dumps(ndisplay()))
    cli(*importing)
    assert len(Room.load(lab / "lab.toml").screens) == 3


def test_importing_the_manuals_table(cli, lab):
    (lab / "take.csv").write_text(blocks("docs/importing.md", "text")[0])
    cli(*next(commands("docs/importing.md")))
    assert set(next(iter(Recording.load(lab / "take.cgr"))).people[0].joints) == {"head", "right_hand"}
    assert (lab / "take.png").exists()


def test_evaluating(cli, lab):
    library = GestureLibrary(lab / "my-gestures")
    for shape in ("open", "point"):
        for seed in range(5):
            library.add_take(shape, drawing("swipe-left", shape, seed), "sign")
    recording(performance("wave")).save(lab / "monday.cgr")
    for words in commands("docs/evaluating.md"):
        cli(*words, "--divisions", 1)
    rows = [len(json.loads((lab / f"{name}.json").read_text())["results"]) for name in ("evaluation", "few", "modes")]
    assert rows == [2, 2, 3]


def test_the_example_scenes(cli, lab):
    (lab / "my-model.glb").write_bytes(as_glb())
    listing, *shown = (cli(*words).stdout for words in commands("docs/interaction.md"))
    assert "gallery" in listing and all("operator-entered" in each for each in shown)
    (copied,) = re.findall(r"\$\(cave-gestures (.*?)\)", blocks("docs/interaction.md", "sh")[0])
    assert "cave_gestures.init" in Path(cli(*copied.split()).stdout.strip()).read_text()


def test_the_kiosk(cli, lab):
    shutil.copytree(built_in("libraries")["starter"], lab / "exhibit")
    (lab / "exhibit.py").write_text(blocks("docs/unattended.md", "python")[0])
    assert "operator-entered" in cli(*next(commands("docs/unattended.md"))).stdout


def test_porting(cli, lab):
    (lab / "my_game.py").write_text("from direct.showbase.ShowBase import ShowBase\nShowBase().run()\n")
    assert "operator-entered" in cli(*next(commands("docs/porting.md"))).stdout


def test_tuning_and_trimming(cli, lab):
    shutil.copytree(built_in("libraries")["starter"], lab / "my-gestures")
    tuned, trimmed = (cli(*words).stdout for words in commands("docs/correcting.md"))
    assert "-0.4, right hand" in tuned and "0.80 to 2.10" in trimmed
