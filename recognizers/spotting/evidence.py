"""Compares a stretch of the stream with a template that it has been aligned with, as the numbers that are scored."""

import math

import numpy as np

from ..compiled import Array, compiled
from ..warping import warp
from .features import ANCHORED, ARM, ARM_FEATURES, BOTH, DEPTH_WEIGHT, ELBOW, FRAME, RATE, TRUNK, VELOCITY, arms_of

BEFORE, SOON, AFTER = 6, 2, 5  # steps of context: a movement is judged SOON after its end, and again AFTER
POINTS, BAND, WARP_PENALTY = 24, 4, 0.02
_DIRECTION, _SHAPE = 6, 16  # a point of a shape is six positions and six directions, padded

# What is true of one movement, whatever it is compared with.
PROPERTIES = (
    *("size", "winding", "seconds", "pauses", "roughness", "height", "lowest", "reach", "rise", "closure"),
    *("other_moves", "other_height", "gap", "least_gap", "bob"),
    *("before_speed", "before_rise", "before_along", "entry_along", "after_speed", "after_rise", "after_along"),
    *("later_speed", "later_rise", "later_along"),
)
SIZE, WINDING, SECONDS, PAUSES, ROUGHNESS, HEIGHT, LOWEST, REACH, RISE, CLOSURE = range(10)
OTHER_MOVES, OTHER_HEIGHT, GAP, LEAST_GAP, BOB = range(10, 15)
BEFORE_SPEED, BEFORE_RISE, BEFORE_ALONG, ENTRY_ALONG, AFTER_SPEED, AFTER_RISE, AFTER_ALONG = range(15, 22)
LATER_SPEED, LATER_RISE, LATER_ALONG = range(22, 25)

# How two movements differ, each as a logarithm. The takes of a gesture are compared with each other in the same way.
DIFFERENCES = (
    *("cost", "velocity", "worst_velocity", "heading", "rhythm", "position", "worst_position", "warping"),
    *("shape", "unwarped_shape", "turned_shape", "turn", "ends", "corners", "proportions"),
    *("size", "tempo", "winding", "aside", "depth", "height", "start", "end", "elbow", "forearm", "gap", "other_place"),
    *("before", "after", "later"),
)
(
    COST, VELOCITIES, WORST_VELOCITY, HEADING, RHYTHM, POSITION, WORST_POSITION, WARPING,
    SHAPE, UNWARPED_SHAPE, TURNED_SHAPE, TURN, ENDS, CORNERS, PROPORTIONS,
    SIZES, TEMPO, WINDINGS, ASIDE, DEPTH, HEIGHTS, START, END, ELBOWS, FOREARM, GAPS, OTHER_PLACE,
    LEAD_IN, LEAD_OUT, LATER,
) = range(len(DIFFERENCES))  # fmt: skip

# A comparison is the differences, the properties of the stream's movement and of the template, and what both have.
SEEN, TAUGHT = len(DIFFERENCES), len(DIFFERENCES) + len(PROPERTIES)
PLACED, JOINTED, LATE, COMPARISON = range(TAUGHT + len(PROPERTIES), TAUGHT + len(PROPERTIES) + 4)


@compiled
def _known(value: float) -> float:
    return 0.0 if math.isnan(value) else value


@compiled
def _distance(a: Array, first: int, b: Array, other: int) -> float:
    """Between two points in steps, with depth counting for less. It is 0 if either is unseen."""
    x, y, z = a[first] - b[other], DEPTH_WEIGHT * (a[first + 1] - b[other + 1]), a[first + 2] - b[other + 2]
    return _known(math.sqrt(x * x + y * y + z * z))


@compiled
def _stride(a: Array, b: Array, channel: int) -> float:
    first, arms = arms_of(channel)
    total = 0.0
    for arm in range(first, first + arms):
        total += _distance(a, ARM * arm, b, ARM * arm) ** 2
    return math.sqrt(total / arms)


@compiled
def describe(steps: Array, channel: int, shape: Array, out: Array) -> None:
    """Fills in the properties of a movement, and its shape at even distances, free of place and size.

    `steps` holds the movement between `BEFORE` and `AFTER` steps of context.
    """
    first, arms = arms_of(channel)
    begin, end = BEFORE, len(steps) - AFTER - 1
    travel, length, rough, energy = np.zeros(end + 1), 0.0, 0.0, 1e-3
    for n in range(begin + 1, end + 1):
        length += _stride(steps[n], steps[n - 1], channel)
    usual, moving = length / max(end - begin, 1) + 1e-4, 0.0
    for n in range(begin + 1, end + 1):
        stride = _stride(steps[n], steps[n - 1], channel)
        travel[n] = travel[n - 1] + stride * min(stride / (0.3 * usual), 1) + 1e-7  # jitter in a pause is no travel
        moving += min(stride / (0.5 * usual), 1)
        for arm in range(first, first + arms):
            for column in range(FRAME + ARM_FEATURES * arm + VELOCITY, FRAME + ARM_FEATURES * (arm + 1)):
                rough += (steps[n, column] - steps[n - 1, column]) ** 2
                energy += steps[n, column] ** 2
    length, spread = travel[end] + 1e-4, 0.0
    shape[:] = 0
    for k in range(3 * arms):
        column, weight = ARM * (first + k // 3) + k % 3, DEPTH_WEIGHT if k % 3 == 1 else 1.0
        n, last, middle = min(begin + 1, end), weight * steps[begin, column], 0.0
        for point in range(POINTS):
            wanted = travel[end] * (point + 1) / POINTS
            while n < end and travel[n] < wanted:
                n += 1
            back = (travel[n] - wanted) / (travel[n] - travel[n - 1] + 1e-12)
            at = weight * (steps[n, column] + back * (steps[n - 1, column] - steps[n, column]))
            shape[point, k] = _known(at + last) / 2
            shape[point, _DIRECTION + k] = _known(at - last) * POINTS / length / math.sqrt(arms)
            last, middle = at, middle + shape[point, k] / POINTS
        for point in range(POINTS):
            shape[point, k] -= middle
            spread += shape[point, k] ** 2 / POINTS
    spread = math.sqrt(spread) + 1e-4
    for point in range(POINTS):
        for k in range(3 * arms):
            shape[point, k] /= spread
    size = spread / math.sqrt(arms)
    out[:] = 0
    out[SIZE], out[WINDING] = math.log(size + 0.003), math.log(length / size + 1)
    out[SECONDS], out[PAUSES] = math.log((moving + 1) / RATE), math.log(1 + (end - begin - moving) / RATE)
    out[ROUGHNESS] = math.log(rough / energy + 0.02)
    out[CLOSURE] = _stride(steps[begin], steps[end], channel) / length
    _describe_pose(steps[begin : end + 1], channel, length, size, out)

    pace = length / (moving + 1)
    for start, stop, place in (
        (0, begin, BEFORE_SPEED),
        (end, end + SOON, AFTER_SPEED),
        (end + SOON, end + AFTER, LATER_SPEED),
    ):
        edge = POINTS - 2 if start else 1
        for n in range(start + 1, stop + 1):
            share = 1 / ((stop - start) * pace)
            out[place] += share * _stride(steps[n], steps[n - 1], channel)
            for k in range(3 * arms):
                column = ARM * (first + k // 3) + k % 3
                moved = _known(steps[n, column] - steps[n - 1, column])
                along = moved * shape[edge, _DIRECTION + k] / math.sqrt(arms)
                out[place + 1] += share * moved / arms * (k % 3 == 2)
                out[place + 2] += share * along
                out[ENTRY_ALONG] += along / (2 * pace) * (begin - 2 < n <= begin)
    for place in range(BEFORE_SPEED, LATER_ALONG + 1):
        out[place] /= 1 + abs(out[place])


@compiled
def _describe_pose(steps: Array, channel: int, length: float, size: float, out: Array) -> None:
    first, arms = arms_of(channel)
    other, placed = ARM * (1 - first), 1.0 if steps[-1, ANCHORED] > 0 else 0.0
    low, high, lowest, nearest, farthest = np.inf, -np.inf, np.inf, np.inf, 0.0
    for step in steps:
        for arm in range(first, first + arms):
            out[HEIGHT] += placed * _known(step[ARM * arm + 2]) / (arms * len(steps))
            out[REACH] += placed * _known(step[ARM * arm + 1]) / (arms * len(steps))
            lowest = min(lowest, _known(step[ARM * arm + 2]))
        low, high = min(low, _known(step[TRUNK])), max(high, _known(step[TRUNK]))
        if channel == BOTH:
            out[GAP] += _distance(step, 0, step, ARM) / len(steps)
            nearest = min(nearest, _known(step[0] - step[ARM]))
        else:
            farthest = max(farthest, _distance(step, other, steps[0], other), _distance(step, other, steps[-1], other))
            out[OTHER_HEIGHT] += placed * max(_known(step[other + 2] + 0.45), 0) / len(steps)
    for arm in range(first, first + arms):
        out[RISE] += _known(steps[-1, ARM * arm + 2] - steps[0, ARM * arm + 2]) / (arms * length)
    out[LOWEST], out[LEAST_GAP] = placed * lowest, nearest if channel == BOTH else 0.0
    out[OTHER_MOVES] = math.log(1 + farthest / (size + 0.03))
    out[BOB] = math.log(1 + placed * max(high - low - 0.04, 0) / 0.05)


@compiled
def compare(seen: Array, taught: Array, path: Array, channel: int, cost: float, late: bool, out: Array) -> None:
    """Fills in a comparison of two movements with their context. `path` has a step of `seen` for each taught."""
    shapes = np.empty((3, POINTS, _SHAPE), np.float32)
    for n in range(2):  # one call, or it would be compiled once more for the template, which is read-only
        describe(taught if n else seen, channel, shapes[n], out[TAUGHT:PLACED] if n else out[SEEN:TAUGHT])
    out[:SEEN] = 0
    out[COST] = cost
    _compare_aligned(seen, taught[BEFORE : len(taught) - AFTER], path, channel, out)
    _compare_shapes(shapes[0], shapes[1], shapes[2], out)
    for difference, each in ((SIZES, SIZE), (TEMPO, SECONDS), (WINDINGS, WINDING)):
        out[difference] = abs(out[SEEN + each] - out[TAUGHT + each]) + 0.06
    first, arms = arms_of(channel)
    for arm in range(first, first + arms):
        velocity = FRAME + ARM_FEATURES * arm + VELOCITY
        for n in range(BEFORE):
            out[LEAD_IN] += _distance(seen[n], velocity, taught[n], velocity) / (arms * BEFORE)
        for n in range(1, AFTER + 1):
            place, steps = (LATER, AFTER - SOON) if n <= AFTER - SOON else (LEAD_OUT, SOON)
            out[place] += _distance(seen[-n], velocity, taught[-n], velocity) / (arms * steps)
    for difference in range(SEEN):
        out[difference] = math.log(max(out[difference], 0) + (0.03 if difference >= SIZES else 0.01))
    out[LATE] = late
    if not late:
        out[LATER] = out[SEEN + LATER_SPEED] = out[SEEN + LATER_RISE] = out[SEEN + LATER_ALONG] = 0


@compiled
def _compare_aligned(seen: Array, taught: Array, path: Array, channel: int, out: Array) -> None:
    first, arms = arms_of(channel)
    count, other = len(path), ARM * (1 - first)
    placed = 1.0 if seen[path[-1], ANCHORED] > 0 and taught[-1, ANCHORED] > 0 else 0.0
    means, distance = np.zeros((2, 6)), np.zeros(count)
    both = own = theirs = paces = own_pace = their_pace = 0.0
    out[PLACED], out[JOINTED] = placed, 0
    for n in range(count):
        a, b, a_speed, b_speed = seen[path[n]], taught[n], 0.0, 0.0
        for arm in range(first, first + arms):
            hand, velocity, forearm = ARM * arm, FRAME + ARM_FEATURES * arm + VELOCITY, 0.0
            for axis in range(3):
                means[0, 3 * (arm - first) + axis] += _known(a[hand + axis]) / count
                means[1, 3 * (arm - first) + axis] += _known(b[hand + axis]) / count
                distance[n] += (a[velocity + axis] - b[velocity + axis]) ** 2 / arms
                both += a[velocity + axis] * b[velocity + axis]
                a_speed, b_speed = a_speed + a[velocity + axis] ** 2, b_speed + b[velocity + axis] ** 2
                forearm += (a[hand + axis] - a[hand + ELBOW + axis] - b[hand + axis] + b[hand + ELBOW + axis]) ** 2
            out[ELBOWS] += placed * _distance(a, hand + ELBOW, b, hand + ELBOW) / (arms * count)
            out[FOREARM] += placed * _known(math.sqrt(forearm)) / (arms * count)
            out[JOINTED] += 0.0 if math.isnan(forearm) else placed / (arms * count)
        own, theirs, distance[n] = own + a_speed, theirs + b_speed, math.sqrt(distance[n])
        a_speed = _stride(a, seen[path[n] - 1], channel) * (n > 0)
        b_speed = _stride(b, taught[max(n - 1, 0)], channel)
        paces, own_pace, their_pace = paces + a_speed * b_speed, own_pace + a_speed**2, their_pace + b_speed**2
        out[WARPING] += abs((path[n] - path[0]) / (path[-1] - path[0] + 1e-6) - n / (count - 1)) / count
        if channel == BOTH:
            out[GAPS] += abs(_distance(a, 0, a, ARM) - _distance(b, 0, b, ARM)) / count
        else:
            out[OTHER_PLACE] += placed * _distance(a, other, b, other) / count
    out[HEADING] = 1 - both / math.sqrt(own * theirs + 1e-9)
    out[RHYTHM] = 1 - paces / math.sqrt(own_pace * their_pace + 1e-12)
    window, running, usual = max(count // 4, 2), 0.0, math.sqrt(theirs / (arms * count)) + 0.05
    for n in range(count):
        running += distance[n] - (distance[n - window] if n >= window else 0.0)
        out[VELOCITIES] += distance[n] / (count * usual)
        out[WORST_VELOCITY] = max(out[WORST_VELOCITY], running / (window * usual))
    out[START] = placed * _stride(seen[path[0]], taught[0], channel)
    out[END] = placed * _stride(seen[path[-1]], taught[-1], channel)
    for k in range(3 * arms):
        out[ASIDE + k % 3] += placed * abs(means[0, k] - means[1, k]) / arms

    sizes = np.full(2, 1e-8)
    for final in range(2):  # the sizes are needed before the differences
        for n in range(count):
            error = 0.0
            for k in range(3 * arms):
                column, weight = ARM * (first + k // 3) + k % 3, DEPTH_WEIGHT if k % 3 == 1 else 1.0
                x = weight * _known(seen[path[n], column] - means[0, k])
                y = weight * _known(taught[n, column] - means[1, k])
                if final:
                    error += (x / math.sqrt(sizes[0]) - y / math.sqrt(sizes[1])) ** 2
                else:
                    sizes[0], sizes[1] = sizes[0] + x * x / count, sizes[1] + y * y / count
            out[POSITION] += error / count
            out[WORST_POSITION] = max(out[WORST_POSITION], error)


@compiled
def _compare_shapes(seen: Array, taught: Array, turned: Array, out: Array) -> None:
    out[SHAPE] = warp(seen, taught, BAND, WARP_PENALTY, 2.0, np.inf) / (2 * POINTS)
    out[TURN] = _turn(seen, taught, turned)
    out[TURNED_SHAPE] = warp(turned, taught, BAND, WARP_PENALTY, 2.0, np.inf) / (2 * POINTS)
    corners = np.zeros(2)
    for k in range(_DIRECTION):
        out[ENDS] += (seen[-1, k] - seen[0, k] - taught[-1, k] + taught[0, k]) ** 2 / 4
        extent = 0.0
        for point in range(POINTS):
            extent += (seen[point, k] ** 2 - taught[point, k] ** 2) / POINTS
            out[UNWARPED_SHAPE] += (seen[point, _DIRECTION + k] - taught[point, _DIRECTION + k]) ** 2 / POINTS
        out[PROPORTIONS] += abs(extent)
    for point in range(2, POINTS - 4):  # a hand often hooks at either end
        a = b = 0.0
        for k in range(_DIRECTION, 2 * _DIRECTION):
            a, b = a + (seen[point + 2, k] - seen[point, k]) ** 2, b + (taught[point + 2, k] - taught[point, k]) ** 2
        corners[0], corners[1] = corners[0] + a * a / POINTS, corners[1] + b * b / POINTS
    out[CORNERS] = abs(corners[0] ** 0.25 - corners[1] ** 0.25) + 0.03


@compiled
def _turn(seen: Array, taught: Array, out: Array) -> float:
    """Turns a shape most of the way toward another, as nobody draws twice in quite one plane. Returns the angle."""
    x = y = z = along = 0.0
    for point in range(POINTS):
        for k in range(0, _DIRECTION, 3):
            a, b, c = seen[point, k], seen[point, k + 1], seen[point, k + 2]
            p, q, r = taught[point, k], taught[point, k + 1], taught[point, k + 2]
            x, y, z, along = x + b * r - c * q, y + c * p - a * r, z + a * q - b * p, along + a * p + b * q + c * r
    along = max(along, 0) + 0.3 * POINTS
    x, y, z = x / along, y / along, z / along
    tangent = math.sqrt(x * x + y * y + z * z)
    shrink = 1 / math.sqrt(1 + tangent**2)  # exact in the plane of the turn, where most of a shape lies
    out[:] = 0
    for point in range(POINTS):
        for k in range(0, 2 * _DIRECTION, 3):
            a, b, c = seen[point, k], seen[point, k + 1], seen[point, k + 2]
            out[point, k] = (a + y * c - z * b) * shrink
            out[point, k + 1] = (b + z * a - x * c) * shrink
            out[point, k + 2] = (c + x * b - y * a) * shrink
    return math.atan(tangent) + 0.03
