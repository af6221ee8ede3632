"""Which button is meant, and when it is pressed: by dwelling on it, by select, by the mouse or by keys."""

import math
from collections.abc import Sequence

from .canvas import Button
from .theme import Box

Spot = tuple[float, float]

DWELL_SECONDS = 1.0
STICKINESS = 0.03  # metres that a trembling ray may stray from its button
MOVED_ON = 0.14  # from the last press, before dwelling can press again
MOUSE_SECONDS = 2.0  # for which the mouse, or a key that moves the focus, keeps the cursor from the arm
ARROWS = {"arrow_left": -1, "arrow_right": 1, "arrow_up": -1j, "arrow_down": 1j}
TABS = {"tab": 1, "shift-tab": -1}


class Picking:
    def __init__(self) -> None:
        self.cursor: Spot | None = None
        self.target: Button | None = None
        self.dwelt = 0.0  # from 0 to 1
        self.by_arm, self.dwells = False, True
        self._focus: Box | None = None
        self._mouse: Spot | None = None
        self._pressed_at: Spot | None = None
        self._mouse_moved = self._keyed = self._since = -math.inf

    def forget(self) -> None:
        """A new page must not be pressed by an arm that is merely still where it was."""
        self._focus, self.target, self._pressed_at = None, None, self.cursor

    def step(
        self, time: float, buttons: Sequence[Button], arm: Spot | None, mouse: Spot | None, keys: Sequence[str]
    ) -> Button | None:
        """Returns the button that is pressed in this frame. `keys` has "select" for the select button."""
        if mouse and ("mouse1" in keys or (self._mouse and math.dist(mouse, self._mouse) > 1e-3)):
            self._mouse_moved, self._focus = time, None
        self._mouse = mouse
        self._keyed = time if any(key in ARROWS or key in TABS for key in keys) else self._keyed
        self.by_arm = arm is not None and time - max(self._mouse_moved, self._keyed) > MOUSE_SECONDS
        self.cursor = arm if self.by_arm else mouse if self._mouse_moved > -math.inf else None
        for key in keys:
            self._move_focus(key, buttons)

        before, pointed = self.target, self._under_cursor(buttons)
        focused = next((button for button in buttons if button.box == self._focus), None)
        self.target = (pointed or focused) if self.by_arm else (focused or pointed)
        if self._pressed_at and (not self.cursor or math.dist(self.cursor, self._pressed_at) > MOVED_ON):
            self._pressed_at = None
        stays = before and pointed and before[:2] == pointed[:2]
        if not (self.by_arm and self.dwells and stays) or self._pressed_at:
            self._since = time
        self.dwelt = (time - self._since) / DWELL_SECONDS
        if self.target and (self.dwelt >= 1 or {"select", "enter", "mouse1"} & set(keys)):
            self._pressed_at, self.dwelt = self.cursor, 0.0
            return self.target
        return None

    def _under_cursor(self, buttons: Sequence[Button]) -> Button | None:
        if self.cursor is None:
            return None
        if self.by_arm and self.target and self.target.box.inset(-STICKINESS).holds(*self.cursor):  # noqa: SIM102
            if kept := next((button for button in buttons if button.box == self.target.box), None):
                return kept
        return next((button for button in buttons if button.box.holds(*self.cursor)), None)

    def _move_focus(self, key: str, buttons: Sequence[Button]) -> None:
        boxes = [button.box for button in buttons]
        if not boxes or key not in (*ARROWS, *TABS):
            return
        if self._focus not in boxes:
            self._focus = boxes[0]
        elif key in TABS:
            self._focus = boxes[(boxes.index(self._focus) + TABS[key]) % len(boxes)]
        else:
            here = complex(*self._focus.middle)
            ahead = {box: (complex(*box.middle) - here) / ARROWS[key] for box in boxes}
            costs = {box: way.real + 2 * abs(way.imag) for box, way in ahead.items() if way.real > 0.05}
            self._focus = min(costs, key=lambda box: costs[box], default=self._focus)
