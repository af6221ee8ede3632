import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures.errors import RecordingError
from cave_gestures.recording.capture import Capture
from tests.synthetic import CHEST, REST, body, recording, strokes

LEFT, RIGHT, POINTING = (-0.2, 0.4, 0.1), (0.4, 0.4, 0.1), (0.2, 0.55, 0.2)


def still(place, seconds):
    return np.tile(place, (round(30 * seconds), 1))


def captured(*parts, countdown=1.0, noise=0.0):
    """The path of the right hand in the take."""
    path = np.concatenate(parts)
    capture = Capture(countdown)
    for frame in recording(body(path + np.random.default_rng(0).normal(0, noise, path.shape))):
        capture.push(frame.time, frame.people[0])
        if capture.phase == "done":
            return np.array([each.people[0].joints["right_hand"] for each in capture.frames]) - CHEST
    raise AssertionError(f"it stayed {capture.phase}")


def visits(path, *places):
    return [bool(np.linalg.norm(path - place, axis=1).min() < 0.04) for place in places]


@given(st.floats(0, 5), st.floats(0, 0.006))
def test_it_holds_the_whole_movement_and_little_else(wait, noise):
    path = captured(still(REST, 1 + wait), strokes(REST, RIGHT, LEFT, REST), still(REST, 9), noise=noise)
    assert visits(path, RIGHT, LEFT) + visits(path[[0]], REST) == [True] * 3 and len(path) < 30 * 3


def test_a_gesture_may_begin_and_end_in_the_air():
    path = captured(still(RIGHT, 1.5), strokes(RIGHT, LEFT), still(LEFT, 9))
    assert path[0] == pytest.approx(RIGHT) and path[-1] == pytest.approx(LEFT)


def test_it_waits_for_somebody_who_raises_the_arm_and_thinks():
    path = captured(still(REST, 1), strokes(REST, RIGHT), strokes(RIGHT, LEFT, REST), still(REST, 9))
    assert visits(path, LEFT) == [True]


def test_lowering_the_arm_that_pressed_the_button_is_no_take():
    parts = strokes(POINTING, REST), strokes(REST, RIGHT, LEFT, REST), still(REST, 9)
    assert visits(captured(*parts, countdown=0.8), POINTING, RIGHT, LEFT) == [False, True, True]


def test_a_false_start_is_kept_whole():
    assert visits(captured(strokes(RIGHT, LEFT, POINTING), still(POINTING, 9), countdown=1.2), RIGHT) == [True]


@pytest.mark.parametrize(
    ("path", "why"), [(still(REST, 12), "no hand moved"), (strokes(*[LEFT, RIGHT] * 20), "did not come to rest")]
)
def test_it_gives_up_with_a_reason(path, why):
    with pytest.raises(RecordingError, match=why):
        captured(path)


def test_a_take_is_dropped_when_its_performer_is_lost():
    capture = Capture(0)
    with pytest.raises(RecordingError, match="lost from view"):
        for frame in recording(body(strokes(*[LEFT, RIGHT] * 5))):
            capture.push(frame.time, frame.people[0] if frame.time < 1.5 else None)
