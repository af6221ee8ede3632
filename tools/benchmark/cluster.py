"""What the frame lock costs: python -m tools.benchmark.cluster [RANKS ...]

Real ranks of this machine run an empty scene with no window, in which one person moves and shows both hands' crops.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from cave_gestures.builtin import built_in

WARM_UP, FRAMES, PACED_FRAMES, RATE = 50, 1500, 180, 60
CROP = 28  # pixels a side, as at two metres from the sensor
LARGE = 49


def _rank(room: str) -> None:
    """Prints this rank's figures, in milliseconds a frame."""
    from direct.showbase.ShowBase import ShowBase
    from panda3d.core import load_prc_file_data

    import cave_gestures
    from cave_gestures.engine.backend.fake import FakeBackend
    from cave_gestures.engine.launch import Launch, launching
    from cave_gestures.frames import HANDS, JOINTS, Crop, Person
    from cave_gestures.worker.messages import TrackingUpdate

    load_prc_file_data("", "window-type none\naudio-library-name null\nnotify-level-device fatal")
    base = ShowBase()
    with launching(Launch(pretended={})):
        cave = cave_gestures.init(base, room=room)
    crops = dict.fromkeys(HANDS, Crop.of(np.full((CROP, CROP), 2000)))

    def frame(number: int, paced: bool = False) -> tuple[float, float]:
        if cave.cluster.leads and isinstance(cave.backend, FakeBackend):
            if paced:
                time.sleep(1 / RATE)
            if number % 2 == 0:  # the sensor runs at half the rate of the screens
                person = Person(1, dict.fromkeys(JOINTS, (number * 1e-4, 0.1, 1.6)), crops=crops)
                cave.backend.seen = TrackingUpdate(0.0, (person,), 1)
        wall, core = time.perf_counter(), time.process_time()
        base.taskMgr.step()
        return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - core)

    wall, core = np.transpose([frame(number) for number in range(WARM_UP + FRAMES)][WARM_UP:])
    _, waiting = np.transpose([frame(number, paced=True) for number in range(PACED_FRAMES)])
    figures = {"median": np.median(wall), "p99": np.percentile(wall, 99), "core": core.mean(), "paced": waiting.mean()}
    sys.stdout.write(json.dumps(figures | {"rank": cave.cluster.rank}) + "\n")


def measure(ranks: int, folder: Path) -> list[dict[str, Any]]:
    room = folder / f"{ranks}.toml"
    room.write_text(f"nodes = {[f'n{rank}' for rank in range(ranks)]}\n{built_in('rooms')['desktop'].read_text()}")
    launcher = shutil.which("mpiexec", path=Path(sys.executable).parent) or "mpiexec"
    command = [launcher, "-n", str(ranks), sys.executable, "-m", "tools.benchmark.cluster", "--rank", str(room)]
    lines = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return sorted(map(json.loads, lines), key=lambda figures: int(figures["rank"]))


def main(sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (alone,), *runs = (measure(ranks, Path(folder)) for ranks in (1, *sizes))
    print(f"a lone process takes {alone['median']:.2f} ms a frame; the lock adds, in ms:")
    print(f"ranks  median  99th percentile  rank 0's core  another's core  another's share of a core at {RATE} Hz")
    for ranks, (first, *others) in zip(sizes, runs, strict=True):
        median, p99, core = (first[name] - alone[name] for name in ("median", "p99", "core"))
        other, paced = (np.mean([each[name] for each in others]) for name in ("core", "paced"))
        print(f"{ranks:5}{median:8.2f}{p99:17.2f}{core:15.2f}{other - alone['core']:16.2f}{paced * RATE / 1000:10.0%}")
    if len(set(sizes)) > 1:  # rank 0 serves the others in turn, while they would have had a core each
        slope, start = np.polyfit(sizes, [run[0]["core"] - alone["core"] for run in runs], 1)
        print(f"a straight line through rank 0's core time gives {start + slope * LARGE:.1f} ms at {LARGE} ranks")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--rank"]:
        _rank(sys.argv[2])
    else:
        main(list(map(int, sys.argv[1:])) or [2, 4, 8])
