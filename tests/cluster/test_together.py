"""One live run on three ranks, with the simulator and a real worker, and its log replayed by a lone process."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.test_docs import sample

HERE = Path(__file__).parent
NODES, PICTURES = ("alpha", "beta", "gamma"), ("1-gesture", "2-later", "3-studio", "4-page")


@pytest.fixture(scope="module")
def run(mpiexec, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    command = "-m", "cave_gestures", "run", HERE / "carousel.py", "--room", HERE / "room.toml", "--offscreen"
    live = mpiexec(folder, 3, *command, "--log", "run.cgr", "--events", "events.jsonl", "--screenshot", "last.png")
    assert live.returncode == 0, live.stderr
    alone = mpiexec(folder, 1, *command, "--replay", "run.cgr")
    assert alone.returncode == 0, alone.stderr
    return folder, live.stdout, alone.stdout


def picture(folder, label, *nodes):
    return np.hstack([cv2.imread(str(folder / f"{label}-{node}.png")) for node in nodes])


def test_the_joined_pictures_equal_the_lone_ones_during_an_animation(run):
    joined = [picture(run[0], label, *NODES) for label in PICTURES]
    for label, together in zip(PICTURES, joined, strict=True):
        assert np.array_equal(together, picture(run[0], label, "alone")), label
    for node in np.split((joined[0] != joined[1]).any(axis=2), [200, 400], axis=1):
        assert node.mean() > 0.05  # so a node that was a few frames out would have shown


def test_every_node_knows_the_same_in_every_frame(run):
    first, *others = ((run[0] / f"{node}.txt").read_text() for node in (*NODES, "alone"))
    assert [other == first for other in others] == [True] * 3
    for line in ("heard GestureEvent(kind='gesture'", " key\n", " clicked\n", " woke\n", "trained [None, CaveError('"):
        assert line in first


def test_the_studio_spans_two_nodes_and_turns_its_pages_on_both(run):
    scene, home, page = (picture(run[0], label, "alpha", "beta") for label in PICTURES[1:])
    for half in (np.s_[:, :200], np.s_[:, 200:]):
        assert (home[half].max(axis=2) < 70).mean() > 0.15 > (scene[half].max(axis=2) < 70).mean()  # the dark panel
        assert (page[half].max(axis=2) < 70).mean() > 0.15
    titles = {line.split(" True ")[1].split(" {")[0] for line in (run[0] / "beta.txt").open() if " True " in line}
    assert len(titles - {"None"}) == 2


def test_only_rank_0_has_a_worker_and_only_a_cluster_has_mpi(run):
    uses = [(run[0] / f"{node}.uses").read_text() for node in (*NODES, "alone")]
    assert uses == ["mpi4py worker", "mpi4py", "mpi4py", ""]


def test_the_command_prints_events_once_and_saves_a_picture_for_each_node(run):
    folder, live, alone = run
    assert live.count("cave-studio-opened") == (folder / "events.jsonl").read_text().count("studio-opened") == 1
    assert [line for line in live.splitlines() if not line.startswith("saved")] == alone.splitlines()
    assert picture(folder, "last", *NODES).shape == (300, 800, 3)


def test_the_documented_scene_shares_its_values(mpiexec, tmp_path):
    scene = sample("docs/clusters.md", "python", tmp_path, "scene.py")
    before = (
        "import sys, cave_gestures.engine.launch, panda3d.core\n"
        "from cave_gestures.engine.launch import Launch, launching\n"
        "(no_worker := launching(Launch(pretended={}))).__enter__()\n"
        "panda3d.core.load_prc_file_data('', f'window-type none\\naudio-library-name null\\ncave-room {sys.argv[1]}')\n"
    )
    after = "while not ball.get_z(): base.taskMgr.step()\nsys.stdout.write(f'{heights} {today} {ball.get_z()}\\n')"
    scene.write_text(before + scene.read_text().replace("base.run()", after))
    done = mpiexec(tmp_path, 3, scene, HERE / "room.toml")
    first, *others = done.stdout.splitlines()
    assert done.returncode == 0 and others == [first, first], done.stderr
