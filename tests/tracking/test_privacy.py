import os
import subprocess
import sys

TRACK_ONE_FRAME = """
from cave_gestures import Pipeline, Room
from cave_gestures.sources.simulator.simulator import Simulator
room = Room.load("desktop")
assert Pipeline(room=room).track(next(Simulator(room, real_time=False).frames())).people
"""


def test_the_nets_runtime_starts_no_telemetry(tmp_path):
    """With it on, the first thing that it does is to store a device id in the user's cache."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    subprocess.run([sys.executable, "-c", TRACK_ONE_FRAME], env=environment | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.rglob("Microsoft"))
