"""A game: runes drift in, and each bursts when you draw it. Hold select, draw from the dot, and let go."""

import math
import random
from itertools import cycle
from typing import Any

from cave_gestures.scenes.plaza import DUSK, plaza
from cave_gestures.scenes.scenery import GOLD
from cave_gestures.scenes.shapes import BALL, CRYSTAL, RING, hue, label, lines, solid
from cave_gestures.scenes.sounds import Bells
from direct.interval.IntervalGlobal import Func, Parallel, Sequence
from direct.showbase.ShowBase import ShowBase
from panda3d.core import NodePath

import cave_gestures
from cave_gestures.interaction import EachFrame

# Corners, rightward and upward, in the order that they are drawn.
RUNES: dict[str, list[tuple[float, float]]] = {
    "horizontal-line": [(-1, 0), (1, 0)],
    "vertical-line": [(0, 1), (0, -1)],
    "caret": [(-0.8, -0.7), (0, 0.9), (0.8, -0.7)],
    "vee": [(-0.8, 0.7), (0, -0.9), (0.8, 0.7)],
    "less-than": [(0.7, 0.8), (-0.9, 0), (0.7, -0.8)],
    "greater-than": [(-0.7, 0.8), (0.9, 0), (-0.7, -0.8)],
}
LIVES, FAR, NEAR = 3, 9.0, 2.4  # metres


class Runes(ShowBase):
    def __init__(self) -> None:
        super().__init__()
        self.cave = cave_gestures.init(self, library="symbols")
        self.cave.gestures.push_to_gesture = True
        self.cave.gestures.active = [*RUNES, "grab"]
        self.chance = random.Random(self.cave.cluster.seed)  # so that every node plays the same game
        # Runes come only through the walls that this room has.
        walls = [screen.inward for screen in self.cave.layout.screens.values() if abs(screen.inward[2]) < 0.5]
        self.bearings = [math.degrees(math.atan2(x, -y)) for x, y, _ in walls] or [0]
        self.lanes = cycle((-9, 18, -24, 6, 25, -17))  # degrees, so that no rune hides the next
        things, self.bells = plaza(self, DUSK), Bells(self, self.cave.cluster.leads)
        self.runes, self.ink = things.attach_new_node("runes"), self.render.attach_new_node("ink")
        self.board = label(self.render, "", (0, 4, 2.62), 0.26, (1, 1, 1, 1))
        self.hearts = [solid(things, CRYSTAL, 6, hue(0.97), (0.4 * n - 0.4, 4, 0.3), 0.18) for n in range(LIVES)]
        self.stroke: list[tuple[float, float, float]] = []
        self.begin()
        EachFrame(self.cave, self.advance, attended=True)
        EachFrame(self.cave, self.draw)
        self.accept("gesture", self.cast)
        self.accept("escape", self.userExit)

    def begin(self) -> None:
        self.score, self.lives, self.wait = 0, LIVES, 0.0
        self.show_score()

    def show_score(self) -> None:
        playing = f"score {self.score}" if self.score else "hold select, draw a rune from its dot, and let go"
        self.board.node().set_text(playing if self.lives else f"you scored {self.score}\ndraw any rune to play again")
        for number, heart in enumerate(self.hearts):
            heart.set_color(hue(0.97) if number < self.lives else (0.15, 0.17, 0.25, 1))

    def summon(self) -> None:
        name = self.chance.choice(list(RUNES))
        rune: Any = self.runes.attach_new_node(name)
        colour = hue(list(RUNES).index(name) / len(RUNES))
        solid(rune, [(0.45 * radius + 0.33, 0.4 * z) for radius, z in RING], 32, colour).set_p(90)
        solid(rune, [(0.58, 0), (0, 0)], 32, (0.06, 0.06, 0.16, 1), (0, 0.05, 0)).set_p(90)
        corners = [(0.38 * x, 0, 0.38 * z) for x, z in RUNES[name]]
        lines([corners], 5, (1, 1, 1, 1)).reparent_to(rune)
        solid(rune, BALL, 10, GOLD, corners[0], 0.11).set_light_off()
        rune.set_h((self.chance.choice(self.bearings) if self.score else 0) + next(self.lanes))
        rune.set_pos(rune, 0, FAR, self.chance.uniform(1.2, 2))
        rune.scaleInterval(0.6, 1, 0.01, blendType="easeOut").start()

    def advance(self, seconds: float) -> None:
        pace = 1 + self.score / 15
        self.wait -= seconds * pace
        if self.lives and self.wait <= 0:
            self.wait = 3.5
            self.summon()
        for rune in self.runes.get_children():
            rune.set_y(rune, -0.5 * pace * seconds)
            if not self.lives or rune.get_pos().xy.length() < NEAR:
                self.lives = max(self.lives - 1, 0)
                self.burst(rune, hue(0.97))

    def cast(self, event: cave_gestures.GestureEvent) -> None:
        if not self.lives:
            self.begin()
        elif rune := self.runes.find(event.name):  # the oldest, and so the nearest
            self.score += 1
            self.burst(rune, GOLD)

    def burst(self, rune: NodePath[Any], colour: tuple[float, float, float, float]) -> None:
        sparks: Any = self.render.attach_new_node("sparks")
        sparks.set_pos(rune.get_pos())
        sparks.set_transparency(True)
        self.bells.ring(5 + self.score % 8 if colour == GOLD else 0, sparks)
        for _ in range(24):
            spark = solid(sparks, CRYSTAL, 4, colour, size=0.09)
            spark.set_hpr(self.chance.uniform(0, 360), self.chance.uniform(0, 360), 0)
            spark.set_z(spark, self.chance.uniform(2, 7))
        fade = Parallel(
            sparks.scaleInterval(0.7, 2.5, blendType="easeOut"), sparks.colorScaleInterval(0.7, (1, 1, 1, 0))
        )
        Sequence(fade, Func(sparks.remove_node)).start()
        rune.remove_node()
        self.show_score()

    def draw(self, _: float) -> None:
        """The ink is where the arm points, since the hand would hide its own trail."""
        ray, drawing = self.cave.snapshot.pointer, self.cave.snapshot.selecting and not self.cave.studio.is_open
        self.ink.get_children().detach()
        self.stroke = self.stroke[-200:] if drawing else []
        if ray:
            x, y, z = (start + 1.2 * step for start, step in zip(ray.origin, ray.direction, strict=True))
            self.stroke.append((x, y, z))
            lines([self.stroke], 4, GOLD).reparent_to(self.ink)
            lines([self.stroke[-1:]], 9, GOLD if drawing else (0.6, 0.7, 0.9, 1)).reparent_to(self.ink)


Runes().run()
