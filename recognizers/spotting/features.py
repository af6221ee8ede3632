"""Turns frames that come at any rate into evenly spaced steps, each with the features that are matched.

A frame is `FRAME` numbers: the right hand and elbow and the left hand and elbow in the body's frame (metres, NaN where
unseen), the trunk's height, and 1 if there is a body to measure them from. A step is a frame followed by each arm's
features: its weighted hand and elbow positions, and the hand's velocity squashed toward a direction.
"""

import math

import numpy as np

from ..compiled import Array, compiled

RATE = 15  # steps a second
RIGHT, LEFT, BOTH = 0, 1, 2  # the channels in which a gesture can be made

ARM, ELBOW, TRUNK, ANCHORED, FRAME = 6, 3, 12, 13, 14
ARM_FEATURES, VELOCITY = 9, 6
WIDTH = FRAME + 2 * ARM_FEATURES

HAND_WEIGHT, ELBOW_WEIGHT = 1.1, 0.7  # for each metre
HALF_SPEED = 0.25  # metres a second, at which a squashed velocity has length 0.5
DEPTH_WEIGHT = 0.75  # people repeat a movement least well toward and away from themselves
LONGEST_GAP = 0.4  # seconds for which a hand may be missing in mid-gesture
GAP_STEPS = round(LONGEST_GAP * RATE)


@compiled
def arms_of(channel: int) -> tuple[int, int]:
    """The first of a channel's arms, and how many it has."""
    return channel % 2, 1 + channel // 2


@compiled
def add_features(step: Array, before: Array) -> None:
    """Fills in the features of a step from its own positions and those of the step before."""
    placed = 1.0 if step[ANCHORED] else np.nan
    for arm in range(2):
        hand, out, speed = ARM * arm, FRAME + ARM_FEATURES * arm, 0.0
        for axis in range(3):
            weight = DEPTH_WEIGHT if axis == 1 else 1.0
            step[out + axis] = placed * weight * HAND_WEIGHT * step[hand + axis]
            step[out + ELBOW + axis] = placed * weight * ELBOW_WEIGHT * step[hand + ELBOW + axis]
            velocity = weight * RATE * (step[hand + axis] - before[hand + axis])
            step[out + VELOCITY + axis] = velocity = 0.0 if math.isnan(velocity) else velocity
            speed += velocity**2
        for axis in range(3):
            step[out + VELOCITY + axis] /= math.sqrt(speed) + HALF_SPEED


@compiled
def with_features(positions: Array) -> Array:
    """Whole steps, (steps, WIDTH), from at least their first `FRAME` columns."""
    steps = np.empty((len(positions), WIDTH), np.float32)
    for n in range(len(steps)):
        for column in range(FRAME):
            steps[n, column] = positions[n, column]
        add_features(steps[n], steps[max(n - 1, 0)])
    return steps


# The rows of a resampler's state, and the columns of its clock row.
_LAST, _SUM, _CLOCK = range(3)
_TIME, _DUE, _SEEN_AT, _HELD = 0, 1, 2, 4


def resampler_state() -> Array:
    """What `resample` remembers between frames, before the first."""
    state = np.zeros((3, FRAME))
    state[_CLOCK, :_HELD] = -np.inf
    return state


@compiled
def resample(state: Array, time: float, frame: Array, steps: Array, times: Array, count: int) -> int:
    """Takes in a frame, adds any steps that it completes to the rings `steps` and `times`, and returns their new count.

    A step is the mean of the movement during it. A hand that goes missing is held for a moment, and if it comes back
    in time its steps are filled in along a straight line.
    """
    last, total, clock = state[_LAST], state[_SUM], state[_CLOCK]
    for arm in range(2):
        if not math.isnan(frame[ARM * arm]):
            clock[_SEEN_AT + arm] = time
        elif time - clock[_SEEN_AT + arm] <= LONGEST_GAP:
            for column in range(ARM * arm, ARM * arm + ARM):
                frame[column] = last[column]
    began, size = clock[_TIME], len(steps)
    if time - began > LONGEST_GAP:
        for column in range(FRAME):
            steps[count % size, column], total[column], last[column] = np.nan, 0.0, frame[column]
        add_features(steps[count % size], steps[count % size])
        times[count % size], clock[_TIME], clock[_DUE] = time, time, time + 1 / RATE
        return count + 1
    at = began
    while at < time:
        until = min(clock[_DUE], time)
        for column in range(FRAME):
            before = frame[column] if math.isnan(last[column]) else last[column]
            mean = before + (frame[column] - before) * ((at + until) / 2 - began) / (time - began)
            total[column] += (until - at) * RATE * mean
        at = until
        if at >= clock[_DUE] - 1e-4:
            for column in range(FRAME):
                steps[count % size, column], total[column] = total[column], 0.0
            times[count % size], clock[_DUE] = at - 0.5 / RATE, at + 1 / RATE
            add_features(steps[count % size], steps[(count - 1) % size])
            for arm in range(2):
                held = int(clock[_HELD + arm])
                clock[_HELD + arm] = 0 if clock[_SEEN_AT + arm] == time else held + 1
                if clock[_SEEN_AT + arm] == time and 0 < held <= GAP_STEPS:
                    _bridge(steps, count - held - 1, count, arm)
            count += 1
    for column in range(FRAME):
        last[column] = frame[column]
    clock[_TIME] = time
    return count


@compiled
def _bridge(steps: Array, first: int, last: int, arm: int) -> None:
    size = len(steps)
    start, end = steps[first % size], steps[last % size]
    for n in range(first + 1, last + 1 if not math.isnan(start[ARM * arm]) else first):
        for column in range(ARM * arm, ARM * arm + ARM):
            steps[n % size, column] = start[column] + (end[column] - start[column]) * (n - first) / (last - first)
        add_features(steps[n % size], steps[(n - 1) % size])


def steps_of(times: Array, frames: Array) -> tuple[Array, Array]:
    """The times and steps of a whole recording, whose `frames` are (frames, FRAME). It is held still at both ends."""
    times, frames = np.r_[times[0] - 2 / RATE, times, times[-1] + 2 / RATE], np.vstack([frames[0], frames, frames[-1]])
    gaps = np.diff(times)
    most = int(gaps.clip(max=LONGEST_GAP).sum() * (RATE + 0.1)) + 2 + int((gaps > LONGEST_GAP).sum())
    steps, at = np.empty((most, WIDTH), np.float32), np.empty(most)
    count = _resample_all(resampler_state(), times.astype(float), frames.astype(float), steps, at, 0)
    return at[:count], steps[:count]


@compiled
def _resample_all(state: Array, times: Array, frames: Array, steps: Array, at: Array, count: int) -> int:
    for n in range(len(times)):
        count = resample(state, times[n], frames[n], steps, at, count)
    return count
