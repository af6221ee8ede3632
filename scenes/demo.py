"""A ring of exhibits around the room. Each starter gesture does something to them; any other makes them hop."""

import colorsys
import math
from typing import Any

from cave_gestures.scenes.scenery import GOLD, night
from cave_gestures.scenes.shapes import BALL, CRYSTAL, GEM, PEDESTAL, RING, lines, turned
from direct.interval.IntervalGlobal import Func, Interval, Parallel, Sequence, Wait
from direct.showbase.ShowBase import ShowBase
from panda3d.core import TextNode, TransparencyAttrib

import cave_gestures
from cave_gestures import GestureEvent

EXHIBITS, RADIUS = 12, 4.4
SHAPES = [(GEM, 8), (RING, 14), (CRYSTAL, 6), (BALL, 10)]


class Demo(ShowBase):
    def __init__(self) -> None:
        super().__init__()
        self.cave = cave_gestures.init(self)
        self.heading, self.hue, self.shape = 0.0, 0.0, 0
        self.playing: dict[str, Interval] = {}
        night(self)
        self.build_exhibits()
        self.build_feedback()

        self.accept("gesture", self.react)
        self.accept("escape", self.userExit)

    def build_exhibits(self) -> None:
        self.ring: Any = self.render.attach_new_node("ring")
        self.exhibits = []
        for number in range(EXHIBITS):
            angle = math.tau * number / EXHIBITS
            stand = turned(PEDESTAL, 10)
            stand.set_color(0.42, 0.46, 0.58, 1)
            stand.set_pos(RADIUS * math.sin(angle), RADIUS * math.cos(angle), 0)
            stand.reparent_to(self.ring)
            exhibit = stand.attach_new_node("exhibit")
            exhibit.set_pos_hpr_scale((0, 0, 1.5), (0, 0, 0), (0.5, 0.5, 0.5))
            self.exhibits.append(exhibit)
        self.dress()

    def build_feedback(self) -> None:
        self.caption = TextNode("caption")
        self.caption.set_align(TextNode.A_center)
        self.caption.set_text("make a gesture")
        self.sign = self.cave.room.attach_new_node(self.caption)
        self.sign.set_pos(0, 3.2, 2.3)
        self.sign.set_scale(0.42)
        self.sign.set_light_off()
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
            solid.set_color(*colorsys.hsv_to_rgb((self.hue + number / EXHIBITS) % 1, 0.7, 1), 1)
            solid.set_p(28)
            solid.reparent_to(exhibit)

    def play(self, track: str, interval: Interval) -> None:
        if track in self.playing:
            self.playing[track].finish()
        self.playing[track] = interval
        interval.start()

    def react(self, event: GestureEvent) -> None:
        self.announce(event)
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
        self.caption.set_text_color(GOLD)
        self.trail.get_children().detach()
        lines([event.path], 5, GOLD).reparent_to(self.trail)
        fade = self.trail.colorScaleInterval(1, (1, 1, 1, 0))
        self.play("announce", Sequence(Func(self.trail.clear_color_scale), Wait(1.5), fade))


Demo().run()
