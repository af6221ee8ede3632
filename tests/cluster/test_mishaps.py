import re
from pathlib import Path

import pytest

from cave_gestures import CaveError

HERE = Path(__file__).parent
NODES = ("alpha", "beta", "gamma")
HASTY = "cave-cluster-silence 2"
OTHER_ROOM = "Path('r.toml').write_text(room.read_text().replace('[400,', '[401,')); room = 'r.toml'"


@pytest.mark.parametrize(
    ("rank", "when", "mishap", "setting", "message"),
    [
        (2, "frame 10", "os.kill(os.getpid(), signal.SIGKILL)", "", "{} has died"),
        (0, "frame 10", "os.kill(os.getpid(), signal.SIGKILL)", "", "{} has died"),
        (2, "frame 10", "os.kill(os.getpid(), signal.SIGSTOP)", HASTY, "no sign of life from {} for 2 s"),
        (0, "frame 10", "os.kill(os.getpid(), signal.SIGSTOP)", HASTY, "no sign of life from {} for 2 s"),
        (2, "frame 10", "time.sleep(1000)", "cave-cluster-patience 2", "no frame from {} for 2 s"),
        (1, "frame 10", "1 / 0", "", "{} has failed: ZeroDivisionError"),
        (1, "frame 10", "sys.exit()", "", "{} has left the run"),
        (1, "frame 10", "cave.cluster.share()", "", "{} is out of step; every node must call share"),
        (0, "before init", "library = 'nonsense'", "", "{} has failed: LibraryError"),
        (1, "before init", "1 / 0", "", "{} ended before joining"),
        (2, "before init", OTHER_ROOM, "", "the room file of {} differs"),
    ],
)
def test_a_mishap_ends_the_run_and_names_the_node(mpiexec, tmp_path, rank, when, mishap, setting, message):
    done = mpiexec(tmp_path, max(rank + 1, 2), HERE / "mishap.py", rank, when, mishap, setting)
    assert done.returncode != 0 and "finished" not in done.stdout
    assert re.search(message.format(rf"node '{NODES[rank]}' \(rank {rank}[^)]*\)"), done.stderr), done.stderr
    assert set(re.findall(r"(?m)^(?!waiting|.* is ready).*?node '(\w+)'", done.stderr)) == {NODES[rank]}, done.stderr


def test_the_nodes_that_are_ready_give_up_on_one_that_never_starts(mpiexec, tmp_path):
    done = mpiexec(tmp_path, 2, HERE / "mishap.py", 1, "before init", "time.sleep(1000)", "cave-cluster-start 1")
    assert done.returncode != 0 and "gives up waiting" in done.stderr and "beta" not in done.stderr


def test_a_slow_start_and_a_long_load_are_waited_for_and_no_node_swaps_early(mpiexec, tmp_path):
    load = "base.taskMgr.add(lambda task: task.cont if task.frame < 10 else time.sleep(2.5), sort=48)"
    start = "ctypes.PyDLL(None).sleep(3)"  # which keeps the GIL, and so stops the heartbeat
    done = mpiexec(tmp_path, 3, HERE / "mishap.py", 1, "after init", f"{start}; {load}", HASTY)
    assert done.returncode == 0 and done.stdout.count("finished") == 3, done.stderr


@pytest.mark.parametrize(
    ("room", "complaint"),
    [(HERE / "room.toml", "needs 3, one for each node: alpha, beta"), ("desktop", "has no nodes")],
)
def test_the_ranks_must_match_the_rooms_nodes(start, monkeypatch, room, complaint):
    monkeypatch.setenv("OMPI_COMM_WORLD_RANK", "1")
    monkeypatch.setenv("OMPI_COMM_WORLD_SIZE", "2")
    with pytest.raises(CaveError, match=f"2 ranks were started.*{complaint}"):
        start(room=room)
