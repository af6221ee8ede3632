"""Poses of the arms, and whether somebody is holding one. It is plain Python, so the render process may use it too."""

import math
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .geometry import Point

ARMS = ("right_hand", "left_hand", "right_elbow", "left_elbow")
RIGHT, LEFT, BOTH = range(3)
# An elbow counts for less than a hand, and so does depth, in which people and sensors differ most.
ELBOW, DEPTH, IDLE_ARM = 0.6, 0.6, 0.5
HANGING = -0.4  # metres above the shoulders, below which a hand is at rest
SHARPNESS = 10.0  # log-odds for each factor of e in distance
OTHER_SIDE = 1.1  # the factor of a mirror image, so that a pose that was taught with that arm comes first
SETTLING, STILL = 0.4, 0.09  # seconds for which the hands must keep within so many metres
LETS_GO_BELOW, LETTING_GO, UNSEEN = -4.0, 0.2, 0.6  # log-odds, and seconds

Arms = tuple[Point | None, ...]  # each of `ARMS` in the body's frame, if it is known


def arms_of(joints: Mapping[str, Point]) -> Arms:
    return tuple(map(joints.get, ARMS))


def mirrored(arms: Arms) -> Arms:
    return tuple((-at[0], at[1], at[2]) if (at := arms[n]) else None for n in (1, 0, 3, 2))


def raised(arms: Arms) -> list[int]:
    return [side for side in (RIGHT, LEFT) if (hand := arms[side]) and hand[2] > HANGING]


def _apart(one: Point, other: Point) -> float:
    return math.hypot(one[0] - other[0], DEPTH * (one[1] - other[1]), one[2] - other[2])


def distance(taught: Arms, seen: Arms) -> float:
    """That of the arm which is further off. An arm that was taught hanging may be placed loosely, or be unseen."""
    worst, used = 0.0, raised(taught)
    for side in (RIGHT, LEFT):
        (hand, elbow), (its_hand, its_elbow) = taught[side::2], seen[side::2]
        if hand and its_hand:
            off = _apart(hand, its_hand)
            if elbow and its_elbow:
                off = math.hypot(off, ELBOW * _apart(elbow, its_elbow))
            worst = max(worst, off if side in used else IDLE_ARM * off)
        elif side in used:
            return math.inf
    return worst


class Pose(NamedTuple):
    """`examples` each have the arms that make them, and a factor by which a distance from them counts for more.

    Whatever is nearer to one of `counter_examples` than to an example is not this pose.
    """

    examples: tuple[tuple[Arms, int, float], ...]
    radius: float
    counter_examples: tuple[Arms, ...] = ()

    @classmethod
    def of(cls, takes: Iterable[tuple[Arms, float]], radius: float) -> Pose:
        """Each take comes with its factor. Its mirror image counts too, so that either arm may make it."""
        ways = (way for arms, factor in takes for way in ((arms, factor), (mirrored(arms), factor * OTHER_SIDE)))
        return cls(
            tuple((arms, used[0] if len(used := raised(arms)) == 1 else BOTH, factor) for arms, factor in ways), radius
        )

    def fit(self, seen: Arms, sides: Sequence[int] = (RIGHT, LEFT, BOTH)) -> tuple[float, int]:
        """The log-odds, above zero if it fits, and the arms that make it."""
        off, side = min(
            ((max(distance(arms, seen), 0.01) * factor, side) for arms, side, factor in self.examples if side in sides),
            default=(math.inf, BOTH),
        )
        if off == math.inf or not raised(seen) or any(distance(each, seen) < off for each in self.counter_examples):
            return -math.inf, side
        return SHARPNESS * math.log(self.radius / off), side


class PoseHold:
    """`held` is the key of the pose that is being held. `still` says that the hands have come to rest."""

    def __init__(self) -> None:
        self.held: int | None = None
        self.still = False
        self._recent = deque[tuple[float, Arms]]()
        self._fitted_at = self._seen_at = -math.inf

    def follow(self, time: float, arms: Arms | None) -> bool:
        """Returns whether the arms are worth comparing with the poses, and so whether `choose` is to follow."""
        recent = self._recent
        if arms is None or time - self._seen_at > SETTLING:
            recent.clear()
        if arms is None:
            self.held, self.still = self.held if time - self._seen_at <= UNSEEN else None, False
            return False
        self._seen_at = time
        recent.append((time, arms))
        while len(recent) > 1 and time - recent[1][0] >= SETTLING:
            recent.popleft()
        self.still = time - recent[0][0] >= SETTLING and bool(used := raised(arms))
        for _, before in recent if self.still else ():
            if any(not ((was := before[side]) and (now := arms[side]) and _apart(was, now) < STILL) for side in used):
                self.still = False
                break
        return self.still or self.held is not None

    def choose(self, time: float, odds: Mapping[int, float]) -> None:
        best = max(odds, key=odds.__getitem__, default=None)
        fits = self.still and best is not None and odds[best] > 0
        if self.held is None:
            self.held, self._fitted_at = best if fits else None, time
        elif (own := odds.get(self.held, -math.inf)) > LETS_GO_BELOW and not (fits and own < 0):
            self._fitted_at = time
        elif time - self._fitted_at > LETTING_GO:
            self.held = None
