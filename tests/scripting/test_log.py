import gzip
import math

import msgspec
import pytest

from cave_gestures import CaveError, Recording
from cave_gestures.engine.sync import run_log
from tests.synthetic import performance, recording

DICE = """
import os, random
from direct.showbase.ShowBase import ShowBase
import cave_gestures

base = ShowBase()
cave = cave_gestures.init(base)
seen = [cave.cluster.seed, cave.cluster.share(os.urandom(8))]
base.accept("gesture", lambda event: seen.append((event, random.random(), cave.cluster.share(os.urandom(8)))))
base.accept("k", lambda: seen.append(("k", globalClock.frame_count)))
base.accept("t", lambda: cave.gestures.train().add_done_callback(lambda done: seen.append(str(done.exception()))))

def watch(task):
    seen.append((task.time, globalClock.dt, cave.snapshot, cave.gestures.names, cave.display.mono))
    return task.cont

base.taskMgr.add(watch)
base.run()
"""


@pytest.fixture
def dice(tmp_path):
    (tmp_path / "dice.py").write_text(DICE)
    return tmp_path / "dice.py"


@pytest.fixture
def logged(cave_scene, dice, tmp_path):
    """A log, and all that its scene saw. It ends in the middle of a grab."""
    scene = cave_scene(dice, log=tmp_path / "run.cgr")
    scene.move(0.5, right_hand=(0.3, 0.4, 1.5))
    scene.cave.inject("wave")
    scene.press("k", "f5", "t")
    scene.cave.inject("grab", seconds=math.inf)
    scene.step(0.5)
    scene.cave.destroy()
    return tmp_path / "run.cgr", scene.globals["seen"]


def test_a_log_is_a_recording_with_the_button(logged):
    pressed = [frame.button for frame in Recording.load(logged[0])]
    assert pressed == sorted(pressed) and set(pressed) == {False, True}


def test_a_replay_repeats_the_run_frame_for_frame_and_then_lets_go(cave_scene, dice, logged):
    file, seen = logged
    scene = cave_scene(dice, replay=file, library="none is needed")
    scene.until(lambda: scene.cave.gestures.finished)
    assert scene.globals["seen"][:-1] == seen
    assert {"k", "wave"} <= {getattr(each[0], "name", each[0]) for each in seen[2:]} and "no worker" in str(seen)
    assert [event.engine_names[0] for event in scene.events[-3:]] == [
        "release-grab",
        "cave-deselect",
        "cave-operator-left",
    ]
    ended = scene.cave.snapshot.time
    scene.press("k")
    assert scene.cave.snapshot.time == pytest.approx(ended + 2 / 60) and scene.globals["seen"][-3][0] == "k"


def test_another_scene_can_replay_it(cave_scene, logged):
    scene = cave_scene(replay=logged[0])
    assert scene.cave.cluster.share("unheard of") == "unheard of"
    scene.until(lambda: scene.cave.gestures.finished)
    assert [event.name for event in scene.events[:3]] == ["operator-entered", "wave", "grab"]


def test_a_log_is_a_recording_of_the_joints(logged):
    frames = list(Recording.load(logged[0]))
    assert frames[-1].people[0].joints["right_hand"] == (0.3, 0.4, 1.5)
    assert len({frame.people[0].joints["right_hand"] for frame in frames if frame.people}) == 30
    assert [frame.time for frame in frames] == sorted({frame.time for frame in frames})


def test_a_log_that_a_crash_cut_short_replays_up_to_the_cut(cave_scene, dice, logged, caplog):
    file, seen = logged
    file.write_bytes(file.read_bytes()[:-1500])
    scene = cave_scene(dice, replay=file)
    scene.until(lambda: scene.cave.gestures.finished)
    again = scene.globals["seen"][:-1]
    assert 10 < len(again) < len(seen) and again == seen[: len(again)] and "cut short" in caplog.text


def test_no_log_is_overwritten(cave_scene, logged, tmp_path):
    before = logged[0].read_bytes()
    with pytest.raises(CaveError, match=r"run\.cgr exists"):
        cave_scene(log=logged[0])
    for _ in range(2):
        cave_scene(log=tmp_path).cave.destroy()
    with pytest.raises(CaveError, match="nonsense"):
        cave_scene(log=tmp_path, view="nonsense")
    assert logged[0].read_bytes() == before and len(list(tmp_path.glob("*.cgr"))) == 3


def test_a_full_disk_ends_the_log_and_not_the_show(cave_scene, tmp_path, monkeypatch, caplog):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(run_log, "send", refuse)
    scene = cave_scene(log=tmp_path)
    scene.cave.inject("wave")
    scene.step(0.5)
    scene.cave.destroy()
    assert scene.events[-1].name == "wave" and caplog.text.count("No space left") == 1


def test_what_is_no_log_is_refused_with_the_reason(cave_scene, tmp_path):
    recording(performance("clap")).save(tmp_path / "take.cgr")
    (tmp_path / "text.cgr").write_text("hello")
    for name, version in (("future.cgr", 3), ("empty.cgr", 1), ("odd.cgr", "one")):
        header = msgspec.msgpack.encode({"kind": "cave-gestures recording", "version": 1, "log_version": version})
        (tmp_path / name).write_bytes(gzip.compress(len(header).to_bytes(4, "little") + header))
    complaints = {
        "take": "give it as the source",
        "text": "not a recording",
        "future": "log version 3",
        "odd": "log version 'one'",
        "empty": "holds no frame",
        "absent": "cannot read",
    }
    for name, complaint in complaints.items():
        with pytest.raises(CaveError, match=complaint):
            cave_scene(replay=tmp_path / f"{name}.cgr")
    with pytest.raises(CaveError, match="cannot write the log"):
        cave_scene(log=tmp_path / "no" / "folder.cgr")


def test_a_lone_process_shares_as_a_cluster_would(cave_scene):
    cluster = cave_scene().cave.cluster
    assert (cluster.node, cluster.size, cluster.leads) == (None, 1, True)
    assert cluster.share({"at": (1, 2)}) == {"at": [1, 2]} and cluster.share((1, 2), tuple[int, int]) == (1, 2)
    with pytest.raises(CaveError, match="cannot share"):
        cluster.share(object())
