import json
import zipfile
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from cave_gestures import CaveError, Room
from cave_gestures.cli.rooms import app
from cave_gestures.room.checking import survey
from cave_gestures.room.importing import import_room
from cave_gestures.room.warp import lattice, load_warp
from tests.room.formats import mpcdi_xml, ndisplay, part, pfm, sgct, xyz, zipped

REAL = Path(__file__).parents[3] / "shared" / "rooms"
WARP = "<geometryWarpFile><path>w.pfm</path>{}</geometryWarpFile>"


def run(*arguments):
    return CliRunner().invoke(app, ["import", *map(str, arguments)], catch_exceptions=False).output


@pytest.fixture
def imported(tmp_path):
    """Gives the room, as read back from its file, and what the command printed."""

    def convert(content):
        (tmp_path / "theirs").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        said = run(tmp_path / "theirs", "--output", tmp_path / "room.toml", "--force")
        return Room.load(tmp_path / "room.toml"), said

    return convert


def corners(screen):
    return pytest.approx(screen.corners[[0, 1, 3]], abs=1e-4)


def only_warp(room):
    (viewport,) = room.viewports.values()
    return load_warp(room, viewport)


def test_ndisplay_gives_walls_tiles_eyes_and_nodes(imported):
    room, said = imported(ndisplay())
    assert corners(room.screens["front"]) == np.array([(-1.5, 1.5, 0), (1.5, 1.5, 0), (-1.5, 1.5, 2)])
    assert corners(room.screens["side"]) == np.array([(-1.5, -1.5, 0), (-1.5, 1.5, 0), (-1.5, -1.5, 2)])
    assert corners(room.screens["ground"]) == np.array([(-1.5, -1.5, 0), (1.5, -1.5, 0), (-1.5, 1.5, 0)])
    assert (room.nodes, room.eye, room.eye_distance) == (("two", "one"), (0, -0.5, 1.7), 0.065)
    (front,), (rest,) = room.windows_of("one"), room.windows_of("two")
    assert [view.tile for view in front.viewports] == [(0, 0, 0.666667, 1), (0.333333, 0, 0.666667, 1)]
    assert [(view.area, view.eye) for view in rest.viewports] == [((0, 0.6, 1, 0.4), None), ((0, 0, 1, 0.6), None)]
    assert (front.origin, front.viewports[0].eye) == ((5, 7), "left")
    assert "nodes.*: host" in said and "moved down by 0.100 m" in said


def test_ndisplay_rolls_the_right_side_down_and_was_once_in_metres(imported):
    file = ndisplay()
    scene, cluster = file["nDisplay"]["scene"], file["nDisplay"]["cluster"]
    del cluster["nodes"]["two"], cluster["nodes"]["one"]["viewports"]["b"], cluster["primaryNode"]
    file["nDisplay"]["version"] = "4.26"
    scene["screens"] = {"a": part(at=(2, 0, 2), roll=90) | {"parent": "stage", "size": {"width": 2, "height": 1}}}
    scene["xforms"], scene["cameras"] = {"stage": part(at=(1, 0, 0))}, {"left": part(at=(0, 0, 1.5))}
    room, _ = imported(file)
    assert corners(room.screens["a"]) == np.array([(-0.5, 3, 3), (-0.5, 3, 1), (0.5, 3, 3)]) and not room.nodes


def test_what_ndisplay_has_and_a_room_has_not_is_listed(imported):
    file = ndisplay()
    scene, nodes = file["nDisplay"]["scene"], file["nDisplay"]["cluster"]["nodes"]
    nodes["two"]["viewports"]["g"]["projectionPolicy"]["type"] = "easyblend"
    nodes["one"] |= {"outputRemap": {"bEnable": True}, "neverHeardOf": 1}
    scene["screens"]["side"]["parentId"] = "none"
    room, said = imported(file)
    assert list(room.screens) == ["front"] and room.windows_of("two") == ()
    for words in ("viewports.g: the projection policy 'easyblend'", "one.outputRemap", "neverHeardOf", "with the head"):
        assert words in said and words in Path(room.file).read_text()


def test_sgct_gives_a_wall_and_its_window(imported):
    room, said = imported(sgct(stereo="side_by_side_inverted", pos={"x": 3, "y": 4}, border=False, msaa=4))
    assert corners(room.screens["front"]) == np.array([(-2, 1, 0), (2, 1, 0), (-2, 1, 2)])
    assert (room.eye, room.eye_distance, room.swap_eyes) == ((0.1, -0.5, 1.6), 0.07, True)
    (window,) = room.windows
    assert (window.stereo, window.origin, window.border, window.size) == ("side-by-side", (3, 4), False, (800, 400))
    assert "windows[*]: msaa" in said


@pytest.mark.parametrize(
    "turn", [{"yaw": 90, "pitch": 0, "roll": 0}, {"x": 0, "y": -(0.5**0.5), "z": 0, "w": 0.5**0.5}]
)
def test_sgcts_angles_give_a_wall_on_the_right(imported, turn):
    fov = {"left": 45, "right": 0, "down": 0, "up": 45}
    planar = {"type": "PlanarProjection", "fov": fov, "distance": 2, "orientation": turn, "offset": xyz(0, 0.5, 0)}
    room, _ = imported(sgct({"projection": planar}))
    assert corners(room.screens["right"]) == np.array([(2, 2, 0.5), (2, 0, 0.5), (2, 2, 2.5)])


def test_sgcts_master_is_the_first_node_and_the_rest_is_listed(imported):
    file = sgct({"eye": "right", "mesh": "../outside.obj"}, mirrorx=True)
    fisheye = sgct({"projection": {"type": "FisheyeProjection"}}, stereo="checkerboard")["nodes"][0]
    file |= {"masteraddress": "master", "nodes": [*file["nodes"], fisheye | {"address": "master"}]}
    file["users"].append({"name": "guest"})
    room, said = imported(file)
    (viewport,) = room.viewports.values()
    assert room.nodes == ("master", "localhost") and viewport.eye == "right"
    assert only_warp(room).source(0.2, 0.3) == pytest.approx((0.8, 0.3))
    assert all(words in said for words in ("FisheyeProjection", "checkerboard", "users[1]", "../outside.obj"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.obj", "v 0 -1 0\nv 0.5 -1 0\nv 0.5 1 0\nv 0 1 0\nvt 0.5 0\nvt 1 0\nvt 1 1\nvt 0.5 1\nf 1 2 3\nf 1 3 4\n"),
        ("m.data", "2\n2 2\n-1 -1 0 0 1\n0 -1 1 0 1\n-1 1 0 1 1\n0 1 1 1 1\n"),
    ],
)
def test_sgcts_meshes_squeeze_the_picture_into_half_of_its_viewport(imported, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    room, _ = imported(sgct({"mesh": name, "pos": {"x": 0.5, "y": 0}, "size": {"x": 0.5, "y": 1}}))
    assert only_warp(room).source(0.2, 0.3) == pytest.approx((0.4, 0.3)) and only_warp(room).source(0.6, 0.3) is None


def test_mpcdi_yaws_right_then_pitches_up_then_rolls(imported):
    room, said = imported(zipped({"any/name.xml": mpcdi_xml(angles=(90, 90, 90))}))
    assert corners(room.screens["r"]) == np.array([(-2, 0, 3.65), (2, 0, 3.65), (-2, -2, 3.65)])
    assert "2 m from the eye" in said


def test_mpcdis_flat_regions_are_tiles_and_its_blend_map_keeps_its_light(imported):
    grey = cv2.imencode(".png", np.full((4, 6), 128, np.uint8))[1].tobytes()
    maps = (
        "<alphaMap><path>a.png</path><gammaEmbedded>1</gammaEmbedded></alphaMap><betaMap><path>b.png</path></betaMap>"
    )
    room, said = imported(
        zipped({"mpcdi.xml": mpcdi_xml("2d", [("r", 0, 0.6), ("s", 0.4, 0.6)], files=maps), "a.png": grey})
    )
    first, second = room.viewports.values()
    assert room.screens["front"].size == pytest.approx((8.4, 2.4)) and second.tile == (0.4, 0, 0.6, 1)
    assert (cv2.imread(str(room.beside(first.mask))) / 255) ** 2.2 == pytest.approx(0.5, abs=0.01)
    assert "betaMap" in said


@pytest.mark.parametrize(
    ("values", "order", "source"),
    [
        (lattice(5, 9) * 0.5 + 0.1, ">", (0.25, 0.6)),  # points of the region, from its top left
        (lattice(300, 3) * 0.5 + 0.1, "<", (0.25, 0.6)),
        (lattice(5, 9) * (0, 0.2), "<", (0.3, 0.25)),  # offsets: the last row, which is the bottom, is raised
    ],
)
def test_an_mpcdi_grid_becomes_a_mesh(imported, values, order, source):
    room, said = imported(zipped({"mpcdi.xml": mpcdi_xml(files=WARP.format("")), "w.pfm": pfm(values, order)}))
    assert only_warp(room).source(0.3, 0.4) == pytest.approx(source, abs=1e-5)
    assert ("thinned" in said) == (len(values) > 129)


@pytest.mark.parametrize("curve", [0, 30])
def test_mpcdis_measured_points_give_a_wall_and_a_mesh(imported, curve):
    x, down = lattice(9, 9).transpose(2, 0, 1)
    points = np.dstack([(x - 0.5) * (300 - 100 * down), 200 - 200 * down, -150 + curve * (2 * x - 1) ** 2])
    about = "<geometricUnit>cm</geometricUnit><originOf3DData>floorCenter</originOf3DData>"
    room, said = imported(zipped({"mpcdi.xml": mpcdi_xml("a3", files=WARP.format(about)), "w.pfm": pfm(points)}))
    shown = room.screens["r"].at(*only_warp(room).source(0.75, 0.5))
    lit = np.array([0.625, 1.5 - curve / 400, 1])
    assert np.cross(np.subtract(shown, room.eye), lit - room.eye) == pytest.approx(0, abs=1e-4)
    assert ("its curve" in said) == bool(curve)
    assert curve or corners(room.screens["r"]) == np.array([(-1.5, 1.5, 0), (1.5, 1.5, 0), (-1.5, 1.5, 2)])


def changed(file, *path, to):
    inner = file
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = to
    return file


def with_grid(data):
    return zipped({"mpcdi.xml": mpcdi_xml(files=WARP.format("")), "w.pfm": data})


BAD = {
    "nor JSON": lambda: b"\x00\xff\x00 words",
    "neither": lambda: {"walls": 3},
    "nested too deeply": lambda: b"[" * 100_000,
    "4 MB at most": lambda: b" " * 5_000_000,
    "given twice": lambda: b'{"nodes": [1], "nodes": [2]}',
    "older XML": lambda: b"<Cluster/>",
    "malformed": lambda: b"<MPCDI>",
    "entities": lambda: zipped({"a.xml": '<!DOCTYPE a [<!ENTITY b "cc"><!ENTITY d "&b;&b;">]><MPCDI>&d;</MPCDI>'}),
    "unpacks to": lambda: zipped({"a.xml": " " * 5_000_000}),
    "plain zip": lambda: zipped({"a.xml": mpcdi_xml()}, zipfile.ZIP_BZIP2),
    "cut short": lambda: zipped({"a.xml": mpcdi_xml()})[:90],
    "holds 0": lambda: zipped({"a.txt": ""}),
    "profile is sl": lambda: mpcdi_xml("sl").encode(),
    "w.pfm: it is not in the archive": lambda: zipped({"a.xml": mpcdi_xml(files=WARP.format(""))}),
    "w.pfm: it does not hold a grid of 99999": lambda: with_grid(b"PF\n99999 99999\n-1\n"),
    "no triangles": lambda: with_grid(pfm(lattice(3, 3) * np.nan)),
    "parentId .* does not hang from": lambda: changed(
        ndisplay(), "nDisplay", "scene", "xforms", "turned", "parentId", to="side"
    ),
    "a.size.width is nan": lambda: changed(ndisplay(), "nDisplay", "scene", "screens", "a", "size", "width", to=np.nan),
    "one of the scene's screens": lambda: changed(ndisplay(), "nDisplay", "scene", "screens", to={}),
    "behind the screen of nodes": lambda: changed(sgct(), "users", 0, "pos", "z", to=-3),
    "no viewport on a flat screen.*Fisheye": lambda: sgct({"projection": {"type": "FisheyeProjection"}}),
    "256 windows": lambda: changed(sgct(), "nodes", to=sgct()["nodes"] * 300),
}


@pytest.mark.parametrize("why", BAD)
def test_a_bad_file_is_refused_and_nothing_is_written(imported, tmp_path, why):
    with pytest.raises(CaveError, match=why):
        imported(BAD[why]())
    assert [file.name for file in tmp_path.iterdir()] == ["theirs"]


def places(value, path=()):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        yield (*path, key)
        yield from places(member, (*path, key))


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.data(),
    st.sampled_from([ndisplay, sgct]),
    st.sampled_from([None, True, -1, 0, 1e300, 1e8, "", "a", [], [0], {"x": 1}]),
)
def test_any_one_wrong_value_gives_a_usable_room_or_a_clear_error(tmp_path, data, make, value):
    path = data.draw(st.sampled_from(list(places(make()))))
    (tmp_path / "theirs").write_text(json.dumps(changed(make(), *path, to=value)))
    with suppress(CaveError):
        result = import_room(tmp_path / "theirs", tmp_path / "room.toml")
        (tmp_path / "room.toml").write_bytes(result.files[tmp_path / "room.toml"])
        assert survey(tmp_path / "room.toml").room.screens == result.room.screens


def test_names_stay_text_and_steer_no_file(imported, tmp_path):
    name = '../"é"\n[sensor]\x1b[2J $x^$'
    file = json.loads(json.dumps(ndisplay()).replace('"side"', json.dumps(name)).replace('"host"', json.dumps(name)))
    room, said = imported(file)
    assert name in room.screens and "\x1b" not in said and r"\n[sensor]\x1b" in said
    assert sorted(file.name for file in tmp_path.iterdir()) == ["room.toml", "theirs"]


@pytest.mark.parametrize("kept", ["room.toml", "room-warp-1.obj"])
def test_nothing_is_replaced_unasked(tmp_path, kept):
    (theirs := tmp_path / "theirs").write_bytes(with_grid(pfm(lattice(3, 3) * 0.9)))
    (tmp_path / kept).write_text("mine")
    with pytest.raises(CaveError, match="--force"):
        run(theirs, "--output", tmp_path / "room.toml")
    assert (tmp_path / kept).read_text() == "mine" and len(list(tmp_path.iterdir())) == 2
    with pytest.raises(CaveError, match="the file to read"):
        run(theirs, "--output", theirs, "--force")


def real(name):
    if not (REAL / name).exists():
        pytest.skip(f"{name} belongs to another project, and is not here")
    return (REAL / name).read_bytes()


def test_aachens_cave(imported):
    room, said = imported(real("aixcave.ndisplay"))
    sizes = {name: pytest.approx(screen.size, abs=1e-3) for name, screen in room.screens.items()}
    assert sizes == dict.fromkeys(("front", "left", "right", "back"), (5.25, 3.3)) | {"floor": (5.25, 5.25)}
    assert len(room.nodes) == 49 and room.nodes[0] == "node_main" and "screen_main" in said
    assert len({(view.screen, view.tile, view.eye) for view in room.viewports.values()}) == 48
    (upper_left,) = room.windows_of("node_lul_right_eye")[0].viewports
    assert room.screens["left"].part(upper_left.tile).upper_left == pytest.approx((-2.625, -2.625, 3.3), abs=1e-3)
    assert {finding.level for finding in survey(room.file).findings} == {"note"}


@pytest.mark.parametrize(
    ("name", "size", "warped"),
    [
        ("sgct-one-wall.json", (3.556, 2), False),
        ("zero_distortion_mesh.mpcdi", (2.621, 2.764), False),
        ("correction_mesh.mpcdi", (2.621, 2.764), True),
    ],
)
def test_sgcts_own_samples(imported, name, size, warped):
    room, _ = imported(real(name))
    assert [screen.size for screen in room.screens.values()] == [pytest.approx(size, abs=1e-3)]
    assert (only_warp(room) is not None) == warped and not survey(room.file).findings


def mistakes(room):
    return [each for each in survey(room.file).findings if each.level != "note"]


def test_sgcts_angles_alone_give_a_screen_near_the_eye_and_its_window_needs_no_size(imported):
    file = sgct({"projection": {"type": "PlanarProjection", "fov": {"hfov": 90, "vfov": 60}}})
    del file["nodes"][0]["windows"][0]["size"]
    room, said = imported(file)
    assert room.screens["front"].size == pytest.approx((4, 2.309), abs=1e-3) and room.windows[0].size == (1920, 1109)
    assert room.screens["front"].at(0.5, 0.5) == pytest.approx(np.add(room.eye, (0, 2, 0)), abs=1e-4)
    assert not mistakes(room) and "only angles" in said.partition("Measure:")[2] and "size in pixels" in said


def test_sgcts_cylinder_and_what_is_left_to_measure(imported):
    room, said = imported(sgct({"projection": {"type": "CylindricalProjection", "radius": 3, "heightoffset": 0}}))
    [ring] = room.cylinders.values()
    assert (ring.radius, ring.arc, ring.height, ring.centre) == (3, (-180, 180), (0, 3), room.eye[:2])
    assert [each.text in said.partition("Measure:")[2] for each in mistakes(room)] == [True]


def test_ndisplays_empty_windows_and_stereo_pairs(imported):
    file = ndisplay()
    nodes, cameras = file["nDisplay"]["cluster"]["nodes"], file["nDisplay"]["scene"]["cameras"]
    nodes["control"] = {"window": {"w": 0, "h": 0}, "viewports": {}}
    nodes["two"]["window"] |= {"w": 0, "h": 0}
    cameras["right"] = cameras["left"] | {"stereoOffset": "right"}
    nodes["one"]["viewports"] |= {
        f"{name}2": each | {"camera": "right"} for name, each in nodes["one"]["viewports"].items()
    }
    room, said = imported(file)
    assert [(each.size, each.stereo, len(each.viewports)) for each in room.windows] == [
        ((400, 200), "quad-buffer", 2),
        ((300, 500), "mono", 2),
    ]
    assert "control: its window is empty" in said and "1 of the windows" in said and "control" in room.nodes
    del file["nDisplay"]["scene"]
    with pytest.raises(CaveError, match="no `scene` section"):
        imported(file)
