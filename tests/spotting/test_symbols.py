"""The symbols library, on synthetic drawings by the simulator's arm, which did not make its takes."""

from itertools import pairwise

import numpy as np
import pytest

from cave_gestures import GestureLibrary, Pipeline
from cave_gestures.builtin import built_in
from cave_gestures.events import Controls
from cave_gestures.sources.simulator.gestures import SHOULDER, Arm, Style, line
from tests.synthetic import body, recording

# Corners in centimetres, rightward and upward, and how far a stroke bulges to the right.
DRAWINGS = {
    "horizontal-line": ([(-20, 1), (18, -1)], 0),
    "vertical-line": ([(1, 20), (-1, -18)], 1),
    "slash": ([(14, 18), (-16, -16)], 1),
    "backslash": ([(-15, 17), (14, -18)], 1),
    "open-bracket": ([(5, 20), (6, -19)], -12),
    "close-bracket": ([(-5, 19), (-4, -20)], 12),
    "open-square-bracket": ([(9, 19), (-8, 18), (-9, -18), (10, -19)], 0),
    "close-square-bracket": ([(-9, 18), (8, 19), (9, -19), (-8, -18)], 0),
    "less-than": ([(14, 16), (-15, 1), (16, -17)], 0),
    "greater-than": ([(-15, 17), (14, -1), (-14, -15)], 0),
    "caret": ([(-15, -16), (1, 17), (14, -15)], 0),
    "vee": ([(-14, 16), (-1, -17), (16, 17)], 0),
}


@pytest.fixture(scope="module")
def symbols():
    return GestureLibrary(built_in("libraries")["symbols"]).train()


def heard(model, name, side, size, tempo, press=True):
    """The arm rises, draws with the button held, and drops."""
    (corners, bulge), arm = DRAWINGS[name], Arm(side)
    points = [np.array([0.15 * side + size * x / 100, 0.42 - 0.001 * z, 0.1 + size * z / 100]) for x, z in corners]
    strokes = [line(a, b, 0.55, (size * bulge / 100, 0.015, 0)) for a, b in pairwise(points)]
    arm.perform([line(points[0], points[0], 0.4), *strokes, line(points[-1], points[-1], 0.4)], Style(tempo=tempo))
    hand = np.array([arm.at(time) for time in np.arange(0, arm.seconds, 1 / 30)]) + np.array([SHOULDER * side, 0, 0])
    hand += np.random.default_rng(0).normal(0, 0.002, hand.shape)
    pipeline, sent = Pipeline(model), []
    pipeline.controls = Controls(push_to_gesture=True)
    for frame in recording(body(right=hand) if side > 0 else body(left=hand)):
        pipeline.selecting = press and 0.7 / tempo < frame.time < arm.seconds - 0.8 / tempo
        sent += [(event.name, event.hand) for event in pipeline.push(frame) if event.kind == "gesture"]
    return sent


def test_there_are_twelve(symbols):
    assert sorted(symbols.names) == sorted(DRAWINGS)


@pytest.mark.parametrize("name", DRAWINGS)
def test_each_is_sent_once_from_either_hand_and_only_with_the_button(symbols, name):
    assert heard(symbols, name, 1, size=1.2, tempo=0.7) == [(name, "right")]
    assert heard(symbols, name, -1, size=0.8, tempo=1.1) == [(name, "left")]
    assert heard(symbols, name, 1, size=1.0, tempo=1.0, press=False) == []
