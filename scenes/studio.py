"""The studio alone. Closing it ends the program."""

import math

from direct.showbase.ShowBase import ShowBase

import cave_gestures

base = ShowBase()
base.set_background_color(0.02, 0.025, 0.045)
cave = cave_gestures.init(base)
cave.studio.idle_seconds = math.inf
cave.studio.open()
base.accept("cave-studio-closed", lambda _: base.userExit())
base.run()
