"""Finds the gesture inside an untrimmed take: which hands make it, and the stretches that may stand for it."""

from typing import NamedTuple

import numpy as np

from ..compiled import Array
from .features import ANCHORED, ARM, BOTH, RATE

SMALLEST_MOVEMENT = 0.04  # metres
SECOND_HAND = 0.5  # of the busier hand's range, to count as taking part
HANGING = -0.3  # metres from the shoulders
STILL = 0.18  # of the top speed
STEEP = 0.58  # height gained for each metre, while an arm is being raised
STUB, SHORTEST_CORE, RETRACED, HELD_WITHIN = 0.15, 0.12, 0.15, 0.055  # metres
HOLD = round(0.25 * RATE)
LONGEST_CUT = 8 * RATE

# The cuts of a take: the gesture alone, with the raising of the arm, all of the movement, and a telling part.
CORE, RAISED, WHOLE, PART = CUTS = range(4)
COUNTER = len(CUTS)  # a stretch of the background, which must not be taken for the gesture

Span = tuple[int, int]  # the first step and the last


class NoGestureError(ValueError):
    """A take shows no gesture. The message is for the user."""


class Movement(NamedTuple):
    """A take's steps with their cuts. `period` is the steps of one cycle if it repeats itself, and otherwise 0."""

    steps: Array
    channel: int
    cuts: dict[int, Span]
    period: int

    @property
    def span(self) -> Span:
        """The likeliest extent of the gesture."""
        return self.cuts[min(self.cuts)]


def hand_path(steps: Array, channel: int) -> Array:
    """(steps, hands, 3): the positions of a channel's hands."""
    hands = steps[:, : 2 * ARM].reshape(-1, 2, ARM)[:, :, :3]
    return hands if channel == BOTH else hands[:, channel : channel + 1]


def strides(path: Array) -> Array:
    """How far the hands moved into each step of a (steps, hands, 3) path."""
    return np.asarray(np.sqrt((np.diff(path, axis=0, prepend=path[:1]) ** 2).sum(axis=2).mean(axis=1)))


def travel(path: Array) -> float:
    """The length of a (steps, hands, 3) path."""
    return float(strides(path).sum())


def find_movement(steps: Array, channel: int | None = None) -> Movement:
    """Finds the cuts of a take's gesture and, unless `channel` names them, the hands that make it."""
    channel = _moving_hands(steps) if channel is None else channel
    path = hand_path(steps, channel)
    stride = strides(path)
    runs = np.cumsum(np.isnan(stride))
    lengths = np.bincount(runs, np.nan_to_num(stride))
    if lengths.max() < 0.75 * lengths.sum() or not lengths.any():
        raise NoGestureError("the hand was lost in the middle of this take; record it again")
    first, last = np.flatnonzero(runs == lengths.argmax())[[0, -1]].tolist()
    first += int(np.isnan(path[first]).any())
    cuts, period = _cuts(path[first : last + 1], bool(steps[last, ANCHORED]))
    spans = {cut: (first + a, first + min(b, a + LONGEST_CUT)) for cut, (a, b) in cuts.items()}
    return Movement(steps, channel, spans, period)


def movement_between(steps: Array, first: int, last: int) -> Movement:
    """Takes the gesture to be exactly those steps."""
    last = min(last, len(steps) - 1, first + LONGEST_CUT)
    if last - first < 2:
        raise NoGestureError(f"a gesture must last at least {3 / RATE:.1f} seconds")
    try:
        found = find_movement(steps[first : last + 1])
    except NoGestureError:  # a wave of the fingers is that small, once the raising of the arm is cut off
        if not (found := find_movement(steps[first : last + 1], _moving_hands(steps))).period:
            raise
    if np.isnan(hand_path(steps[first : last + 1], found.channel)).any():
        raise NoGestureError("the hand is not seen all the way between those times")
    part = {PART: (first + found.cuts[PART][0], first + found.cuts[PART][1])} if PART in found.cuts else {}
    return Movement(steps, found.channel, {CORE: (first, last)} | part, found.period)


def _moving_hands(steps: Array) -> int:
    seen = [hand[~np.isnan(hand[:, 0])] for hand in hand_path(steps, BOTH).swapaxes(0, 1)]
    if not any(map(len, seen)):
        raise NoGestureError("no hand is seen in this take")
    ranges = [float(np.linalg.norm(np.ptp(hand, axis=0))) if len(hand) else 0.0 for hand in seen]
    if max(ranges) < SMALLEST_MOVEMENT:
        raise NoGestureError(
            f"no hand moves in this take: a gesture must span at least {SMALLEST_MOVEMENT * 100:.0f} cm"
        )
    return BOTH if min(ranges) > SECOND_HAND * max(ranges) else int(np.argmax(ranges))


def _cuts(path: Array, anchored: bool) -> tuple[dict[int, Span], int]:
    stride, last = strides(path), len(path) - 1
    top = float(np.sort(stride)[-min(3, len(stride))])
    moving, along = stride > STILL * top, stride.cumsum()

    def active(first: int, final: int) -> Span:
        found = first + 1 + np.flatnonzero(moving[first + 1 : final + 1])
        return (int(found[0]) - 1, int(found[-1])) if len(found) else (first, first)

    lifted, up = _raising(path, anchored, top)
    dropped, down = (last - step for step in _raising(path[::-1], anchored, top))
    if down < last and not _period(path[up : down + 1]):
        down = _final_hold(path, along, down)
    down = max(down, up) if down > lifted else dropped
    whole = active(lifted, dropped)
    if period := _period(path[up : down + 1]):
        core = active(up, down) if moving[up + 1 : down + 1].mean() > 0.5 else (up, down)
        core = core if core[1] - core[0] >= 1.5 * period else (up, down)
    else:
        core = active(up, down)
    cuts = {CORE: core} if period or along[core[1]] - along[core[0]] > SHORTEST_CORE else {}
    if up and not period:  # raising the arm would outweigh a small repetition
        cuts[RAISED] = lifted, active(lifted, down)[1]
    if period and core[1] - core[0] > 1.8 * period:
        cuts[PART] = core[0], core[0] + max(round(1.5 * period), round(0.7 * RATE))
    if whole not in cuts.values():
        cuts[WHOLE] = whole
    return {cut: (a, min(b, last)) for cut, (a, b) in cuts.items() if b - a >= 2} or {WHOLE: (0, last)}, period


def _raising(path: Array, anchored: bool, top: float) -> Span:
    """Where an arm that starts at rest is clearly lifted, and where it levels off or pauses. Otherwise (0, 0)."""
    height = path[:, :, 2].mean(axis=1)
    rise = height - height[0]
    if anchored:
        hanging = height[0] < HANGING and rise.max() > 0.15
    else:  # a lone hand hangs if it leaves its lowest point for somewhere well above and in front, and returns
        ahead = (path[rise.argmax()] - path[0])[:, 1].mean()
        hanging = abs(rise[-1]) < 0.1 and rise.min() > -0.08 and rise.max() > 0.45 and ahead > 0.08
    if not hanging:
        return 0, 0
    stride, lifted = strides(path), int(np.argmax(rise > min(0.15, 0.3 * rise.max())))
    ahead, fastest = np.append(stride[1:], 0), np.maximum.accumulate(stride)
    pauses = (stride < 0.55 * fastest) & (ahead >= stride) | (ahead < STILL * top) & (stride < 0.55 * fastest)
    level = np.diff(rise, append=rise[-1]) <= STEEP * ahead
    up = lifted + int(np.argmax((pauses | level)[lifted:]))
    pause = up + int(np.argmax(pauses[up:]))
    return lifted - 1, pause if stride[up + 1 : pause + 1].sum() < STUB else up


def _final_hold(path: Array, along: Array, down: int) -> int:
    """Where the hands arrive in their last held pose, if they then only go back the way they came. Otherwise `down`."""
    distance = np.linalg.norm(path[:, None] - path[None], axis=3).mean(axis=2)
    for hold in range(down, HOLD, -1):
        moved = np.flatnonzero(distance[hold, :hold] > HELD_WITHIN)
        if len(moved) and (held := hold - 1 - int(moved[-1])) >= HOLD:
            arrived, astray = hold - held, distance[hold:, : hold + 1].min(axis=1).max()
            retraces = astray < RETRACED * (1 + min(held / RATE, 1)) and along[-1] - along[hold] < 1.4 * along[arrived]
            return arrived + 1 if retraces else down
    return down


def to_and_fro(velocity: Array) -> bool:
    """Whether (steps, axes) velocities lie mostly along one line."""
    spreads = np.linalg.eigvalsh(velocity.T @ velocity)
    return bool(spreads[-1] > 0.75 * spreads.sum())


def _period(path: Array) -> int:
    """The steps after which the hands are again in the same place and going the same way, or 0."""
    velocity = np.diff(path.reshape(len(path), 3 * path.shape[1]), axis=0)
    if len(velocity) < 7 or (top := np.linalg.norm(velocity, axis=1).mean()) < 0.04 / RATE:
        return 0
    velocity /= np.linalg.norm(velocity, axis=1, keepdims=True) + top
    products, energy = velocity @ velocity.T, (velocity**2).sum(axis=1).cumsum()
    lags = np.arange(1, min(int(len(velocity) / (1.45 if to_and_fro(velocity) else 1.8)), 2 * RATE) + 1)
    scale = np.sqrt(energy[-1 - lags] * (energy[-1] - energy[lags - 1])) + 1e-9
    alike = np.array([np.trace(products, lag) for lag in lags]) / scale
    turned = np.minimum.accumulate(alike) < -0.3
    peaks = turned & (alike > 0.55) & (alike >= np.append(alike[1:], -1)) & (lags >= 3)
    if not peaks.any():
        return 0
    period = int(lags[peaks.argmax()])
    moved = (path[period:] - path[:-period]).reshape(-1, velocity.shape[1])
    if to_and_fro(velocity):
        return period if np.linalg.norm(moved.mean(axis=0)) < 0.2 * period * top else 0
    return period if np.linalg.norm(moved, axis=1).mean() < 0.06 * period * top else 0  # a spiral does not repeat
