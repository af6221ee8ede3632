"""Each shipped scene, played by an operator."""

import ast
import re
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
import typer
from cave_gestures.scenes import models
from typer.testing import CliRunner

from cave_gestures import CaveError
from cave_gestures.cli.examples import EXAMPLES, example
from tests.manual import blocks
from tests.scenes.gltf_files import MODEL, as_glb, as_gltf

ROOT = Path(__file__).parents[2]


def picture(scene, folder):
    scene.cave.screenshot(folder / "scene.png")
    return matplotlib.image.imread(folder / "scene.png")[..., :3]


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_draws_on_every_wall_and_warns_of_nothing(play, drawing, tmp_path, caplog, name):
    scene = play(name)
    scene.point_at((0, 3, 1.5))
    scene.step(1.2)
    assert all(wall.std(axis=(0, 1)).max() > 0.01 for wall in np.array_split(picture(scene, tmp_path), 3, axis=1))
    assert not caplog.records


@pytest.mark.parametrize("script", sorted((ROOT / "scenes").glob("*.py")), ids=lambda script: script.stem)
def test_it_uses_only_the_public_api(script):
    imports = (node for node in ast.walk(ast.parse(script.read_text())) if isinstance(node, ast.ImportFrom))
    private = [node.module for node in imports if re.match(r"cave_gestures\.(?!scenes|interaction$)", node.module)]
    assert not private


def test_minimal(play):
    scene = play("minimal")
    gem = scene.globals["gem"]
    for gesture, heading in (("swipe-left", -90), ("swipe-right", 0)):
        scene.cave.inject(gesture)
        scene.step(1)
        assert gem.get_h() == pytest.approx(heading)
    scene.point_at(gem)
    with scene.holding("grab"):
        scene.point_at((2, 3, 1.5), seconds=0.5)
    assert gem.get_x() > 1 and len((ROOT / "scenes/minimal.py").read_text().splitlines()) <= 16


@pytest.mark.parametrize(
    ("name", "data"), [("pyramid.gltf", as_gltf()), ("mön pyramid.glb", as_glb())], ids=["gltf", "glb"]
)
def test_the_viewer_fits_a_file_in_front_of_the_operator(play, drawing, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    scene = play("viewer", "desktop", arguments=[tmp_path / name])
    low, high = scene.globals["model"].get_tight_bounds()
    assert (high - low).almost_equal((0.75, 0.75, 1.5), 0.01)
    assert ((low + high) / 2).almost_equal(scene.globals["HOME"], 0.01)
    image = picture(scene, tmp_path)
    red, green, _ = image[len(image) // 2, image.shape[1] // 2]
    assert red > 0.5 > green, "lit by the sun, and not by the sky alone"


@pytest.mark.parametrize("change", ["none", "no normal map", "a mesh with no tangents"])
def test_normal_maps_are_used_only_where_every_mesh_can_take_them(tmp_path, change):
    matplotlib.image.imsave(tmp_path / "bumps.png", np.full((2, 2, 3), (0.5, 0.5, 1)))
    meshes = [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]
    if change == "a mesh with no tangents":
        meshes += MODEL["meshes"][0]["primitives"]
    model = as_gltf(
        accessors=[*MODEL["accessors"], MODEL["accessors"][0] | {"type": "VEC2", "bufferView": 1}],
        bufferViews=2 * MODEL["bufferViews"],
        meshes=[{"primitives": meshes}],
        materials=[{} if change == "no normal map" else {"normalTexture": {"index": 0}}],
        textures=[{"source": 0}],
        images=[{"uri": "bumps.png"}],
    )
    (tmp_path / "bumpy.gltf").write_bytes(model)
    assert models.wants_normal_maps(models.load(tmp_path / "bumpy.gltf", physical=True)) == (change == "none")


def test_the_viewer_is_handled_and_put_back(play):
    scene = play("viewer")
    model = scene.globals["model"]
    scene.cave.inject("circle-ccw")
    scene.step(1)
    assert model.get_h() == pytest.approx(90)
    scene.move(left_hand=(-0.2, 0, 1.35), right_hand=(0.2, 0, 1.35))
    with scene.holding("grab", "both"):
        scene.cave.inject("wave")
        scene.move(0.5, left_hand=(-0.4, 0, 1.35), right_hand=(0.4, 0, 1.35))
        scene.step(0.7)
    assert model.get_sx() == pytest.approx(2, abs=0.02)
    scene.cave.inject("wave")
    scene.step(1)
    assert model.get_sx() == pytest.approx(1) and model.get_hpr().almost_equal((0, 0, 0), 0.01)


BAD_FILES = {
    "there is no file": None,
    "not a whole glTF 2 file": b"v 0 0 0\nv 1 0 0\n",
    "is not a whole glTF": as_glb()[:40],
    "is glTF 1.0": as_gltf(asset={"version": "1.0"}),
    "needs KHR_draco_mesh_compression": as_gltf(extensionsRequired=["KHR_draco_mesh_compression"]),
    "lost.bin": as_gltf(buffers=[{"byteLength": 144, "uri": "lost.bin"}]),
    "has no mesh": as_gltf(nodes=[{}]),
    "cannot load": as_gltf(accessors=[]),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_model_is_refused_with_the_cause(tmp_path, message):
    if BAD_FILES[message]:
        (tmp_path / "bad.gltf").write_bytes(BAD_FILES[message])
    with pytest.raises(CaveError, match=message) as raised:
        models.load(tmp_path / "bad.gltf", physical=True)
    assert "bad.gltf" in str(raised.value)


def test_the_gallery(play):
    scene = play("gallery")
    room, spins = scene.cave.room, scene.globals["spins"]
    scene.point_at(sculpture := next(iter(spins)))
    with scene.holding("select"):
        assert spins[sculpture] > 600
    scene.point_at((-1, 6, 0))
    scene.step(0.3)
    with scene.holding("select"):
        scene.step(1)
    assert scene.cave.head.get_pos(room.parent).almost_equal((-1, 6, 1.65), 0.05)
    scene.point_at((0, 5, 4))
    with scene.holding("select"):
        scene.step(2)
    assert room.get_y() > 9 and room.get_z() > 1


def test_runes_are_won_lost_and_played_again(play):
    scene = play("runes", "desktop")
    game = scene.base
    scene.step(1)
    assert not game.runes.children, "it waits for a player"
    scene.move()
    (first,) = (rune.name for rune in game.runes.children)
    for name, score in ((next(each for each in scene.globals["RUNES"] if each != first), 0), (first, 1)):
        scene.cave.inject(name)
        scene.step()
        assert game.score == score
    assert scene.cave.gestures.push_to_gesture and "grab" in scene.cave.gestures.active
    scene.until(lambda: not game.lives)
    scene.step(1)
    assert "you scored 1" in game.board.node().text and not game.runes.children
    scene.cave.inject("vee")
    scene.step(0.1)
    assert (game.score, game.lives, len(game.runes.children)) == (0, 3, 1)


def test_the_documented_scene(cave_scene, tmp_path):
    (text,) = blocks("docs/interaction.md", "python")
    (tmp_path / "scene.py").write_text(text)
    scene = cave_scene(tmp_path / "scene.py")
    scene.point_at(scene.globals["switch"])
    with scene.holding("select"):
        assert not scene.globals["fly"].enabled
    scene.point_at((0, 6, 0))
    scene.step(0.3)
    with scene.holding("select"):
        scene.step(1)
    assert scene.cave.room.get_y() == pytest.approx(6.4, abs=0.01)


def invoke(*arguments):
    app = typer.Typer()
    app.command()(example)
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


def test_examples_are_listed_and_can_be_copied():
    assert [line.split()[0] for line in invoke().splitlines()] == list(EXAMPLES) and "glTF" in invoke()
    assert Path(invoke("runes", "--path").strip()).samefile(ROOT / "scenes/runes.py")
    with pytest.raises(CaveError, match="nearest is 'gallery'"):
        invoke("galery")
    with pytest.raises(CaveError, match="runes takes no file"):
        invoke("runes", "model.glb")


def test_the_command_shows_a_file_in_the_viewer(cli, drawing, tmp_path):
    (tmp_path / "pyramid.glb").write_bytes(as_glb())
    cli("example", "viewer", "pyramid.glb", "--offscreen", "--seconds", 0, "--screenshot", "shown.png")
    red, green, blue = matplotlib.image.imread(tmp_path / "shown.png")[..., :3].transpose(2, 0, 1)
    assert ((red > 0.5) & (green < 0.4) & (blue < 0.4)).mean() > 0.02
