"""The first start on a computer, with nothing compiled yet."""

import re
import subprocess
import time

from tests.conftest import alive


def helpers_of(cave):
    found = subprocess.run(["pgrep", "-P", str(cave.backend.status.pid)], capture_output=True, text=True)
    return [int(pid) for pid in found.stdout.split()]


def test_the_walls_show_how_far_compiling_is_and_a_second_start_compiles_nothing(start, until, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cave, shares = start()[0], []

    def started():
        time.sleep(0.1)  # a software renderer would starve the compiler
        (overlay,) = cave.display._stage.overlays.values()
        shares.extend(map(int, re.findall(r"^Compiling.* (\d+)%", overlay._words or "")))
        return cave.gestures.started

    until(started)
    assert shares == sorted(shares) and shares[0] < 20 and shares[-1] > 80
    assert cave.display.progress is None and "Simulated" in cave.display.notice and not helpers_of(cave)
    cave.destroy()

    cave, _ = start()
    until(lambda: cave.gestures.started)
    assert cave.backend.status.compiled is None


def test_quitting_while_it_compiles_leaves_no_process(start, until, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cave, _ = start()
    until(lambda: cave.backend.status.compiled and helpers_of(cave))
    (helper,) = helpers_of(cave)
    cave.destroy()
    until(lambda: not alive(helper))
    assert not list(tmp_path.rglob("*_find_planes*"))
