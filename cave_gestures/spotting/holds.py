"""Shapes that one hand holds: the postures that were taught, and the grab that needs no teaching."""

import math
from collections import deque
from collections.abc import Callable, Mapping

from recognizers.grip import CLEAR, grip

from ..geometry import Array
from .glimpses import Glimpse, apart
from .shapes import Posture, odds

# A posture: seconds and metres for which it must be kept still, and the log-odds and seconds that end it.
SETTLING, STILL, LETS_GO_BELOW, LETTING_GO = 0.25, 0.06, -5.0, 0.15
UNSEEN = 0.6  # seconds for which a hold outlasts a hand that cannot be made out
# A grab, in seconds: plainly open for so long, plainly a fist for so long, and at most so long between the two.
OPENED, CLOSED, CLOSING = 0.1, 0.06, 0.7
REOPENED, RELAXED = 0.05, 0.5


class PostureHold:
    """`held` is a gesture's number. `confirm` has the last word on a hand that one of `postures` accepts."""

    def __init__(self, postures: Mapping[int, Posture], confirm: Callable[[Array, Mapping[int, float]], int | None]):
        self.held: int | None = None
        self.odds: dict[int, float] = {}  # of a hand that is being held still
        self._postures, self._confirm = postures, confirm
        self._recent = deque[tuple[Glimpse, int | None]]()
        self._seen_at = self._fitted_at = -math.inf

    def see(self, time: float, glimpse: Glimpse | None, allowed: Array) -> None:
        self.odds = {}
        if glimpse is None:
            if time - self._seen_at > UNSEEN:
                self.held = None
            return
        chances = {
            gesture: odds(float(apart(glimpse.shape, posture.shapes).min()), posture.radius)
            for gesture, posture in self._postures.items()
            if allowed[gesture]
        }
        best = max((gesture for gesture in chances if chances[gesture] > 0), key=chances.__getitem__, default=None)
        if time - self._seen_at > SETTLING:
            self._recent.clear()
        self._recent.append((glimpse, best))
        while len(self._recent) > 1 and time - self._recent[1][0].time >= SETTLING:
            self._recent.popleft()
        self._seen_at = time
        still = time - self._recent[0][0].time >= SETTLING
        still = still and all(math.dist(each.place, glimpse.place) < STILL for each, _ in self._recent)
        self.odds = chances if still else {}
        settled = still and best is not None and all(fit is not None for _, fit in self._recent)

        if self.held is not None:
            outdone = settled and all(fit != self.held for _, fit in self._recent) and chances.get(self.held, 0) < 0
            if chances.get(self.held, -math.inf) > LETS_GO_BELOW:
                self._fitted_at = time
            if outdone or time - self._fitted_at > LETTING_GO:
                self.held = None
        elif settled:
            self.held, self._fitted_at = self._confirm(glimpse.image, chances), time
            if self.held is None:
                self._recent.clear()


class Grab:
    """A hand that is plainly open and then plainly a fist. One that comes up already closed grabs nothing."""

    def __init__(self) -> None:
        self.held = False
        self.odds = 0.0
        self._kind, self._since = 0, -math.inf  # -1 open, 1 fist, 0 neither
        self._open_at = self._seen_at = -math.inf

    def see(self, time: float, glimpse: Glimpse | None) -> None:
        if glimpse is None:
            self.held = self.held and time - self._seen_at <= UNSEEN
            return
        self.odds = grip(glimpse.image)
        opened, fist = (CLEAR / 3, CLEAR / 6) if self.held else (CLEAR, CLEAR / 2)  # the open hand before it counts too
        kind = (self.odds > fist) - (self.odds < -opened)
        if kind != self._kind or time - self._seen_at > UNSEEN:
            self._kind, self._since = kind, time
        self._seen_at, lasted = time, time - self._since
        if kind < 0 and lasted >= OPENED:
            self._open_at = time
        if self.held:
            self.held = kind > 0 or lasted < (REOPENED if kind else RELAXED)
        elif kind > 0 and lasted >= CLOSED and self._since - self._open_at <= CLOSING:
            self.held, self._open_at = True, -math.inf
