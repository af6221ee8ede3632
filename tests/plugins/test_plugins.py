"""A source and a recogniser in a package of their own, made of the samples in the manual."""

import json
import re
import shlex
import subprocess
import sys
import time
import tomllib
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from cave_gestures import Frame, GestureLibrary, Person, Recording, SourceError
from cave_gestures.errors import LibraryError
from cave_gestures.sources.plugged import Plugged
from tests.conftest import PATIENCE
from tests.manual import blocks
from tests.synthetic import gestures, performance, recording
from tests.visitor import Visitor

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()
FILES = dict(re.findall(r"Save this as `(\w+\.py)`.*?```python\n(.*?)```", PAGE, re.DOTALL))
SCENE = """
import sys
from direct.showbase.ShowBase import ShowBase
import cave_gestures
base = ShowBase(windowType="none")
cave = cave_gestures.init(base, source=sys.argv[1], library=sys.argv[2])
def report(task):
    names = [event.name for event in cave.snapshot.events if event.kind == "gesture"]
    if cave.gestures.error or names:
        sys.exit(print(cave.gestures.error or names[0], {"glove", "nearest"} & set(sys.modules)))
    return task.cont
base.taskMgr.add(report)
base.run()
"""
SPY = "from pathlib import Path\nPath(__file__).with_name('imported').touch()\n" + FILES["nearest.py"]


def write(folder, files=FILES):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def python(folder, *arguments):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=folder, capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def taught(library):
    for name in ("circle-cw", "triangle"):
        library.add_take(name, recording(performance(name)))
    return library


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """As pip leaves a package with the manual's entry points, for the processes that a test starts."""
    groups = tomllib.loads(blocks("docs/extending.md", "toml")[0])["project"]["entry-points"]
    points = "".join(
        f"[{group}]\n" + "".join(f"{a} = {b}\n" for a, b in each.items()) for group, each in groups.items()
    )
    write(
        write(tmp_path / "site") / "lab-1.dist-info",
        {"METADATA": "Name: lab\nVersion: 1\n", "entry_points.txt": points},
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=":")


def test_the_manuals_commands_and_its_tests_run(cli, tmp_path):
    write(tmp_path)
    commands = [line for block in blocks("docs/extending.md", "sh") for line in block.splitlines()]
    doctor, _, evaluate, _ = (cli(*shlex.split(line)[1:]).stdout for line in commands)
    assert "glove:Glove gives head, right_hand" in doctor and len(list(Recording.load(tmp_path / "glove.cgr"))) > 10
    assert re.search(r"library recogniser LIBRARY path sklearn.svm:SVC:C=10?\n", evaluate)
    assert "sklearn.svm:SVC:C=10 for a path" in cli("library", "list", "symbols").stdout
    assert "9 passed" in python(tmp_path, "-m", "pytest", "test_plugins.py")


def test_both_work_in_a_scene_from_its_folder_and_stay_out_of_the_render_process(cli, tmp_path):
    write(tmp_path, {"nearest.py": SPY})
    cli("library", "recogniser", "starter", "path", "nearest:NearestTurns:steps=16")
    (tmp_path / "imported").unlink()
    script = write(tmp_path / "scene", {"scene.py": SCENE, "glove.py": FILES["glove.py"]}) / "scene.py"
    assert python(write(tmp_path / "elsewhere", {}), script, "glove:Glove", "starter") == "wave set()\n"
    assert (tmp_path / "imported").exists()


def test_both_work_by_the_names_of_their_entry_points(installed, cli, tmp_path):
    cli("library", "recogniser", "starter", "path", "NearestTurns:steps=16")
    assert python(write(tmp_path, {"scene.py": SCENE}), "scene.py", "glove", "starter") == "wave set()\n"
    assert "glove, module:Class, simulator" in cli("record", "a.cgr", "--source", "glov", expect=1).stderr


def test_the_studio_offers_an_installed_recogniser(installed, base, start, until, taught):
    cave, _ = start(library=taught.path)
    cave.studio.open()
    Visitor(base, cave, until).click("Library", "Recognisers", "More", "NearestTurns")
    until(lambda: "NearestTurns" in (taught.path / "library.json").read_text())


def test_a_library_or_archive_from_somebody_else_imports_nothing(taught, cli, tmp_path):
    write(tmp_path, {"nearest.py": SPY})
    (taught.path / "library.json").write_text(
        json.dumps({"version": 1, "recognisers": {"path": "nearest:NearestTurns"}})
    )
    taught.export(tmp_path / "theirs.zip")
    recording(performance("triangle")).save(tmp_path / "a.cgr")
    cli("library", "merge", "mine", "theirs.zip")
    for library in ("library", "mine"):
        done = cli("replay", "a.cgr", "--library", library)
        assert "gesture-triangle" in done.stdout and "nearest:NearestTurns is not used" in done.stderr
    assert not (tmp_path / "imported").exists()


def test_a_library_keeps_its_recognisers_parameters_and_they_are_used(taught, tmp_path):
    taught.choose_recogniser("path", "sklearn.dummy:DummyClassifier:strategy=constant,constant=1")
    taught.export(tmp_path / "all.zip")
    (other := GestureLibrary(tmp_path / "other")).merge(tmp_path / "all.zip")
    model = other.train()
    assert [gestures(model, performance(name)) for name in ("circle-cw", "triangle")] == [[], [("triangle", "right")]]
    taught.choose_recogniser("path", "trajectory-svm: kernel=RBF, C=10")
    assert taught.catalogue().recognisers["path"] == "TrajectorySVM:kernel=rbf,C=10"


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("absent:Class", "no module 'absent'"),
        ("json:Absent", "cannot load json:Absent"),
        ("json:JSONDecoder", "not a scikit-learn estimator"),
        ("TrajectorySVM:c=1", "no parameter 'c'"),
        ("TrajectorySVM:C=1/2", "one value"),
        ("sklearn.neighbors:KNeighborsClassifier", "cannot learn these paths"),
    ],
)
def test_a_recogniser_that_cannot_work_is_not_chosen(taught, name, why):
    with pytest.raises(LibraryError, match=why):
        taught.choose_recogniser("path", name)
    assert taught.catalogue().recognisers["path"] == "Spotter"


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("absent:Class", "no module 'absent'"),
        ("glove:Frame", "no method frames()"),
        ("glove:Glove:fast", "could not convert"),
        ("broken:Thing", "cannot load broken:Thing: ModuleNotFoundError: No module named 'its_driver'"),
    ],
)
def test_a_source_that_cannot_work_says_why(cli, tmp_path, name, why):
    write(tmp_path, FILES | {"broken.py": "import its_driver"})
    assert why in cli("record", "a.cgr", "--source", name, expect=1).stderr


class Listed:
    def __init__(self, frames):
        self.frames = lambda: frames


def test_frames_on_another_clock_are_played_at_their_pace_and_numpy_is_made_plain():
    joints = {"head": np.array([0, 0, 1.6], np.float32), "left_hand": np.full(3, np.nan)}
    began = time.monotonic()
    frames = list(
        Plugged(Listed([Frame(n / 20, people=[Person(np.int64(1), joints)]) for n in range(4)]), "a").frames()
    )
    assert began <= frames[0].time < frames[-1].time <= time.monotonic()
    assert frames[0].people == (Person(1, {"head": (0, 0, pytest.approx(1.6))}),)


@pytest.mark.parametrize(
    ("frame", "why"),
    [
        ({"head": (0, 0, 1)}, "must give a cave_gestures.Frame"),
        (Frame(0, people=(Person(1, {"head": (0, 0, 1600)}),)), "in metres"),
        (Frame(0, people=(Person(1, {"Head": (0, 0, 1.6)}),)), "none of the joints Head"),
        (Frame(0, np.ones((240, 320))), "no camera"),
    ],
)
def test_a_frame_that_cannot_be_used_says_why(frame, why):
    with pytest.raises(SourceError, match=why):
        list(islice(Plugged(Listed([frame]), "a").frames(), 1))
