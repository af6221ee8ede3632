"""Records one take with no button: it counts down, starts when a hand moves, and stops when the hands are still."""

import math
from collections import deque
from typing import Literal

from ..body_frame import HANGING, BodyFrame
from ..errors import RecordingError
from ..frames import HANDS, Frame, Person
from ..geometry import Point

Phase = Literal["countdown", "ready", "moving", "done"]

STILL, STARTED = 0.04, 0.09  # metres that a still hand may wander, and that a moving one has gone
# Seconds of stillness: that part a take from what went before, and that end it with the arms down, up, or only raised.
SETTLED, AT_REST, IN_THE_AIR, ONLY_RAISED = 0.3, 0.5, 0.9, 2.5
LEAD_IN, LONGEST_FALSE_START = 0.7, 1.5
LONGEST_WAIT, LONGEST_MOVEMENT, LONGEST_ABSENCE = 8.0, 15.0, 1.0
DIRECT = 1.35  # the travel, over the displacement, of an arm that is merely raised or lowered


class Capture:
    """With `seconds` it records for that long after the countdown, whatever the hands do."""

    def __init__(self, countdown: float, seconds: float | None = None) -> None:
        self.phase: Phase = "countdown"
        self.left = countdown  # seconds, of the countdown or of a fixed length
        self.frames = deque[Frame]()
        self._seconds, self._go = seconds, math.inf
        self._body = BodyFrame()
        self._fingers_moved = False
        self._person: int | None = None
        self._time = self._seen_at = self._moved_at = self._settled_at = -math.inf
        self._anchors: dict[str, Point] = {}
        self._origins: dict[str, Point] = {}
        self._travel = dict.fromkeys(HANDS, 0.0)

    def push(self, time: float, operator: Person | None, fingers_move: bool = False) -> None:
        if not self._time < time < math.inf:
            return
        self._time = time
        self.frames.append(Frame(time, people=(operator,) if operator else ()))
        if self._go == math.inf:
            self._go, self._settled_at = time + self.left, time
        self._watch(time, operator)
        if fingers_move:
            self._moved_at, self._fingers_moved = time, time >= self._go
        if time < self._go:
            self.left = self._go - time
            self._forget(time - LONGEST_FALSE_START if self._seconds is None else math.inf)
        if self._seconds is None:
            self._follow_hands(time)
        elif time >= self._go:
            self.left = max(self._go + self._seconds - time, 0)
            self.phase = "moving" if self.left else "done"

    def _watch(self, time: float, operator: Person | None) -> None:
        if self.phase == "moving" and self._person is not None:
            replaced = operator is not None and operator.id != self._person
            if self._seconds is None and (replaced or time - self._seen_at > LONGEST_ABSENCE):
                raise RecordingError("you were lost from view during the take")
        if operator is None:
            return
        self._person, self._seen_at = operator.id, time
        joints = self._body.see(time, operator.joints)
        for hand in (hand for hand in HANDS if hand in joints):
            anchor = self._anchors.setdefault(hand, joints[hand])
            self._origins.setdefault(hand, anchor)
            if (step := math.dist(anchor, joints[hand])) > STILL:
                self._anchors[hand] = joints[hand]
                if not (self._hangs(anchor) and self._hangs(joints[hand])):  # a hanging hand is tracked poorly
                    self._moved_at = time
                    self._travel[hand] += step

    def _follow_hands(self, time: float) -> None:
        still = self._seen_at - self._moved_at  # somebody who is out of sight is not thereby still
        if self.phase != "moving":
            if still >= SETTLED or self._person is None:
                self._settle(time)
            if time >= self._go:
                self.phase = "moving" if self._gone() > STARTED or self._fingers_moved else "ready"
            if self.phase == "ready" and time - self._go > LONGEST_WAIT:
                in_view = time - self._seen_at < LONGEST_ABSENCE
                raise RecordingError("no hand moved after the countdown" if in_view else "nobody is in view")
        elif time - self._settled_at > LONGEST_MOVEMENT:
            raise RecordingError(f"the hands did not come to rest within {LONGEST_MOVEMENT:.0f} seconds")
        elif still >= AT_REST:
            self._conclude(time, still)

    def _conclude(self, time: float, still: float) -> None:
        hand = max(self._origins, key=lambda hand: self._travel[hand])
        origin, here = self._origins[hand], self._anchors[hand]
        direct = self._travel[hand] < DIRECT * math.dist(origin, here)
        if not all(map(self._hangs, self._anchors.values())):
            if still >= (ONLY_RAISED if direct and self._hangs(origin) else IN_THE_AIR):
                self.phase = "done"
        elif direct and self._settled_at < self._go:  # only lowering the arm that pressed the button
            self.phase = "ready"
            self._settle(time)
        else:
            self.phase = "done"

    def _settle(self, time: float) -> None:
        self._fingers_moved = False
        self._settled_at, self._origins, self._travel = time, dict(self._anchors), dict.fromkeys(HANDS, 0.0)
        self._forget(max(time - LEAD_IN, self._moved_at + SETTLED / 2))

    def _forget(self, before: float) -> None:
        while self.frames and self.frames[0].time < before:
            self.frames.popleft()

    def _gone(self) -> float:
        moved = [hand for hand in self._origins if self._travel[hand]]
        return max((math.dist(self._origins[hand], self._anchors[hand]) for hand in moved), default=0.0)

    def _hangs(self, hand: Point) -> bool:
        return self._body.anchored and hand[2] < HANGING
