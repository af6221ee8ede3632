"""Odd names, odd installs and sources that pause."""

import logging
import time

import cv2
import numba
import numpy as np
import pytest
from typer.testing import CliRunner

import cave_gestures.sources
from cave_gestures import Frame, Person, Recording
from cave_gestures.cli.app import app
from cave_gestures.errors import SensorUnavailable
from cave_gestures.evaluation.dataset import EvaluationError
from cave_gestures.evaluation.folders import read_image
from recognizers.compiled import compiled
from tests.synthetic import performance, recording

TITLE = "\x1b]0;owned\x07\x9b2J"


def test_names_cannot_send_codes_to_the_terminal(cli, tmp_path):
    recording(performance("wave")).save(tmp_path / f"a{TITLE}.cgr")
    (tmp_path / f"b{TITLE}.csv").write_text(f"t,x,y,z,{TITLE}\n0,0,0,1,\n0.1,0,1,1,")
    for kind, n in np.ndindex(2, 3):
        (folder := tmp_path / f"set{TITLE}" / f"{kind}{TITLE}").mkdir(parents=True, exist_ok=True)
        np.savetxt(folder / f"{n}.csv", np.outer(np.arange(1, 9) / 9, (kind, 1 - kind, n / 9)))
    runs = [cli("train", f"lib{TITLE}", "wave", f"a{TITLE}.cgr")]
    next(tmp_path.glob("lib*/gestures/*")).joinpath(f"{TITLE}.cgr").touch()
    runs += [
        cli("library", "list", f"lib{TITLE}"),
        cli("import", f"b{TITLE}.csv"),
        cli("import", f"b{TITLE}.csv", expect=1),
    ]
    runs += [cli("replay", *[f"a{TITLE}.cgr"] * 2), cli("room", "check", f"r{TITLE}.toml", expect=1)]
    runs += [
        cli("evaluate", f"set{TITLE}", "-r", "PathClassifier", "--folds", "2"),
        cli("import", f"c{TITLE}", expect=2),
    ]
    for said in (done.stdout + done.stderr for done in runs):
        assert "owned" in said and not {"\x1b", "\x07", "\x9b"} & set(said), said


def test_events_replace_no_file_unasked(cli, tmp_path):
    (file := tmp_path / "events.jsonl").write_text("precious")
    assert "--force" in cli("demo", "--offscreen", "--events", file, expect=1).stderr
    assert file.read_text() == "precious"


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif"])
def test_a_huge_image_is_refused_before_it_is_decoded(tmp_path, monkeypatch, suffix):
    cv2.imwrite(str(file := tmp_path / f"a{suffix}"), np.zeros((16, 20000), np.uint8))
    monkeypatch.delattr(cv2, "imdecode")
    with pytest.raises(EvaluationError, match="8192 pixels"):
        read_image(file)


def test_code_is_compiled_where_no_cache_can_be_written(monkeypatch, caplog):
    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", lambda _: open("/", "w"))  # noqa: PTH123, SIM115

    def double(value):
        return 2 * value

    with caplog.at_level(logging.WARNING):
        assert compiled(double)(4) == 8 and "NUMBA_CACHE_DIR" in caplog.text


@pytest.mark.parametrize(("returns", "frames"), [(True, 6), (False, 3)])
def test_record_outlasts_a_pause_of_its_source(tmp_path, monkeypatch, returns, frames):
    class Pausing:
        openings = 0

        def frames(self):
            self.openings += 1
            for _ in range({1: 4, 3: 3 * returns}.get(self.openings, 0)):
                yield Frame(time.monotonic() + 0.01, people=(Person(1, {"head": (0, 0, 1.6)}),))
            if self.openings != 3 or not returns:
                raise SensorUnavailable("nothing is arriving")

    monkeypatch.setattr(cave_gestures.sources, "open_source", lambda *_: Pausing())
    done = CliRunner().invoke(app, ["record", str(tmp_path / "a.cgr"), "--seconds", "60" if returns else "0.5"])
    assert done.exit_code == 0 and len(list(Recording.load(tmp_path / "a.cgr"))) == frames
    assert done.output.count("waiting: nothing is arriving") == 1
