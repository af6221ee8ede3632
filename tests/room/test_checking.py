import re

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import ndimage
from typer.testing import CliRunner

from cave_gestures import Pipeline, Room
from cave_gestures.builtin import built_in
from cave_gestures.cli.rooms import app
from cave_gestures.room.checking import survey
from cave_gestures.room.coverage import coverage
from cave_gestures.sources.simulator.body import Stance
from cave_gestures.sources.simulator.simulator import Simulator

ROOM = built_in("rooms")["four-sided"].read_text()
LOWER_LEFT, LOWER_RIGHT, UPPER_LEFT, UPPER_RIGHT = ([x, 1.6, z] for z in (0.0, 2.4) for x in (-1.6, 1.6))


def front(lower_left=LOWER_LEFT, lower_right=LOWER_RIGHT, upper_left=UPPER_LEFT):
    corners = f"[screens.front]\n{lower_left = }\n{lower_right = }\n{upper_left = }\n"
    return re.sub(r"\[screens.front]\n(.+\n)+", corners, ROOM)


def edited(old, new):
    assert old in ROOM
    return ROOM.replace(old, new, 1)


def sensor(position, hpr):
    return re.sub(r"\[sensor]\n(.+\n)+", f"[sensor]\n{position = }\n{hpr = }\n", ROOM)


def scaled(factor):
    def scale(line):
        return f"{line[1]} = {[round(float(value) * factor, 3) for value in line[2].split(',')]}"

    return re.sub(r"(lower_left|lower_right|upper_left|eye|position) = \[(.*?)]", scale, ROOM)


@pytest.fixture
def findings(tmp_path):
    def check(text):
        (tmp_path / "room.toml").write_text(text)
        return survey(tmp_path / "room.toml").findings

    return check


@pytest.mark.parametrize("name", built_in("rooms"))
def test_a_preset_has_no_mistakes(name):
    assert survey(name).findings == []


MISTAKES = [
    (front(LOWER_RIGHT, LOWER_LEFT, UPPER_RIGHT), "error: screens.front.lower_right: left and right are reversed"),
    (front(LOWER_RIGHT, LOWER_LEFT), "error: screens.front.lower_right: it is reversed with lower_left"),
    (front(UPPER_LEFT, LOWER_RIGHT, LOWER_LEFT), "error: screens.front.upper_left: it is reversed with lower_left"),
    (front(LOWER_LEFT, UPPER_LEFT, LOWER_RIGHT), "error: screens.front.lower_right: it is reversed with upper_left"),
    (front(UPPER_LEFT, UPPER_RIGHT, LOWER_LEFT), "error: screens.front.upper_left: top and bottom are reversed"),
    (front(UPPER_RIGHT, UPPER_LEFT, LOWER_RIGHT), "warning: screens.front.upper_left: .* upside down"),
    (front(upper_left=UPPER_RIGHT), r"error: screens.front.upper_left: .* should be \[-1.6, 1.6, 2.4]"),
    (front(upper_left=LOWER_LEFT), "error: screens.front.upper_left: .* same place"),
    (front(upper_left=[-1.4, 1.6, 2.4]), "error: screens.front.upper_left: skew.* 85.2 degrees"),
    (front(lower_right=[1.6, 1.6, 0.03]), "warning: screens.front.lower_right: skew"),
    (front(lower_left=[-1.5, 1.6, 0.1]), "error: screens.front.lower_left: skew"),
    (
        front(lower_right=[1.57, 1.6, 0]),
        "warning: screens.front.lower_right: a gap .* 3.0 cm with screens.right.lower_l",
    ),
    (front(lower_right=[1600, 1600, 0]), "error: screens.front.lower_right: .* millimetres"),
    (edited("eye = [0.0, -0.4, 1.65]", "eye = [0, 2, 1.65]"), "error: eye: it is 0.40 m behind screens.front"),
    (edited("eye = [0.0, -0.4, 1.65]", "eye = [0, -40, 165]"), "error: eye: .* centimetres"),
    (edited("0.333333, 0.571429]", "0.333333, 0.5]"), r"warning: windows\[0].viewports\[3].area: the aspect ratio"),
    (edited("0.333333, 0.571429]", "0.4, 0.685714]"), r"warning: windows\[0].viewports\[3].area: it overlaps"),
    (edited('"floor", area', '"floor", tile = [0, 0, 0.9, 0.9], area'), r"warning: .*\[3].tile: a gap: 19.0%"),
    (edited('"floor", area', '"floor", eye = "left", area'), r"warning: .*\[3].eye: screens.floor has no right eye"),
    (edited('"floor", area', '"floor", warp = "no.obj", area'), r"error: .*\[3].warp: .* no such file"),
    (edited('"floor", area', '"floor", mask = "room.toml", area'), r"error: .*\[3].mask: .* PNG"),
    (edited('    { screen = "floor"', "#"), "warning: screens.floor: no viewport shows it"),
    (edited("eye = [", "eye_distance = 63\neye = ["), "error: eye_distance is 63"),
    (edited("upper_left", "top_left"), "error: screens.left: .*top_left"),
    (sensor([0, 1.5, 2], [0, -10, 0]), r"warning: sensor.hpr: .* points into screen 'front'; hpr = \[180, -22, 0]"),
    (sensor([0, 1.5, 2.45], [180, 25, 0]), "warning: sensor.hpr: .* looks elsewhere"),
    (sensor([0, 2.5, 1.5], [180, 0, 0]), "warning: sensor.position: .* screen 'front' is in the way"),
    (sensor([0, -6, 1.5], [0, 0, 0]), "warning: sensor.position: .* 5.6 m ahead"),
]


@pytest.mark.parametrize(("text", "finding"), MISTAKES, ids=[finding for _, finding in MISTAKES])
def test_a_mistake_is_named_by_its_key_and_nothing_else_is_blamed(findings, text, finding):
    (found,) = findings(text)
    assert re.match(finding, str(found))


@pytest.mark.parametrize(
    ("unit", "metres"), [("millimetres", 0.001), ("centimetres", 0.01), ("inches", 0.0254), ("feet", 0.3048)]
)
def test_a_room_in_other_units_is_recognised(findings, unit, metres):
    blamed = {each.key for each in findings(scaled(1 / metres)) if unit in each.text}
    assert {"eye", "screens.front", "screens.floor"} <= blamed


@pytest.mark.parametrize(("size", "fits"), [("1280, 720", True), ("2560, 720", True), ("1280, 1440", False)])
def test_side_by_side_may_be_squeezed_or_whole(findings, size, fits):
    text = built_in("rooms")["desktop"].read_text().replace("1280, 720]", f'{size}]\nstereo = "side-by-side"')
    assert [each.key for each in findings(text)] == ([] if fits else ["windows[0].size"])


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([number.span() for number in re.finditer(r"(?<=[\[ ])-?\d+\.\d+(?=[],])", ROOM)]),
    st.sampled_from(["0", "-7", "1e300", "1e6", "nan", "inf", '"a"', "[]"]),
)
def test_there_is_an_error_exactly_when_the_room_cannot_be_loaded(tmp_path, span, value):
    (tmp_path / "room.toml").write_text(ROOM[: span[0]] + value + ROOM[span[1] :])
    found = survey(tmp_path / "room.toml")
    assert any(each.level == "error" for each in found.findings) == (found.room is None)


@pytest.mark.parametrize("name", ["three-wall", "desktop"])
def test_the_coverage_agrees_with_what_the_simulated_sensor_shows(name):
    room = Room.load(name)
    found, simulator = coverage(room), Simulator(room)
    heads, hands, shapes = found.seen.values()
    assert not (hands & ~heads).any() and 0 < shapes.sum() < heads.sum()
    in_the_hall = np.linalg.norm(found.places - room.eye[:2], axis=-1) < 1.3  # which the simulator puts around a room
    for place in found.places[ndimage.binary_erosion(hands, iterations=2) & in_the_hall][::20].tolist():
        pipeline = Pipeline(room=room)
        pipeline.push(simulator.photograph(0, Stance(place=tuple(place))))
        assert pipeline.operator.joints["head"][:2] == pytest.approx(place, abs=0.1)


def test_the_command_draws_the_room_with_its_mistakes_in_red(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.toml").write_text(front(LOWER_RIGHT, LOWER_LEFT).replace("screens.floor", r"screens.'$\床$'"))
    for room, picture, code in (("four-sided", "four-sided.check.png", 0), ("bad.toml", "bad.check.png", 1)):
        done = CliRunner().invoke(app, ["check", room], catch_exceptions=False)
        assert done.exit_code == code and ("screens.front.lower_right" in done.output) == bool(code)
        assert ("the sensor sees hand shapes over" in done.output) == (not code)
        drawing = cv2.imread(picture)[:500]
        assert ((np.abs(drawing - np.array([44, 52, 209])).max(axis=2) < 9).sum() > 500) == bool(code)
