"""The least that a scene needs: a gem that swipes turn, and that can be picked up."""

from cave_gestures.scenes import scenery, shapes
from direct.showbase.ShowBase import ShowBase

import cave_gestures
from cave_gestures.interaction import Grab

base = ShowBase()
cave = cave_gestures.init(base)
scenery.night(base)
gem = shapes.solid(base.render, shapes.GEM, 7, scenery.GOLD, at=(0, 3, 1.5), size=0.7)
Grab(cave, gem)
base.accept("gesture-swipe-left", lambda _: gem.hprInterval(0.6, (gem.get_h() - 90, 0, 0)).start())
base.accept("gesture-swipe-right", lambda _: gem.hprInterval(0.6, (gem.get_h() + 90, 0, 0)).start())
base.run()
