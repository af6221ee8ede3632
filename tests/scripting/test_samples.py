"""The docs' coroutine passes the docs' test of it."""

import re
from pathlib import Path


def test_the_documented_test_of_the_documented_scene(cave_scene, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/scripting.md").read_text()
    scene, test = re.findall(r"```py\n(.*?)```", page, re.DOTALL)
    (tmp_path / "scene.py").write_text(scene)
    monkeypatch.chdir(tmp_path)
    exec(test, names := {})
    names["test_the_door_opens_to_a_wave_and_shuts_by_itself"](cave_scene)
