"""Real windows and real keys, on a virtual screen."""

import re
from pathlib import Path

SCENE = """
import subprocess, sys
from panda3d.core import load_prc_file_data
from direct.showbase.ShowBase import ShowBase
import cave_gestures
from cave_gestures.engine.launch import Launch, launching

(no_worker := launching(Launch(pretended={}))).__enter__()
load_prc_file_data("", "audio-library-name null")
base = ShowBase()
cave = cave_gestures.init(base, room=sys.argv[1])
heard = []

def strike(rank, *keys):
    if cave.cluster.rank == rank:
        window = str(base.win.get_window_handle().get_int_handle())
        subprocess.run(["xdotool", "windowfocus", "--sync", window, "key", *keys], check=True)

async def story():
    await cave.wait_for("wave", timeout=0.2)
    strike(1, "j")
    await cave.wait_for("wave", timeout=0.2)
    strike(0, "k", "shift+k", "F5", "F2")
    await cave.wait_for("cave-studio-opened")
    strike(0, "k", "F6", "F2")
    await cave.wait_for("cave-studio-closed")
    strike(0, "x")

def leave():
    sys.stdout.write(f"{heard} {cave.display.mono} {cave.display.swap_eyes}\\n")
    sys.exit()

for key in ("j", "k", "shift-k"):
    base.accept(key, lambda key=key: heard.append((key, globalClock.frame_count)))
base.accept("x", leave)
base.taskMgr.add(story())
base.run()
"""


def test_rank_0s_keys_reach_every_node_in_the_same_frame_and_no_others_count(mpiexec, virtual_screen, tmp_path):
    (tmp_path / "scene.py").write_text(SCENE)
    done = mpiexec(tmp_path, 3, "scene.py", Path(__file__).with_name("room.toml"), DISPLAY=virtual_screen)
    first, *others = done.stdout.splitlines() or [done.stderr]
    assert others == [first, first], done.stderr
    assert re.fullmatch(r"\[\('k', \d+\), \('shift-k', \d+\)\] True True", first)
