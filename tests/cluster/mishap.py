"""A scene with no picture and no worker, in which one node runs a line of Python at the start or in the tenth frame."""

import ctypes  # noqa: F401
import os
import signal  # noqa: F401
import sys
import time  # noqa: F401
from pathlib import Path

from direct.showbase.ShowBase import ShowBase
from panda3d.core import load_prc_file_data

import cave_gestures
from cave_gestures.engine.launch import Launch, launching

victim, when, mishap, *settings = sys.argv[1:]
load_prc_file_data("", "\n".join(["window-type none", "audio-library-name null", *settings]))
room, library = Path(__file__).with_name("room.toml"), "starter"
if os.environ["PMI_SIZE"] == "2":
    text, room = room.read_text(), Path(f"room-{os.getpid()}.toml")
    room.write_text(text.replace(', "gamma"', "").replace('"gamma"', '"beta"'))
(no_worker := launching(Launch(pretended={}))).__enter__()


def reach(moment):
    if moment == when and os.environ["PMI_RANK"] == victim:
        exec(mishap, globals())


def swapped(task):
    """Fails if any node has yet to draw the frame that this one has just shown."""
    assert len(list(Path().glob(f"drew-{task.frame - 1}-*"))) == cave.cluster.size  # the clock has moved on
    return task.cont


def drew(task):
    Path(f"drew-{task.frame}-{cave.cluster.node}").touch()
    return task.cont


def count(task):
    reach(f"frame {task.frame}")
    if task.frame == 20:
        sys.stdout.write(f"{cave.cluster.node} finished\n")
        sys.exit()
    return task.cont


base = ShowBase()
reach("before init")
cave = cave_gestures.init(base, room=room, library=library)
reach("after init")
base.taskMgr.add(count)
base.taskMgr.add(drew, sort=49)
base.taskMgr.add(swapped, sort=54)
base.run()
