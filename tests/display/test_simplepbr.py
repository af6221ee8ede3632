import base64
import json

import gltf
import numpy as np
import pytest
import simplepbr
from panda3d.core import AmbientLight, DirectionalLight, NodePath, RenderState, Texture

from cave_gestures.room import Viewport, Window

CORNER = Window((320, 120), (Viewport("front", (0, 0, 0.5, 1)), Viewport("right", (0.5, 0, 0.5, 1))))
UNMOVED = ((0, 0), (1, 0), (1, 1), (0, 1))


@pytest.fixture
def pbr(drawing, opengl, tmp_path):
    """Starts simplepbr on a lit, glossy glTF sheet that stands across the front right corner."""
    places = np.float32([(-1, -4, -7), (7, -4, 1), (7, 6, 1), (-1, 6, -7)])[[0, 1, 2, 0, 2, 3]]
    data = places.tobytes() + np.float32([(-(0.5**0.5), 0, 0.5**0.5)] * 6).tobytes()
    surface = {"baseColorFactor": [0.5, 0.15, 0.05, 1], "metallicFactor": 0.2, "roughnessFactor": 0.6}
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": surface}],
        "accessors": [{"bufferView": n, "componentType": 5126, "count": 6, "type": "VEC3"} for n in (0, 1)],
        "bufferViews": [{"buffer": 0, "byteOffset": start, "byteLength": 72} for start in (0, 72)],
        "buffers": [
            {"byteLength": 144, "uri": f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"}
        ],
    }
    (tmp_path / "sheet.gltf").write_text(json.dumps(model))
    NodePath(gltf.load_model(str(tmp_path / "sheet.gltf"))).reparent_to(drawing.render)
    state, rounding, pipelines = drawing.render.get_state(), Texture.get_textures_power_2(), []
    for light, strength in ((AmbientLight("sky"), 0.1), (DirectionalLight("sun"), 1.5)):
        light.set_color((strength,) * 3 + (1,))
        drawing.render.set_light(node := drawing.render.attach_new_node(light))
        node.set_hpr(-30, -10, 0)

    def start(**options):
        pipelines.append(simplepbr.init(msaa_samples=0, max_lights=2, enable_shadows=False, **options))
        return pipelines[-1]

    yield start
    drawing.taskMgr.remove("simplepbr update")
    for pipeline in pipelines:
        pipeline._filtermgr.cleanup()
    drawing.render.set_state(state or RenderState.make_empty())
    Texture.set_textures_power_2(rounding)


def as_simplepbr_draws_it(base):
    """The colour straight toward the corner, through ShowBase's own camera."""
    base.cam.set_pos_hpr((0, 0, 1.2), (-45, 0, 0))
    for _ in range(2):
        base.taskMgr.step()
    image = np.array(memoryview(base.win.get_screenshot().get_ram_image_as("RGB"))).reshape(300, 1200, 3)
    base.cam.clear_transform()
    return image[150, 600].astype(float)


def test_every_wall_eye_and_tile_has_simplepbrs_own_colours(drawing, pbr, rig):
    pipeline = pbr(exposure=0.5)
    expected = as_simplepbr_draws_it(drawing)
    assert expected[0] > expected[1] + 30 > expected[2] + 50 > 100
    tiles = (
        Viewport("front", (0, 0, 0.5, 1), (0.6, 0.2, 0.4, 0.6)),
        Viewport("right", (0.5, 0, 0.5, 1), (0, 0.2, 0.4, 0.6), keystone=UNMOVED),
    )
    room = rig(CORNER, Window((640, 120), tiles, stereo="side-by-side"))
    drawing.taskMgr.step()
    walls, eyes = room.look(eye=(0, 0, 1.2))
    for image in (walls, *np.hsplit(eyes, 2)):
        assert np.abs(image[60, 159:161] - expected).max() <= 2
        assert np.abs(image[:, 159] - image[:, 160]).max() <= 2
    pipeline.exposure = -1
    assert (room.look(eye=(0, 0, 1.2))[1][60, 160] < expected - 20).all()
    pipeline.exposure = 0.5
    room.display.close()
    assert as_simplepbr_draws_it(drawing) == pytest.approx(expected, abs=1)


def test_it_may_start_after_the_display_and_spares_what_is_kept_plain(drawing, pbr, rig, ball):
    room = rig(Window((160, 120), (Viewport("front"),)))
    drawing.set_background_color(0.2, 0.2, 0.2)
    room.display.keep_plain(panel := ball((-0.8, 1.6, 1.2), 0.2, (0.2, 0.4, 0.6)))
    panel.set_shader_off(1), panel.set_light_off(1), panel.set_material_off(1)
    assert room.look()[0][60, 1].tolist() == [51] * 3
    drawing.set_background_color(1, 0, 0)
    pbr()
    drawing.set_background_color(0.2, 0.2, 0.2)
    (image,) = room.look()
    assert image[60, 1] == pytest.approx([135] * 3, abs=2) and image[60, 40].tolist() == [51, 102, 153]


def test_reflections_follow_the_eye_and_not_showbases_camera(drawing, pbr, rig):
    pbr()
    room = rig(Window((160, 120), (Viewport("front"),)))
    (matt,) = room.look()
    sky = Texture("sky")
    sky.setup_cube_map(1, Texture.T_unsigned_byte, Texture.F_rgb8)
    sky.set_ram_image(bytes(255 * np.vstack([np.eye(3), 1 - np.eye(3)]).astype(np.uint8)))
    drawing.render.set_shader_input("filtered_env_map", sky)
    (shiny,) = room.look()
    drawing.cam.set_pos(9, -9, 40)
    drawing.taskMgr.step()
    drawing.cam.clear_transform()
    assert np.abs(shiny - matt).mean() > 5 and (room.look()[0] == shiny).all()
