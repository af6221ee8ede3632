"""A gallery in the sky. Select flies where you point, teleports you to a floor, or spins a sculpture."""

import math
from typing import Any

import numpy as np
from cave_gestures.scenes import scenery
from cave_gestures.scenes.shapes import BALL, CRYSTAL, GEM, PEDESTAL, RING, hue, label, solid
from direct.showbase.ShowBase import ShowBase
from numpy.typing import NDArray
from panda3d.core import NodePath

import cave_gestures
from cave_gestures.interaction import EachFrame, Fly, Select, Teleport

DUSK = {
    -0.6: (0.1, 0.08, 0.25),
    -0.1: (0.55, 0.3, 0.45),
    0: (1, 0.66, 0.45),
    0.14: (0.6, 0.4, 0.6),
    0.6: (0.1, 0.14, 0.38),
}
TERRACES = [(0, 1, 0), (-7, 19, -3), (11, 24, 2), (-22, 6, 3), (21, 4, -2), (-16, 38, 7), (4, 48, 11), (30, 36, 9)]
STONE, ROCK, SLATE = (0.95, 0.9, 0.84, 1), (0.5, 0.4, 0.48, 1), (0.3, 0.32, 0.45, 1)
COLUMN = [(0.3, 0), (0.3, 0.15), (0.19, 0.25), (0.16, 3.3), (0.3, 3.5), (0, 3.5)]
SCULPTURES = [(GEM, 8), (RING, 14), (CRYSTAL, 6), (BALL, 10)]
RADIUS, DRIFT = 6.0, 12.0  # metres, and degrees a second


def painting(seed: int) -> NDArray[Any]:
    """Waves that bend each other, in colours that differ for each seed, and a dark frame."""
    chance = np.random.default_rng(seed)
    x, y = np.meshgrid(np.linspace(-2, 2, 128), np.linspace(-1.4, 1.4, 128))
    for a, b, c in chance.uniform(0.7, 2.6, (3, 3)):
        x, y = x + 0.5 * np.sin(a * y + 3 * c), y + 0.5 * np.sin(b * x - 2 * c)
    colours = 0.55 + 0.42 * np.cos((np.floor(3 * (x + y)) / 3)[..., None] + chance.uniform(0, 1.3, 3).cumsum())
    return np.pad(colours[5:-5, 4:-4], ((5, 5), (4, 4), (0, 0)), constant_values=0.12)


def terrace(number: int) -> NodePath[Any]:
    """Builds one, and returns its sculpture."""
    at = TERRACES[number]
    solid(floors, [(RADIUS, -0.3), (RADIUS, 0), (0, 0)], 12, STONE, at)
    island = solid(base.render, [(0, -6), (2.2, -3.6), (4.8, -1.4), (RADIUS, -0.3)], 12, ROCK, at)
    for ring, radius in enumerate((4.7, 3.9, 3.1, 2.3, 1.5)):
        inlay = solid(island, [(radius, 0), (radius - 0.12, 0)], 6, hue(0.55 + 0.06 * ring, 0.45, 0.6), (0, 0, 0.01))
        inlay.set_h(30 * ring)
    for heading in (45, 75, 105, 135, -45, -75, -105, -135):
        column = solid(island, COLUMN, 10, STONE)
        column.set_h(heading)
        column.set_y(column, RADIUS - 0.6)
    for heading in (60, 90, 120, 240, 270, 300):
        canvas = scenery.picture(island, painting(1000 * number + heading), 2, 1.4)
        canvas.set_h(heading)
        canvas.set_pos(canvas, 0, RADIUS - 0.8, 1.8)
        canvas.set_two_sided(True)
    stand = solid(island, PEDESTAL, 10, SLATE, (1.3, 3.2, 0))
    sculpture: NodePath[Any] = solid(
        stand, *SCULPTURES[number % len(SCULPTURES)], hue(0.48 + 0.31 * number), (0, 0, 1.55), 0.6
    )
    sculpture.set_p(20)
    return sculpture


def turn(seconds: float) -> None:
    for sculpture, rate in spins.items():
        sculpture.set_h((sculpture.get_h() + rate * seconds) % 360)
        spins[sculpture] = DRIFT + (rate - DRIFT) * math.exp(-seconds)


base = ShowBase()
cave = cave_gestures.init(base)
scenery.sky(base.render, DUSK)
scenery.light(base, (0.46, 0.4, 0.52, 1), (0.7, 0.56, 0.42, 1))
floors = base.render.attach_new_node("floors")
spins = {terrace(number): DRIFT for number in range(len(TERRACES))}
sign = scenery.picture(base.render, np.full((1, 1, 3), (0.2, 0.14, 0.32)), 2.5, 0.42)
sign.set_pos(-0.4, 2.9, 0.25)
label(sign, "point at the sky and select to fly,\nor at a floor to go there", (0, -0.01, 0.04), 0.16)

Fly(cave, speed=4, bounds=((-45, -20, -10), (50, 65, 25)))
Teleport(cave, floors, reach=60)
Select(cave, spins, lambda sculpture: spins.update({sculpture: 720}))
EachFrame(cave, turn)
base.accept("escape", base.userExit)
base.run()
