"""A scene that moves by every means there is. Each node writes down what it knew in each frame, and takes pictures."""

import os
import random
import sys
from pathlib import Path
from zlib import crc32

from direct.filter.FilterManager import FilterManager
from direct.gui.DirectGui import DirectButton
from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, ClockObject, Fog

import cave_gestures
from cave_gestures.engine.input.events import throw

base = ShowBase()
clock = ClockObject.get_global_clock()
clock.real_time += (10, 0, 20)[int(os.environ.get("PMI_RANK", 0))]
clock.tick()  # so that the nodes' own clocks differ both ways, and what follows begins on them
ring = base.render.attach_new_node("ring")
ring.hprInterval(9, (360, 0, 0)).loop()
base.taskMgr.add(lambda task: note("early", task.time, ring.get_h()) or task.cont)
base.taskMgr.do_method_later(0.3, lambda task: note("woke") or task.again, "alarm")

cave = cave_gestures.init(base)
cave.display.notice = None  # a replay has none, and its pictures are compared with these
name, dice = cave.cluster.node or "alone", random.Random(cave.cluster.seed)
diary = Path(f"{name}.txt").open("w", buffering=1)  # noqa: SIM115

card = CardMaker("card")
card.set_frame(-0.3, 0.3, -0.3, 0.3)
for number in range(150):
    (spoke := ring.attach_new_node("spoke")).set_h(number * 12)
    tile = spoke.attach_new_node(card.generate())
    tile.set_pos_hpr((0, 3 + dice.random(), 3 * random.random()), (0, 0, number * 7))
    tile.set_color(dice.uniform(0.4, 1), random.random(), cave.cluster.share(os.urandom(1)[0] / 255), 1)
(puck := base.render.attach_new_node(card.generate())).set_y(2.5)
cave.cluster.follow(puck)
(label := base.render.attach_new_node(card.generate())).set_pos(2, 2.4, 2)
label.set_billboard_point_eye()
(fog := Fog("fog")).set_exp_density(0.05)
ring.set_fog(fog)
FilterManager(base.win, base.cam).render_scene_into().set_color(1, 1, 0.9, 1)
DirectButton(frameSize=(-0.3, 0.3, -0.2, 0.2), command=lambda: note("clicked"))


def note(*what):
    print(clock.frame_count, *what, file=diary)


def move(task):
    note("moved")
    ring.set_z(ring, 0.02 * clock.dt)
    if cave.cluster.leads:  # as physics or a joystick would, which the other nodes know nothing of
        puck.set_pos_hpr((0, 2.5, 1.2), (0, 0, 40 * task.time))
        cave.room.set_x(0.3 * (task.time % 1))
        cave.display.eye_distance = 0.2
    return task.cont


def watch(task):
    gestures = cave.gestures
    note(clock.frame_time, clock.dt, task.time, crc32(repr(cave.snapshot).encode()), cave.snapshot.eye)
    note(gestures.names, gestures.scores, gestures.near_miss, gestures.started, cave.studio.page, cave.studio.buttons)
    return task.cont


def press(*keys):
    """At rank 0's keyboard only."""
    for key in keys if cave.cluster.leads else ():
        event = ("cave-key", (key,)) if cave.studio.is_open else (key, ())
        base.taskMgr.add(throw, "key", sort=-50, extraArgs=event)


async def frames(count):
    for _ in range(count):
        await cave.wait_for("cave-sensor-found", timeout=1e-9)


async def until(condition):
    while not condition():
        await frames(1)


async def picture(label):
    base.taskMgr.add(cave.screenshot, "picture", sort=55, extraArgs=[f"{label}-{name}.png"])
    await frames(2)


async def story():
    event = await cave.wait_for()
    note("heard", event)
    await picture("1-gesture")
    press("k")
    if cave.cluster.leads:
        cave.display.under_mouse = lambda: cave.display.flat_scenes.wall.plane.at(0.5, 0.5)
    for click in ("mouse1", "mouse1-up"):
        await frames(3)
        press(f"cave-mouse-{click}")
    await frames(5)
    await picture("2-later")
    futures = cave.gestures.train(), cave.gestures.train("no-such-library")
    await until(lambda: all(future.done() for future in futures))
    note("trained", [future.exception() for future in futures])
    press("f2", "f5")
    await until(lambda: len(cave.studio.buttons) > 4)
    await picture("3-studio")
    press("arrow_down", "enter")
    await frames(4)
    await picture("4-page")
    press("f2")
    await until(lambda: not cave.studio.is_open)
    heavy = {"numba", "sklearn", "scipy", "cv2", "mpi4py"} & set(sys.modules)
    Path(f"{name}.uses").write_text(" ".join([*heavy, *["worker"] * bool(cave.gestures.worker_pid)]))
    base.taskMgr.add(sys.exit, "exit", sort=58, extraArgs=[])


base.accept("k", lambda: (note("key"), ring.set_color_scale(1, 0.8, 0.8, 1)))
base.taskMgr.add(move)
base.taskMgr.add(watch, sort=40)
base.taskMgr.add(story())
base.run()
