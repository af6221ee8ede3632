"""What went wrong on Windows. These run everywhere, and `make windows` runs them on Windows Python."""

import json
import os
import subprocess
import sys

import pytest

from cave_gestures import CaveError, Room
from cave_gestures.atomic import patiently
from cave_gestures.cluster.joining import join
from cave_gestures.worker.supervisor import MOST_ERRORS
from tests.conftest import PATIENCE, kill
from tests.synthetic import performance, recording


def test_a_name_that_the_code_page_lacks_is_printed_and_stored(cli, library, tmp_path):
    library.add_take("přejetí", recording(performance("triangle")))
    recording(performance("triangle", "left")).save(tmp_path / "třetí.cgr")
    options = "--library", library.path
    narrow = {"PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    shown = cli(
        "demo",
        "--source",
        "třetí.cgr",
        *options,
        "--offscreen",
        "--events",
        "e.jsonl",
        "--screenshot",
        "ř.png",
        **narrow,
    )
    assert r"gesture-p\u0159ejet\xed" in shown.stdout and (tmp_path / "ř.png").exists()
    assert "přejetí" in {json.loads(line)["name"] for line in (tmp_path / "e.jsonl").read_bytes().splitlines()}
    assert "ejet" in cli("library", "list", library.path, **narrow).stdout
    command = [sys.executable, "-m", "cave_gestures", "replay", tmp_path / "třetí.cgr", *options, "--json"]
    lines = subprocess.check_output(command, env=os.environ | narrow, timeout=PATIENCE).splitlines()
    assert "přejetí" in {json.loads(line)["name"] for line in lines}


def test_a_childs_libraries_find_nothing_on_standard_input():
    script = """
import os
from cave_gestures.pipes import take_standard_pipes
incoming, outgoing = take_standard_pipes()
print("a driver's chatter", os.read(0, 9))
outgoing.write(incoming.read())
outgoing.flush()
"""
    done = subprocess.run([sys.executable, "-c", script], input=b"a\r\n\x1a\n", capture_output=True, timeout=PATIENCE)
    assert done.stdout == b"a\r\n\x1a\n" and b"chatter b''" in done.stderr


def test_a_worker_that_is_killed_again_and_again_is_not_given_up(start, until):
    cave, heard = start()
    for times in range(MOST_ERRORS + 1):
        until(lambda times=times: heard.count("operator-entered") > times or cave.gestures.error)
        assert cave.gestures.error is None
        kill(cave.gestures.worker_pid)


def test_a_busy_file_is_tried_again_and_a_forbidden_one_is_not_for_ever(monkeypatch):
    monkeypatch.setattr("cave_gestures.atomic.BUSY_SECONDS", PATIENCE)
    refusals = [PermissionError(), PermissionError()]

    def move():
        if refusals:
            raise refusals.pop()
        return "moved"

    assert patiently(move) == "moved"
    monkeypatch.setattr("cave_gestures.atomic.BUSY_SECONDS", 0.02)
    refusals += [PermissionError()] * 1000
    with pytest.raises(PermissionError):
        patiently(move)


def test_a_cluster_is_refused_with_the_reason(monkeypatch):
    room = Room.load("desktop")
    monkeypatch.setenv("PMI_RANK", "0")
    monkeypatch.setenv("PMI_SIZE", "2")
    with monkeypatch.context() as patch, pytest.raises(CaveError, match="a cluster needs Linux"):
        patch.setattr(sys, "platform", "win32")
        join(room)
