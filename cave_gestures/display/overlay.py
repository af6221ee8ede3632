"""What is drawn on a screen itself, over the scene: the test pattern, a notice, and a grid for whoever comes near."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from panda3d.core import NodePath, TextNode, TransparencyAttrib

from ..frames import Person
from ..geometry import Point, unit
from ..room import Room
from .layers import flat_scene, strokes
from .pattern import draw_pattern, grid, label

GUARD_SPACING = 0.25
GUARD_LINES = ((0.022, (0, 0.05, 0.1, 0.6)), (0.01, (0.3, 0.9, 1, 1)))  # edged, to show on a scene of any colour
FULLY_SHOWN = 0.3  # of the guard's distance
NOTICE_AREA, NOTICE_COLOUR = (0.1, 0.005, 0.8, 0.04), (1, 0.8, 0.25, 1)


class Overlay:
    """Under `root`, X and Z are metres from the screen's lower left. Nothing is built until it is first shown."""

    def __init__(self, name: str, layout: Room) -> None:
        self._name, self._layout = name, layout
        self.root = flat_scene(f"cave-overlay-{name}")
        self.root.set_transparency(TransparencyAttrib.M_alpha)
        self._shown = (False, 0.0)
        self._words: str | None = None
        self._notice = self.root.attach_new_node("notice", sort=2)
        self.visible = False

    @cached_property
    def _pattern(self) -> NodePath[Any]:
        draw_pattern(node := self.root.attach_new_node("pattern"), self._name, self._layout)
        return node

    @cached_property
    def _guard(self) -> NodePath[Any]:
        node = self.root.attach_new_node("guard", sort=1)
        for width, colour in GUARD_LINES:
            strokes(node, grid(self._layout.unrolled(self._name), GUARD_SPACING), width, colour)
        return node

    def show(self, pattern: bool, guard: float, notice: str | None) -> None:
        screen = self._layout.unrolled(self._name)
        if (words := None if screen.lies_flat and len(self._layout.screens) > 1 else notice) != self._words:
            self._words = words
            self._notice.node().remove_all_children()
            if words:
                label(self._notice, TextNode.get_default_font(), words, screen.in_metres(NOTICE_AREA), NOTICE_COLOUR)
        if pattern != self._shown[0]:
            (self._pattern.show if pattern else self._pattern.hide)()
        if guard != self._shown[1]:
            self._guard.set_alpha_scale(guard)
        self._shown, self.visible = (pattern, guard), pattern or guard > 0 or bool(words)


class Guard:
    """Measures how near anybody is to each screen. A floor is there to be stood on."""

    def __init__(self, layout: Room, names: Sequence[str]) -> None:
        groups = [layout.cylinders[name].facets(name) if name in layout.cylinders else [name] for name in names]
        screens = [layout.screens[name] for group in groups for name in group]
        self._firsts = np.cumsum([0, *map(len, groups)])[:-1]
        self._reach = layout.guard
        self._axes = np.array([[unit(each.across), unit(each.upward), each.inward] for each in screens])
        self._starts = self._axes @ np.array([each.lower_left for each in screens])[..., None]
        self._ends = self._starts + np.array([(*each.size, 0) for each in screens])[..., None]
        self._starts[:, 2] -= layout.guard  # a hand that seems to be through the screen is still at it
        self._guarded = np.array([not (each.lies_flat and each.lower_left[2] < 0.3) for each in screens])
        self._people: tuple[Person, ...] = ()
        self._strengths = [0.0] * len(names)
        self._measured: list[Point] = []
        self._slack = 0.0  # how far those joints may move before any comes within reach

    def strengths(self, people: tuple[Person, ...]) -> list[float]:
        """Returns how strongly each screen shows its grid, from 0 to 1."""
        if self._reach and people is not self._people:
            self._people = people
            joints = [at for each in people for name, at in each.joints.items() if name not in each.hidden]
            moved = max(map(math.dist, joints, self._measured, strict=False), default=0)
            if len(joints) != len(self._measured) or moved >= self._slack:
                self._measure(joints)
        return self._strengths

    def _measure(self, joints: list[Point]) -> None:
        local = self._axes @ np.reshape(joints, (-1, 3)).T
        outside = np.maximum(np.maximum(self._starts - local, local - self._ends), 0)
        gaps = np.where(self._guarded, np.sqrt((outside**2).sum(axis=1).min(axis=1, initial=np.inf)), np.inf)
        gaps = np.minimum.reduceat(gaps, self._firsts)
        self._measured, self._slack = joints, float(gaps.min()) - self._reach
        self._strengths = np.clip((1 - gaps / self._reach) / (1 - FULLY_SHOWN), 0, 1).tolist()
