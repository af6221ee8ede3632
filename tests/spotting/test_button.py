"""The button of push-to-gesture travels with its frame, and forgives no hand shape."""

import pytest
from msgspec.structs import replace

from cave_gestures import Controls, Pipeline, Recording
from tests.hands import drawing
from tests.spotting.test_shapes import heard
from tests.synthetic import one_after_another, performance, recording

WAVE, TRIANGLE = performance("wave"), performance("triangle")
PRESSED = len(WAVE[0]) / 30 + 0.6
FRAMES = [
    replace(frame, button=PRESSED < frame.time < PRESSED + 2) for frame in recording(one_after_another(WAVE, TRIANGLE))
]


def marking(model):
    pipeline = Pipeline(model)
    pipeline.controls = Controls(push_to_gesture=True)
    return pipeline


def test_a_recording_keeps_its_button_and_is_obeyed_offline(starter, cli, tmp_path):
    Recording(FRAMES.copy).save(file := tmp_path / "marked.cgr")
    assert list(Recording.load(file)) == FRAMES
    assert heard(marking(starter), Recording.load(file)) == ["gesture-triangle right"]
    printed = cli("replay", file, "--push-to-gesture").stdout
    assert "gesture-triangle" in printed and "gesture-wave" not in printed


def test_recognition_that_lags_behind_gets_the_button_as_it_was(starter):
    pipeline, sightings = marking(starter), []
    for frame in FRAMES:
        pipeline.selecting = frame.button
        sightings.append(pipeline.track(replace(frame, button=None)))
    sent = [(e.name, each.time) for each in sightings for e in pipeline.recognise(each) if e.kind == "gesture"]
    assert sent == [("triangle", pytest.approx(PRESSED + 2, abs=0.04))]


@pytest.mark.parametrize("other_hand", ["hanging", "raised"])
@pytest.mark.parametrize(
    ("shown", "expected"), [("point", ["gesture-x right"]), ("fist", []), ("open", []), (None, [])]
)
def test_a_sign_needs_its_shape_however_leniently_its_path_is_judged(library, shown, expected, other_hand):
    for seed in (0, 1):
        library.add_take("x", drawing("swipe-left", "point", seed), "sign")
    frames = []
    for frame in drawing("swipe-left", shown or "point", 2):
        person = frame.people[0] if shown else replace(frame.people[0], crops={})
        if other_hand == "raised":
            x, y, z = person.joints["head"]
            person = replace(person, joints=person.joints | {"left_hand": (x - 0.5, y, z)})
        frames.append(replace(frame, people=(person,), button=0.2 < frame.time < 1.9))
    assert heard(marking(library.train()), frames) == expected
