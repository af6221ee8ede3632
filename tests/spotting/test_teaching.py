"""Gestures taught from synthetic takes."""

import numpy as np
import pytest

from cave_gestures import Controls, Pipeline
from tests.synthetic import REST, body, events, gestures, recording, strokes

A, B, C, D = (-0.05, 0.4, 0.25), (0.45, 0.4, 0.25), (-0.05, 0.4, -0.15), (0.45, 0.4, -0.15)
ZED = (A, B, C, D)


def wobbled(points, seed):
    return [tuple(point + np.random.default_rng([seed, n]).normal(0, 0.015, 3)) for n, point in enumerate(points)]


def from_rest(points, seed=9, **options):
    return body(strokes(REST, *wobbled(points, seed), REST, **options))


def teach(library, takes=2, **shapes):
    for name, points in shapes.items():
        for seed in range(takes):
            library.add_take(name, recording(from_rest(points, seed)))
    return library.train()


@pytest.mark.parametrize("takes", [1, 2, 8])
def test_a_gesture_fires_from_rest_and_with_the_arm_up_and_nothing_else_does(library, takes):
    model = teach(library, takes, zed=ZED)
    assert gestures(model, from_rest(ZED)) == [("zed", "right")]
    assert gestures(model, body(strokes(*wobbled(ZED, 9)))) == [("zed", "right")]
    for other in (ZED[::-1], (B, A, D, C), (A, B, D, C), (A, D), (A,)):
        assert gestures(model, from_rest(other)) == []


def test_it_is_sent_before_the_arm_is_lowered(library):
    pipeline = Pipeline(teach(library, zed=ZED))
    frames = recording(body(strokes(REST, *ZED, D, D, REST)))
    (sent,) = [frame.time for frame in frames for event in pipeline.push(frame) if event.kind == "gesture"]
    assert 2.3 < sent < 2.8  # the last stroke ends at 2.5 s, and the arm stays up until 3.5 s


def test_the_other_hand_makes_it_in_the_same_direction(library):
    shifted = strokes(*(np.subtract(point, (0.4, 0, 0)) for point in ZED))
    assert gestures(teach(library, zed=ZED), body(left=shifted)) == [("zed", "left")]


def test_a_lone_hand_teaches_and_performs(library):
    def lone(points, seed):
        path = strokes(*wobbled(points, seed)) + seed
        return np.arange(len(path)) / 30, {"left_hand": path}

    for seed in range(2):
        assert library.add_take("zed", recording(lone(ZED, seed))) == "left"
    assert gestures(library.train(), lone(ZED, 5)) == [("zed", "left")]
    assert gestures(library.train(), lone(ZED[::-1], 5)) == []


def test_what_only_one_take_has_is_trimmed(library):
    def lone(*points):
        path = strokes(*points)
        return np.arange(len(path)) / 30, {"right_hand": path}

    for lead_in, lead_out in (
        ((0.2, 0.4, 0), (0.5, 0.4, 0.1)),
        ((0, 0.2, 0.4), (0.3, 0.6, -0.3)),
        ((-0.3, 0.4, 0.3), (0.6, 0.3, -0.3)),
    ):
        library.add_take("zed", recording(lone(lead_in, *ZED, lead_out)))
    assert gestures(library.train(), lone(*ZED)) == [("zed", "right")]


def test_a_gesture_that_begins_another_is_sent_only_when_meant(library):
    model = teach(library, line=(A, B), zed=ZED)
    assert gestures(model, from_rest(ZED)) == [("zed", "right")]
    assert gestures(model, from_rest((A, B))) == [("line", "right")]


def test_one_very_long_take_does_not_ruin_the_gesture(library):
    teach(library, zed=ZED)
    wandering = np.random.default_rng(0).uniform((-0.1, 0.2, -0.3), (0.5, 0.5, 0.4), (40, 3))
    library.add_take("zed", recording(body(strokes(REST, *wandering, REST))))
    assert gestures(library.train(), from_rest(ZED)) == [("zed", "right")]
    assert gestures(library.train(), from_rest((B, A, D, C))) == []


def test_the_same_take_twice_changes_nothing(library):
    def score():
        library.add_take("zed", recording(from_rest(ZED, 0)))
        return [event.score for event in events(library.train(), from_rest(ZED)) if event.kind == "gesture"]

    assert score() == pytest.approx(score(), abs=0.01)


def barely_a_zed(model):
    """The zed with the shallowest third corner that is still sent."""
    shallow = [(A, B, tuple(np.add(C, np.multiply((0.3, 0, 0.19), share))), D) for share in np.linspace(1, 0.3, 15)]
    return next(points for points in shallow if gestures(model, from_rest(points)) == [("zed", "right")])


def test_background_silences_a_lookalike_and_leaves_the_gesture(library):
    lookalike = barely_a_zed(teach(library, zed=ZED))
    for seed in range(3):
        library.add_background(recording(from_rest(lookalike, seed)))
    assert gestures(library.train(), from_rest(lookalike)) == []
    assert gestures(library.train(), from_rest(ZED)) == [("zed", "right")]


@pytest.mark.parametrize(
    ("movement", "reason"),
    [
        (body(strokes(*(np.add(np.multiply(point, 0.38), (0.12, 0.25, 0.03)) for point in (A, B)))), "too small"),
        (body(strokes(A, B, seconds=2.2)), "too slow"),
    ],
)
def test_a_near_miss_has_its_reason(library, movement, reason):
    pipeline = Pipeline(teach(library, line=(A, B)))
    assert gestures(pipeline, movement) == []
    assert (pipeline.near_miss.name, pipeline.near_miss.reason) == ("line", reason)


def test_two_names_for_one_movement_send_neither(library):
    pipeline = Pipeline(teach(library, zed=ZED, zee=np.add(ZED, 0.001)))
    assert "'zed' and 'zee' cannot be told apart" in library.warnings[0]
    assert gestures(pipeline, from_rest(ZED)) == []
    assert pipeline.near_miss.reason == "too like another"
    assert {pipeline.near_miss.name, pipeline.near_miss.rival} == {"zed", "zee"}


@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize(("named", "sent"), [("zed", ["zed"]), ("wide", ["wide"]), ("back", [])])
def test_the_recogniser_names_a_movement_among_the_gestures_that_fit_it(library, monkeypatch, named, sent, marked):
    model = teach(library, zed=ZED, wide=np.multiply(ZED, (1.25, 1, 1)), back=ZED[::-1])
    monkeypatch.setattr(model.classifiers, "name", lambda *_: model.names.index(named))
    pipeline = Pipeline(model)
    pipeline.controls, frames, heard = Controls(push_to_gesture=marked), list(recording(from_rest(ZED))), []
    for frame in frames:
        pipeline.selecting = frame is not frames[-1]
        heard += [event.name for event in pipeline.push(frame) if event.kind == "gesture"]
    assert heard == sent
