"""A running scene. Each measurement has a process of its own, as there can be only one ShowBase."""

import os
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import cave_gestures
import recognizers

from . import synthetic
from .measuring import command, python

STARTS = 7
FIRST_FRAME = """
import os, sys, time
began = time.perf_counter()
from panda3d.core import load_prc_file_data
load_prc_file_data("", "" if "DISPLAY" in os.environ else "window-type offscreen")
from direct.showbase.ShowBase import ShowBase
base = ShowBase()
if sys.argv[1] == "cave":
    import cave_gestures
    cave_gestures.init(base)
base.taskMgr.step()
base.taskMgr.step()
print(time.perf_counter() - began, flush=True)
os._exit(0)
"""


def _room_with(screens: int, folder: Path) -> Path:
    lines = ["[sensor]", "position = [0, 1.55, 2.45]", "hpr = [180, -27, 0]", "[screens]"]
    edges = [-1.6 + 3.2 * n / screens for n in range(screens + 1)]
    for n in range(screens):
        corners = f"lower_left = [{edges[n]}, 1.6, 0], lower_right = [{edges[n + 1]}, 1.6, 0]"
        lines.append(f"s{n} = {{ {corners}, upper_left = [{edges[n]}, 1.6, 2.4] }}")
    viewports = ", ".join(f'{{ screen = "s{n}", area = [{n / screens}, 0, {1 / screens}, 1] }}' for n in range(screens))
    (file := folder / f"{screens}.toml").write_text(
        "\n".join([*lines, "[[windows]]", "size = [90, 60]", f"viewports = [{viewports}]"])
    )
    return file


def scene(folder: Path) -> Iterator[str]:
    libraries = [synthetic.library(folder, 20, takes).path for takes in (5, 2)]
    for screens in (3, 30):
        yield f"{screens} screens:"
        yield python("-m", "tools.speed.scene", _room_with(screens, folder), *libraries).output.rstrip()


def start(folder: Path) -> Iterator[str]:
    pairs = [[float(python("-c", FIRST_FRAME, kind).output) for kind in ("bare", "cave")] for _ in range(STARTS)]
    bare, ours = map(statistics.median, zip(*pairs, strict=True))
    yield f"first frame: {ours:.2f} s, against {bare:.2f} s for a bare ShowBase: {ours / bare:.2f}x"
    yield f"--help: {command('--help').seconds:.2f} s"
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "compiled")):
        began = time.time()
        command("demo", "--offscreen", "--seconds", 0.1)
    yield f"a first start, which compiles: {time.time() - began:.0f} s"
    command(*(demo := ("demo", "--offscreen", "--seconds", 3)))
    began = time.time()
    command(*demo)
    caches = (file for package in (cave_gestures, recognizers) for file in Path(package.__path__[0]).rglob("*.nbc"))
    yield f"functions compiled by a second start: {sum(file.stat().st_mtime > began for file in caches)}"
