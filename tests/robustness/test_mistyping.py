"""A mistyped command says one line, and changes nothing."""

import shlex
import shutil

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from cave_gestures import CaveError, GestureLibrary, Recording
from cave_gestures.builtin import built_in
from cave_gestures.cli.app import app
from tests.robustness.forged import cgr
from tests.synthetic import performance, recording

SLIPS = {
    "record take.cgr --source take.cgr --force": "the file to read",
    "record take.cgr --source . --force": "the file to read",
    "record take.cgr --source brief.cgr --delay 99 --force": "nothing was written",
    "record simulator": "must end in .cgr",
    "record lab.toml --source simulator --force": "must end in .cgr",
    "record new.cgr --source empty.cgr": "no frames",
    "record new.cgr --room take.cgr": "not UTF-8",
    "import path.csv -o path.csv --force": "must end in .cgr",
    f"import path.csv -o {'n' * 300}.cgr": "too long",
    "import path.csv --axes xyz": "x, y and z once each",
    "import path.csv --units furlongs": "not one of m, cm, mm",
    "import path.csv --time-units ms": "seconds apart",
    "import mine": "no PNG files",
    "train wave take.cgr take.cgr": "LIBRARY GESTURE TAKE",
    "train new wave path.csv": "not a recording",
    "train new wave take.cgr --type static": "one of path, sign, posture",
    "train mine wave empty.cgr": "no frames",
    "train . wave take.cgr": "holds other files",
    "train lab.toml wave take.cgr": "cannot make a library",
    "train mine wave": "at least one recording",
    "replay mine": "cannot read",
    "replay take.cgr --library startr": "no gesture library",
    "library delete starter wvae": "the nearest is 'wave'",
    "library rename starter wvae hello": "the nearest is 'wave'",
    "library restore starter wave": "no deleted gesture",
    "library delete mine": "which take",
    "library delete mine wave --take 7": "no take 7",
    "library export mine take.cgr --force": "must end in .zip",
    "library export mine.zip mine": "it is a folder",
    "library merge new take.cgr": "not a whole exported library",
    "library recogniser mine PathClassifier path": "one of path, sign, posture",
    "library list take.cgr": "no gesture library",
    "room import lab.toml --output new.toml": "nor JSON",
    "room import theirs.json --output take.cgr --force": "must end in .toml",
    "room check lab": "no room file",
    "room check lab.toml --picture lab.toml": "must end in .png",
    "room pattern lab.toml --screenshot lab.toml": "must end in .png",
    "room pattern lab.toml --view wall --screenshot new.png": "no view 'wall'",
    "stages hand.png -o hand.png --force": "the file to read",
    "stages path.csv": "not a readable",
    "evaluate take.cgr": "a folder or an .npz",
    "evaluate mine --sweep many": "many",
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder, take = tmp_path_factory.mktemp("original"), recording(performance("wave"))
    take.save(folder / "take.cgr")
    Recording(lambda: list(take)[:1]).save(folder / "brief.cgr")
    GestureLibrary(folder / "mine").add_take("wave", take)
    (folder / "empty.cgr").write_bytes(cgr())
    (folder / "path.csv").write_text("time,x,y,z\n0,0,0,1\n0.1,0,0,1\n")
    cv2.imwrite(str(folder / "hand.png"), np.eye(20, dtype=np.uint8))
    shutil.copy(built_in("rooms")["desktop"], folder / "lab.toml")
    return folder


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("[!.]*")}


@pytest.mark.parametrize("command", SLIPS, ids=lambda command: command[:50])
def test_a_slip_is_named_and_nothing_changes(original, tmp_path, monkeypatch, home, command):
    monkeypatch.chdir(folder := shutil.copytree(original, tmp_path / "work"))
    with pytest.raises(CaveError, match=SLIPS[command]) as raised:
        CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert "\n" not in str(raised.value)
    assert contents(folder) == contents(original) and not contents(home)
