"""A ring of exhibits around the room. Each starter gesture does something to them; any other makes them hop."""

import colorsys
import math
from typing import Any

from cave_gestures.scenes.plaza import MARBLE, plaza
from cave_gestures.scenes.scenery import GOLD
from cave_gestures.scenes.shapes import BALL, CRYSTAL, GEM, PEDESTAL, RING, label, lines, turned
from cave_gestures.scenes.sounds import Bells
from direct.interval.IntervalGlobal import Func, Interval, Parallel, Sequence, Wait
from direct.showbase.ShowBase import ShowBase
from panda3d.core import LVector3, TransparencyAttrib

import cave_gestures
from cave_gestures import GestureEvent
from cave_gestures.interaction import Caption, EachFrame

EXHIBITS, RADIUS = 12, 4.4
SHAPES = [(GEM, 8), (RING, 14), (CRYSTAL, 6), (BALL, 10)]
HINT_SECONDS = 6.0
HINTS = {
    "swipe": "Swipe a hand left or right to turn the ring",
    "wave": "Wave to change the colours",
    "circle": "Draw a circle to spin the jewels",
    "push": "Push forward to send them away",
    "triangle": "Draw a triangle to cut them anew",
    "clap": "Clap to make them hop",
    "studio": "Press F2 to teach a gesture of your own",
}


class Demo(ShowBase):
    def __init__(self) -> None:
        super().__init__()
        self.cave = cave_gestures.init(self)
        self.heading, self.hue, self.shape = 0.0, 0.0, 0
        self.playing: dict[str, Interval] = {}
        self.things, self.bells = plaza(self), Bells(self, self.cave.cluster.leads)
        self.hints, self.hinted, self.age = list(HINTS), 0.0, 0.0
        self.build_exhibits()
        self.build_feedback()
        if self.cave.layout.desk:  # a laptop is a small window, so it looks in on a model, from farther back
            self.cave.room.set_scale(4)
            self.cave.room.set_pos(LVector3(0, -3.6, 1.7) - LVector3(*self.cave.layout.eye) * 4)
        EachFrame(self.cave, self.drift)

        self.accept("gesture", self.react)
        self.accept("escape", self.userExit)

    def build_exhibits(self) -> None:
        self.ring: Any = self.things.attach_new_node("ring")
        self.exhibits = []
        for number in range(EXHIBITS):
            angle = math.tau * number / EXHIBITS
            stand = turned(PEDESTAL, 28, smooth=True)
            stand.set_color(MARBLE)
            stand.set_pos(RADIUS * math.sin(angle), RADIUS * math.cos(angle), 0)
            stand.reparent_to(self.ring)
            exhibit = stand.attach_new_node("exhibit")
            exhibit.set_pos_hpr_scale((0, 0, 1.5), (0, 0, 0), (0.5, 0.5, 0.5))
            self.exhibits.append(exhibit)
        self.dress()

    def build_feedback(self) -> None:
        self.hint = Caption(self.cave, HINTS[self.hints[0]])
        self.caption = label(self.render, "", (0, 3.2, 2.2), 0.42, GOLD).node()
        # The hands are shown an arm's length farther on, where the user's own do not hide them.
        self.trail: Any = self.cave.room.attach_new_node("trail")
        self.trail.set_y(1.6)
        self.trail.set_transparency(TransparencyAttrib.M_alpha)
        for hand in (self.cave.left_hand, self.cave.right_hand):
            marker = turned(BALL, 10)
            marker.set_pos_hpr_scale((0, 1.6, 0), (0, 0, 0), (0.05, 0.05, 0.05))
            marker.set_color(GOLD)
            marker.reparent_to(hand)

    def dress(self) -> None:
        for number, exhibit in enumerate(self.exhibits):
            exhibit.get_children().detach()
            solid = turned(*SHAPES[(number + self.shape) % len(SHAPES)])
            solid.set_color(*colorsys.hsv_to_rgb((self.hue + number / EXHIBITS) % 1, 0.8, 1), 1)
            solid.set_p(28)
            solid.reparent_to(exhibit)

    def drift(self, seconds: float) -> None:
        """Keeps the jewels turning, and offers each gesture in turn."""
        self.age, self.hinted = self.age + seconds, self.hinted + seconds
        for number, exhibit in enumerate(self.exhibits):
            exhibit.get_child(0).set_pos_hpr(0, 0, 0.1 * math.sin(1.3 * self.age + number), 14 * self.age, 28, 0)
        if self.hinted > HINT_SECONDS:
            self.hints, self.hinted = [*self.hints[1:], self.hints[0]], 0.0
            self.hint.text = HINTS[self.hints[0]]

    def chime(self, event: GestureEvent) -> None:
        """A run of bells goes round the room, the way that the gesture went."""
        way, first = -1 if event.name.endswith(("left", "ccw")) else 1, round(self.heading / 360 * EXHIBITS)
        steps = (
            (
                Func(self.bells.ring, len(event.name) % 5 + 4 + way * n, self.exhibits[(first + way * n) % EXHIBITS]),
                Wait(0.09),
            )
            for n in range(4)
        )
        self.play("chime", Sequence(*(step for pair in steps for step in pair)))

    def play(self, track: str, interval: Interval) -> None:
        if track in self.playing:
            self.playing[track].finish()
        self.playing[track] = interval
        interval.start()

    def react(self, event: GestureEvent) -> None:
        self.announce(event)
        self.chime(event)
        if event.name.startswith(self.hints[0]):
            self.hinted = HINT_SECONDS - 1.5
        match event.name:
            case "swipe-left" | "swipe-right":
                self.heading += 360 / EXHIBITS * (1 if event.name == "swipe-left" else -1)
                self.play("turn", self.ring.hprInterval(0.7, (self.heading, 0, 0), blendType="easeInOut"))
            case "circle-cw" | "circle-ccw":
                turn = (-360 if event.name == "circle-cw" else 360, 0, 0)
                self.play(
                    "spin",
                    Parallel(*(each.hprInterval(1.4, turn, (0, 0, 0), blendType="easeOut") for each in self.exhibits)),
                )
            case "wave":
                self.hue += 0.3
                self.dress()
            case "triangle":
                self.shape += 1
                self.dress()
            case "push":
                away = self.ring.scaleInterval(0.35, (1.6, 1.6, 1), blendType="easeOut")
                self.play("push", Sequence(away, self.ring.scaleInterval(1.2, 1, blendType="easeInOut")))
            case _:
                rise = Parallel(*(each.posInterval(0.3, (0, 0, 2.1), blendType="easeOut") for each in self.exhibits))
                fall = Parallel(*(each.posInterval(0.6, (0, 0, 1.5), blendType="easeIn") for each in self.exhibits))
                self.play("hop", Sequence(rise, fall))

    def announce(self, event: GestureEvent) -> None:
        self.caption.set_text(event.name)
        self.trail.get_children().detach()
        lines([event.path], 5, GOLD).reparent_to(self.trail)
        fade = self.trail.colorScaleInterval(1, (1, 1, 1, 0))
        self.play("announce", Sequence(Func(self.trail.clear_color_scale), Wait(1.5), fade))


Demo().run()
