"""Turns what wands report into events for their buttons, and decides whether a wand or an arm is pointing."""

import math
from collections.abc import Iterable

from ...frames import HANDS, Person, Wand
from ...geometry import Ray, forward

UP = "-up"  # ends the event of a button that is let go, as for Panda3D's own buttons
IN_HAND = 0.35  # metres from a hand
IN_USE_SECONDS = 1.0  # after a button or the joystick was last touched
DEAD_ZONE = 0.1


def unreleased(events: Iterable[str], down: set[str]) -> set[str]:
    """The buttons that are down after those events."""
    for name in events:
        down = down - {name.removesuffix(UP)} if name.endswith(UP) else down | {name}
    return down


class Wands:
    """`events` gathers until it is taken. A press that the scene has heard is always followed by its release."""

    def __init__(self) -> None:
        self.current: tuple[Wand, ...] = ()
        self.events: list[str] = []
        self._down, self._heard = set[str](), set[str]()
        self._used, self._used_at = 0, -math.inf

    def see(self, wands: tuple[Wand, ...], now: float, is_fresh: bool, is_heard: bool) -> None:
        """A press from before a stall waits for a fresh report. One that is not heard is never sent."""
        down = {f"wand{n + 1 if n else ''}-button{each}" for n, wand in enumerate(wands) for each in wand.buttons}
        down = down if is_fresh else down & self._down
        pressed = down - self._down if is_heard else set()
        self.events += [f"{name}{UP}" for name in sorted(self._heard - down)] + sorted(pressed)
        self.current, self._down, self._heard = wands, down, (self._heard & down) | pressed
        for number, wand in reversed(list(enumerate(wands))):
            if wand.buttons or max(map(abs, wand.joystick)) > DEAD_ZONE:
                self._used, self._used_at = number, now

    def take_events(self) -> tuple[str, ...]:
        events, self.events = tuple(self.events), []
        return events

    def pointer(self, arm: Ray | None, operator: Person | None, now: float) -> Ray | None:
        """The wand that was used last points, unless it has been put down or is idle while an empty hand is raised."""
        wand = self.current[min(self._used, len(self.current) - 1)]
        if not (wand.position and wand.hpr):
            return arm
        hands = [operator.joints[hand] for hand in HANDS if hand in operator.joints] if operator else []
        holders = [arm.origin] if arm else hands
        in_hand = min((math.dist(hand, wand.position) for hand in holders), default=0) < IN_HAND
        return (
            Ray(wand.position, forward(wand.hpr), wand.hpr) if in_hand or now - self._used_at < IN_USE_SECONDS else arm
        )
