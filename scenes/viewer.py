"""Your own glTF model: grab it with one hand, and scale and turn it with two.

Name the file on the command line, or in the PRC variable `cave-viewer-file`.
"""

import sys
from pathlib import Path

import simplepbr
from cave_gestures.scenes import models, scenery, shapes
from direct.showbase.ShowBase import ShowBase
from panda3d.core import ConfigVariableString

import cave_gestures
from cave_gestures.interaction import Grab, ScaleAndTurn

HOME, SIZE, DARK = (0, 2.5, 1.6), 1.5, (0.008, 0.01, 0.018)
HELP = "one hand moves it, two scale and turn it\na circle turns it, a wave puts it back"

file = sys.argv[1] if len(sys.argv) > 1 else ConfigVariableString("cave-viewer-file", "").value
base = ShowBase()
physical = base.win is not None and base.win.gsg.supports_glsl
model = models.fitted(models.load(Path(file), physical) if file else models.armillary(), SIZE)
model.reparent_to(base.render)
model.set_pos(HOME)

if physical:
    simplepbr.init(max_lights=4, use_normal_maps=models.wants_normal_maps(model), enable_shadows=False)
    scenery.light(base, (0.1, 0.11, 0.14, 1), (2.2, 2.1, 1.9, 1))
else:
    scenery.light(base, (0.4, 0.4, 0.45, 1), (0.9, 0.85, 0.8, 1))
base.set_background_color(*DARK)
scenery.grid(base.render, DARK, strength=0.25 if physical else 1)
shapes.label(base.render, HELP, (0, 3.2, 0.22), 0.17, (0.4, 0.5, 0.7, 1))

cave = cave_gestures.init(base)
pieces = Grab(cave, model), ScaleAndTurn(cave, model, largest=20)


def obey(event: cave_gestures.GestureEvent) -> None:
    if any(piece.busy for piece in pieces):
        return
    if event.name == "wave":
        model.posQuatScaleInterval(0.8, HOME, (0, 0, 0), 1, blendType="easeInOut").start()
    elif turn := {"circle-cw": -90, "circle-ccw": 90}.get(event.name):
        model.hprInterval(0.8, (model.get_h() + turn, 0, 0), blendType="easeInOut").start()


base.accept("gesture", obey)
base.accept("escape", base.userExit)
base.run()
