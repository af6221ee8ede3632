"""The samples in the docs run as they are printed."""

import re
import runpy
from pathlib import Path

from cave_gestures import Room

ROOT = Path(__file__).parents[1]


def sample(page, language, folder, name):
    (text,) = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    (folder / name).write_text(text)
    return folder / name


def test_the_readmes_scene(cli, tmp_path):
    scene = sample("README.md", "python", tmp_path, "scene.py")
    assert "swiped with the right hand" in cli("run", scene, "--offscreen", "--seconds", 4).stdout


def test_the_scripting_scene(cli, tmp_path):
    scene = sample("docs/scripting.md", "python", tmp_path, "scene.py")
    assert re.search(r"^\d+%$", cli("run", scene, "--offscreen", "--seconds", 11).stdout, re.MULTILINE)


def test_teaching_from_python(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(sample("docs/teaching.md", "python", tmp_path, "teach.py")))
    assert capsys.readouterr().out == "circle left\n"


def test_the_room_file(tmp_path):
    assert Room.load(sample("docs/rooms.md", "toml", tmp_path, "room.toml")).screens["front"].size == (3.2, 2.4)


def test_the_scene_that_requires_gestures(cli, tmp_path):
    output = cli("run", sample("docs/studio.md", "python", tmp_path, "scene.py"), "--offscreen", "--seconds", 1)
    assert "still to teach: open-door\n" in output.stdout and "cave-studio-opened" in output.stdout
    assert "library lacks" not in output.stderr
