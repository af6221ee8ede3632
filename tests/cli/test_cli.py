"""The command, run as a user runs it."""

import json
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

from cave_gestures import Recording, Room
from cave_gestures.sources.simulator.body import Stance
from cave_gestures.sources.simulator.gestures import Style, perform
from cave_gestures.sources.simulator.simulator import Simulator
from tests.conftest import PATIENCE
from tests.synthetic import performance, recording


def gestures_in(lines):
    return [event["name"] for event in map(json.loads, lines.splitlines()) if event["kind"] == "gesture"]


def save_depth(file, name, style):
    made, simulator = perform(name, "right", style), Simulator(Room.load("desktop"))
    stances = [Stance(place=(0, -1), right_hand=made.right.at(t)) for t in np.arange(-0.2, made.seconds, 1 / 30)]
    images = [simulator.photograph(0, stance).depth[::2, ::2] for stance in stances]
    np.savez(file, depth=images, intrinsics=(182.7, 182.7, 127.7, 105.7))


def test_teach_from_depth_and_replay_into_the_demo(cli, drawing, tmp_path):
    (tmp_path / "watched").mkdir()
    for name, output, size in (
        ("triangle", "take.cgr", 1),
        ("wave", "watched/1.cgr", 1),
        ("triangle", "watched/2.cgr", 1.1),
    ):
        save_depth(tmp_path / "clip.npz", name, Style(size=size))
        cli("import", "clip.npz", "-o", output)
    assert "roof: 1 take" in cli("train", "mine", "Roof", "take.cgr").stdout
    assert gestures_in(cli("replay", "watched/1.cgr", "watched/2.cgr", "--library", "mine", "--json").stdout) == [
        "roof"
    ]

    shown = cli(
        "demo",
        "--source",
        "watched",
        "--library",
        "mine",
        "--offscreen",
        "--events",
        "log.jsonl",
        "--screenshot",
        "a.png",
    )
    assert gestures_in((tmp_path / "log.jsonl").read_text()) == ["roof"]
    assert "gesture-roof" in shown.stdout
    walls = np.split(cv2.imread(str(tmp_path / "a.png")), 3, axis=1)
    assert all(wall.shape == (450, 600, 3) and wall.std() > 10 for wall in walls)


def test_with_no_display_the_demo_prints_events_and_saves_a_picture(cli, drawing, tmp_path):
    assert "gesture-swipe-left" in cli("demo").stdout
    assert cv2.imread(str(tmp_path / "demo.png")).std() > 10


def test_run_overrides_the_scripts_settings(cli, tmp_path):
    (tmp_path / "scene.py").write_text(
        "from direct.showbase.ShowBase import ShowBase\n"
        "import cave_gestures\n"
        "base = ShowBase()\n"
        "cave = cave_gestures.init(base, room='three-wall', source='simulator')\n"
        "base.accept('gesture-clap', lambda event: print('heard in', *cave.layout.screens))\n"
        "base.run()\n"
    )
    recording(performance("clap")).save(tmp_path / "clap.cgr")
    assert (
        "heard in monitor" in cli("run", "scene.py", "--room", "desktop", "--source", "clap.cgr", "--offscreen").stdout
    )


def test_real_windows_show_both_walls_and_keys_make_the_person_gesture(virtual_screen, tmp_path):
    environment = os.environ | {"DISPLAY": virtual_screen}
    command = [
        sys.executable,
        "-m",
        "cave_gestures",
        "demo",
        "--room",
        "corner",
        "--screenshot",
        "a.png",
        "--seconds",
        str(PATIENCE),
    ]

    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=environment, check=True)

    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as demo:
        assert "operator-entered" in demo.stdout.readline()
        xdotool("mousemove", "300", "300", "sleep", "0.2", "key", "shift+4")
        first = next(line for line in demo.stdout if "circle-cw" in line)  # left alone, it would be right-handed
        xdotool("key", "Escape")
        demo.communicate()
    assert first.startswith("gesture-circle-cw  left") and demo.returncode == 0
    assert all(wall.std() > 10 for wall in np.split(cv2.imread(str(tmp_path / "a.png")), 2, axis=1))


@pytest.mark.parametrize("joints", [[], ["--joints"]])
def test_what_is_recorded_replays_in_place(cli, tmp_path, joints):
    recording(performance("wave")).save(tmp_path / "wave.cgr")
    source = "wave.cgr" if joints else "simulator"
    cli("record", "out.cgr", "--source", source, "--room", "three-wall", "--seconds", 3, *joints)
    assert all((frame.depth is None) == bool(joints) for frame in Recording.load(tmp_path / "out.cgr"))
    assert ("gesture-wave" if joints else "gesture-swipe-left") in cli("replay", "out.cgr").stdout


def test_csv_is_imported_and_a_near_miss_explained(cli, tmp_path):
    for name, size in (("take", 1), ("small", 0.33)):
        times, joints = performance("swipe-left", style=Style(size=size))
        header = ",".join(["time", *(f"{joint}_{axis}" for joint in joints for axis in "xyz")])
        np.savetxt(
            tmp_path / f"{name}.csv",
            np.column_stack([times, *joints.values()]),
            "%.4f",
            ",",
            header=header,
            comments="",
        )
        assert "right_hand" in cli("import", f"{name}.csv").stdout
    cli("train", "mine", "next", "take.cgr")
    assert "nearly next: too small" in cli("replay", "small.cgr", "--library", "mine", "--why").stdout


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["import", "notes.csv", "-o", "kept.cgr"], "kept.cgr exists"),
        (["import", "notes.csv"], "no rows"),
        (["import", "kept.cgr", "-o", "x.cgr"], ".npz"),
        (["record", "kept.cgr", "--source", "simulator"], "kept.cgr exists"),
        (["record", "kept.cgr", "--force", "--source", "nothing"], "no source"),
        (["train", "mine", "wave", "notes.csv"], "not a recording"),
        (["train", "mine"], "no gesture library"),
        (["replay", "missing.cgr"], "No such file"),
        (["demo", "--room", "igloo"], "presets are"),
        (["demo", "--screenshot", "nowhere/a.png"], "folder does not exist"),
        (["run", "notes.csv"], "not a Python script"),
        (["studio"], "--offscreen"),
        (["demo", "--events", "notes.csv"], "must end in .jsonl"),
    ],
)
def test_a_mistake_gets_one_line_and_costs_nothing(cli, tmp_path, arguments, why):
    for name in ("notes.csv", "kept.cgr"):
        (tmp_path / name).write_text("precious")
    (line,) = cli(*arguments, expect=1).stderr.splitlines()
    assert line.startswith("error: ") and why in line
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "notes.csv": "precious",
        "kept.cgr": "precious",
    }
