"""The samples in the docs run as they are printed."""

import re
import runpy
import tomllib

import pytest

from cave_gestures import Room
from tests.manual import ROOT, blocks


def sample(page, language, folder, name):
    (text,) = blocks(page, language)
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


def test_the_guide(cli, tmp_path):
    scene = sample("docs/unattended.md", "python", tmp_path, "scene.py")
    assert "all shown" in cli("run", scene, "--offscreen", "--seconds", 6).stdout


def test_the_room_file(tmp_path):
    assert Room.load(sample("docs/rooms.md", "toml", tmp_path, "room.toml")).screens["front"].size == (3.2, 2.4)


def test_the_scene_that_requires_gestures(cli, tmp_path):
    output = cli("run", sample("docs/studio.md", "python", tmp_path, "scene.py"), "--offscreen", "--seconds", 1)
    assert "still to teach: open-door\n" in output.stdout and "cave-studio-opened" in output.stdout
    assert "library lacks" not in output.stderr


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)$", file.read_text(), re.MULTILINE)
            assert anchor in (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings), target


@pytest.mark.parametrize("page", ["stereo", "projectors", "calibration", "people"])
def test_each_part_of_a_room_file_fits_the_whole(tmp_path, page):
    whole, part = (
        tomllib.loads(sample(f"docs/{name}.md", "toml", tmp_path, name).read_text()) for name in ("rooms", page)
    )
    assert Room.from_table(whole | part) != Room.from_table(whole)
