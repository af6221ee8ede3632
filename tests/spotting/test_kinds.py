"""Kinds of gesture that people really make, on synthetic bodies: repeated, held, two-handed, small and large."""

import numpy as np
import pytest

from cave_gestures import Pipeline
from tests.synthetic import REST, body, gestures, one_after_another, recording, strokes

MIRROR = np.array([-1, 1, 1])


def raised(path):
    """The hand comes up from rest, follows a path, and goes down."""
    return np.concatenate([strokes(REST, path[0])[:30], path, strokes(path[-1], REST)[15:]])


def both(path):
    return body(path, path * MIRROR)


def swinging(pivot, radius, angle, hertz, cycles):
    turn = angle * np.cos(2 * np.pi * hertz * np.arange(round(30 * cycles / hertz)) / 30)
    return raised(pivot + radius * np.column_stack([np.sin(turn), 0 * turn, np.cos(turn)]))


def circling(radius, turns=1, start=0.0):
    turn = start - np.linspace(0, 2 * np.pi * turns, 42 * turns)
    return raised((0.15, 0.42, 0) + radius * np.column_stack([np.sin(turn), 0 * turn, np.cos(turn)]))


def triangle(radius):
    turn = np.radians([0, -120, -240, 0])
    return strokes(REST, *((0.15, 0.42, 0) + radius * np.column_stack([np.sin(turn), 0 * turn, np.cos(turn)])), REST)


def teach(library, **takes):
    for name, movements in takes.items():
        for movement in movements:
            library.add_take(name, recording(movement))
    return library.train()


@pytest.mark.parametrize("hand", ["right", "left"])
@pytest.mark.parametrize(
    "way",
    [
        {"pivot": (0.26, 0.25, 0.1), "radius": 0.1, "angle": 0.35, "hertz": 2.6, "cycles": 6},
        {"pivot": (0.25, 0.25, -0.1), "radius": 0.3, "angle": 0.45, "hertz": 1.9, "cycles": 3},
        {"pivot": (0.2, 0.15, 0), "radius": 0.55, "angle": 0.7, "hertz": 0.9, "cycles": 2},
    ],
    ids=["wrist", "forearm", "overhead"],
)
def test_small_large_and_overhead_waves_are_the_starter_wave(starter, way, hand):
    path = swinging(**way)
    assert gestures(starter, body(path) if hand == "right" else body(left=path * MIRROR)) == [("wave", hand)]


@pytest.mark.parametrize(
    ("width", "height", "arch"), [(0.6, -0.22, 0), (0.33, 0.05, 0), (0.7, 0, 0.12), (1.0, 0.05, 0.05)]
)
def test_low_short_curved_and_wide_swipes_are_the_starter_swipe(starter, width, height, arch):
    share = (1 - np.cos(np.linspace(0, np.pi, 17))) / 2
    bow = 4 * share * (1 - share)
    path = np.column_stack([0.12 + width * (0.5 - share), 0.42 - 0.25 * width * (1 - bow), height + arch * bow])
    assert gestures(starter, body(raised(path))) == [("swipe-left", "right")]


@pytest.mark.parametrize("cycles", [2, 3, 8, 40])
def test_a_taught_repetition_is_one_event_however_long_and_another_after_a_rest(library, cycles):
    def beating(cycles, angle=0.5):
        return both(swinging((0.25, 0.2, 0.05), 0.3, angle, 1.5, cycles))

    model = teach(library, beat=[beating(4), beating(3, 0.56)])
    assert gestures(model, one_after_another(beating(cycles), beating(cycles))) == [("beat", "both")] * 2


@pytest.mark.parametrize("turns", [1, 5])
def test_circling_is_one_circle(starter, turns):
    assert gestures(starter, body(circling(0.22, turns))) == [("circle-ccw", "right")]


@pytest.mark.parametrize("start", [1.5, 3.1, 4.7])
def test_a_circle_may_begin_anywhere(library, start):
    model = teach(library, circle=[body(circling(0.22)), body(circling(0.25))])
    assert gestures(model, body(circling(0.23, start=start))) == [("circle", "right")]


def test_a_circle_is_not_a_triangle_nor_a_triangle_a_circle(library):
    circle, corners = body(circling(0.23)), body(triangle(0.28))
    model = teach(library, triangle=[body(triangle(0.3)), body(triangle(0.27))])
    assert (gestures(model, corners), gestures(model, circle)) == ([("triangle", "right")], [])
    library.delete("triangle")
    model = teach(library, circle=[body(circling(0.22)), body(circling(0.25))])
    assert (gestures(model, circle), gestures(model, corners)) == ([("circle", "right")], [])


def test_a_gesture_that_ends_in_a_pose_fires_on_arriving_and_its_neighbours_do_not(library):
    def arriving(place, holds=3):
        return both(strokes(REST, *[place] * holds, REST, seconds=0.6))

    model = teach(library, cheer=[arriving((0.45, 0.1, 0.48)), arriving((0.48, 0.12, 0.45))])
    pipeline, frames = Pipeline(model), recording(arriving((0.46, 0.1, 0.46), holds=8))
    (sent,) = [frame.time for frame in frames for event in pipeline.push(frame) if event.kind == "gesture"]
    assert 1.1 < sent < 1.7  # the hands arrive at 1.2 s, and stay until 5.4 s
    for elsewhere in ((0.08, 0.15, 0.3), (0.2, 0.55, 0), (0.75, 0.05, 0)):
        assert gestures(model, arriving(elsewhere)) == []


def test_a_two_handed_gesture_is_not_also_sent_as_one_for_each_hand(library):
    def waving(angle):
        return swinging((0.3, 0.2, 0), 0.45, angle, 1.1, 3)

    model = teach(library, one=[body(waving(0.5)), body(waving(0.56))], two=[both(waving(0.5)), both(waving(0.56))])
    assert gestures(model, both(waving(0.53))) == [("two", "both")]
    assert gestures(model, body(waving(0.53))) == [("one", "right")]


@pytest.mark.parametrize("name", ["PathClassifier", "TrajectorySVM"])
def test_a_chosen_classifier_sees_both_hands(library, name):
    def made(way, size):
        right = strokes(REST, (0.45, 0.35, 0.1), (0.45 - 0.35 * size, 0.35, 0.1), REST)
        left = strokes(REST, (0.25, 0.3, 0.1), (0.25 + 0.3 * size * way, 0.3 + 0.3 * size * (1 - way), 0.1), REST)
        return body(right, left * MIRROR)

    library.choose_recogniser("path", name)
    model = teach(library, **{each: [made(way, size) for size in (0.9, 1, 1.1)] for way, each in enumerate("ab")})
    assert [gestures(model, made(way, 1.05)) for way in (0, 1)] == [[("a", "both")], [("b", "both")]]
    first, second = (example.sample for example in library.examples()[::3])
    assert first[0, 0] > 0.3 and first[-1, 0] == pytest.approx(-0.25, abs=0.06) and second[-1, 0] < -0.4


def test_a_short_loss_of_the_hand_does_not_matter(starter):
    times, joints = body(circling(0.25))
    joints["right_hand"][48:56] = np.nan
    assert gestures(starter, (times, joints)) == [("circle-ccw", "right")]
