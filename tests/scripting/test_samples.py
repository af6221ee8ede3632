"""The docs' coroutine passes the docs' test of it."""

from tests.manual import blocks


def test_the_documented_test_of_the_documented_scene(cave_scene, tmp_path, monkeypatch):
    scene, test = blocks("docs/scripting.md", "py")
    (tmp_path / "scene.py").write_text(scene)
    monkeypatch.chdir(tmp_path)
    exec(test, names := {})
    names["test_the_door_opens_to_a_wave_and_shuts_by_itself"](cave_scene)
