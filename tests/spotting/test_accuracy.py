"""Accuracy on long, varied, noisy synthetic streams by the simulator's arms, on which no weight was fitted."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from cave_gestures import GestureLibrary
from cave_gestures.sources.simulator.gestures import NAMES, SHOULDER, Arm, Style, line, perform
from tests.synthetic import body, events, one_after_another, recording


def tracked(left, right, rng):
    times = np.arange(-0.3, max(left.seconds, right.seconds) + 0.5, 1 / 30)
    hands = [np.array([arm.at(time) for time in times]) + SHOULDER * arm.side * np.eye(3)[0] for arm in (right, left)]
    return body(*(hand + gaussian_filter1d(rng.normal(0, 0.008, hand.shape), 1, axis=0) for hand in hands))


def style(rng, amount):
    size, tempo, stretch = np.exp(amount * rng.normal(0, (0.18, 0.2, 0.1)))
    shift, slope = tuple(amount * rng.normal(0, 0.04, 3)), amount * rng.normal(0, 0.08)
    return Style(size, tempo, shift, stretch, slope, repeats=int(rng.integers(2, 5)), flow=rng.uniform(0.05, 0.25))


def invented(rng):
    """The corners of a drawing, at least 25 cm apart."""
    while True:
        corners = rng.uniform((-0.15, 0.3, -0.2), (0.45, 0.45, 0.35), (rng.integers(4, 7), 3))
        if np.linalg.norm(np.diff(corners, axis=0), axis=1).min() > 0.25:
            return corners


def drawn(corners, rng, amount):
    how, arm = style(rng, amount), Arm(1)
    points = corners.mean(axis=0) + how.size * (corners - corners.mean(axis=0)) + how.shift
    points += rng.normal(0, 0.025 * amount, points.shape)
    arm.perform([line(a, b, 0.45) for a, b in pairwise(points)], how)
    return tracked(Arm(-1), arm, rng)


def tally(model, performances):
    """Each performance is a name, or None if it was never taught, and a movement. They are joined into one stream."""
    ends = np.cumsum([len(times) for _, (times, _) in performances]) / 30
    sent = events(model, one_after_another(*(each for _, each in performances)))
    heard = [(int(np.searchsorted(ends, event.start)), event.name) for event in sent if event.kind == "gesture"]
    meant = {(number, name) for number, (name, _) in enumerate(performances) if name}
    return Counter(hits=len(meant & set(heard)), errors=len(meant) + len(heard) - 2 * len(meant & set(heard)))


def f1(count):
    return 200 * count["hits"] / (2 * count["hits"] + count["errors"])


@pytest.mark.parametrize(("takes", "amount", "least"), [(2, 0.5, 94), (3, 1.2, 80)])
def test_taught_drawings_are_found_among_as_many_untaught(tmp_path, takes, amount, least):
    rng, count = np.random.default_rng(takes), Counter()
    for number in range(3):
        library, shapes = GestureLibrary(tmp_path / str(number)), [invented(rng) for _ in range(12)]
        for name in [*range(6)] * takes:
            library.add_take(f"g{name}", recording(drawn(shapes[name], rng, amount)))
        order = rng.permutation(36) % 12
        count += tally(library.train(), [(f"g{n}" if n < 6 else None, drawn(shapes[n], rng, amount)) for n in order])
    assert f1(count) >= least, count


def test_the_starter_gestures_are_found_among_reaches(starter):
    rng, performances = np.random.default_rng(0), []
    for name in rng.permutation([*NAMES, "reach", "reach", "reach"] * 8).tolist():
        if name == "reach":
            place, arm = rng.uniform((-0.1, 0.25, -0.2), (0.5, 0.5, 0.4)), Arm(1)
            arm.perform([line(place, place, rng.uniform(0.3, 1.5))], style(rng, 1))
            performances.append((None, tracked(Arm(-1), arm, rng)))
        else:
            performances.append((name, tracked(*perform(name, rng.choice(["left", "right"]), style(rng, 1)), rng)))
    assert f1(count := tally(starter, performances)) >= 94, count
