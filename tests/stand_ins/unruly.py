"""A source that hangs, crashes or raises in the process that opened it, as the stand-in Kinect's file says."""

import threading

import pylibfreenect2

from cave_gestures.sources.simulator.simulator import Simulator


class Unruly:
    def __init__(self, room):
        self._simulator = Simulator(room)

    def frames(self):
        for frame in self._simulator.frames():
            if (state := pylibfreenect2._state()) == "hang":
                threading.Event().wait()
            elif state == "crash":
                pylibfreenect2._segfault()
            yield frame
