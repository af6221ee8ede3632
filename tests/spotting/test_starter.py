"""The shipped gestures, on synthetic performances unlike those that taught them."""

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures import Controls, Frame, GestureLibrary, Person, Pipeline
from cave_gestures.sources.simulator.body import Build
from cave_gestures.sources.simulator.gestures import NAMES, Style
from tests.synthetic import REST, body, events, gestures, one_after_another, performance, recording, strokes

LEFT, RIGHT = (-0.22, 0.38, 0.1), (0.42, 0.38, 0.1)


def test_it_holds_exactly_the_eight_gestures():
    assert set(GestureLibrary.starter().names) == {
        *("swipe-left", "swipe-right", "wave", "circle-cw", "circle-ccw", "triangle", "push", "clap")
    }


@pytest.mark.parametrize("hand", ["right", "left"])
@pytest.mark.parametrize("name", NAMES)
def test_one_performance_is_one_event_with_either_hand(starter, name, hand):
    assert gestures(starter, performance(name, hand)) == [(name, "both" if name == "clap" else hand)]


def test_a_push_with_both_hands_is_one_event(starter):
    assert gestures(starter, performance("push", "both")) == [("push", "both")]


@given(
    name=st.sampled_from(NAMES),
    place=st.tuples(st.floats(-3, 3), st.floats(-3, 3)),
    heading=st.floats(-180, 180),
    height=st.floats(1.1, 2),
    tempo=st.floats(0.6, 1.8),
    rate=st.sampled_from([15, 30, 60, 120]),
)
def test_place_facing_height_speed_and_rate_do_not_matter(starter, name, place, heading, height, tempo, rate):
    made = performance(
        name, style=Style(tempo=tempo), rate=rate, build=Build(height=height), place=place, heading=heading
    )
    assert [found for found, _ in gestures(starter, made)] == [name]


def test_two_hands_at_once_are_two_events(starter):
    (times, right), (_, left) = performance("circle-cw", "right"), performance("circle-ccw", "left")
    both = right | {name: left[name] for name in ("left_hand", "left_elbow")}
    assert sorted(gestures(starter, (times, both))) == [("circle-ccw", "left"), ("circle-cw", "right")]


def test_a_long_wave_is_one_wave(starter):
    assert gestures(starter, performance("wave", style=Style(repeats=14))) == [("wave", "right")]


def test_swipes_in_succession_fire_and_the_way_back_does_not(starter):
    path = strokes(RIGHT, LEFT, RIGHT, LEFT, RIGHT, LEFT, seconds=0.55)
    assert [name for name, _ in gestures(starter, body(path))] in (["wave"], ["swipe-left"] * 3)
    low = (0.1, 0.25, -0.15)
    path = np.concatenate(
        [np.concatenate([strokes(RIGHT, LEFT)[12:36], strokes(LEFT, low, RIGHT, seconds=0.35)[10:30]])] * 3
    )
    assert [name for name, _ in gestures(starter, body(path))] == ["swipe-left"] * 3


@pytest.mark.parametrize("path", [((0.15, 0.38, 0.1), RIGHT, LEFT), (RIGHT, LEFT, RIGHT)])
def test_a_swipe_may_have_a_wind_up_or_a_recoil(starter, path):
    assert gestures(starter, body(strokes(*path))) == [("swipe-left", "right")]


def test_the_event_describes_the_movement_in_the_room(starter):
    (event,) = [e for e in events(starter, performance("swipe-left", place=(1, 2), heading=90)) if e.kind == "gesture"]
    assert event.direction[1] < -0.9  # facing -X, the left is -Y
    assert event.position == pytest.approx((0.68, 1.75, 1.48), abs=0.15)
    assert event.position == event.path[-1]
    assert 0.5 < event.size < 1.2 and 0.5 < event.speed < 2.5
    assert 0.3 < event.start < event.end < 1.7 and 0.5 < event.score <= 1
    with pytest.raises(AttributeError):
        event.name = "other"


@pytest.mark.parametrize("target", [REST, (0.2, 0.5, 0.05), (0.1, 0.1, 0.3), (0.7, 0, 0), (0.2, 0.1, 0.6)])
def test_resting_and_reaching_are_silent(starter, target):
    times, joints = body(strokes(REST, target, target, REST, REST, seconds=0.7))
    rng = np.random.default_rng(0)
    assert (
        gestures(starter, (times, {name: path + rng.normal(0, 0.004, path.shape) for name, path in joints.items()}))
        == []
    )


def test_progress_rises_and_ends_in_the_gesture(starter):
    own = [event for event in events(starter, performance("triangle")) if event.name == "triangle"]
    assert [event.kind for event in own] == ["progress"] * (len(own) - 1) + ["gesture"]
    progress = [event.progress for event in own]
    assert len(own) > 8 and progress == sorted(progress) and progress[0] < 0.6


def test_an_abandoned_gesture_is_cancelled(starter):
    times, joints = performance("circle-cw")
    frozen = {name: path[np.minimum(np.arange(len(times)), 43)] for name, path in joints.items()}
    kinds = [event.kind for event in events(starter, (times, frozen)) if event.name == "circle-cw"]
    assert kinds[0] == "progress" and kinds[-1] == "cancel" and "gesture" not in kinds


@given(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3), st.integers(20, 200))
def test_every_progress_is_closed(starter, names, stop):
    times, joints = one_after_another(*map(performance, names))
    joints = {name: np.where(np.arange(len(times))[:, None] < stop, path, np.nan) for name, path in joints.items()}
    pipeline = Pipeline(starter)
    heard = events(pipeline, (times, joints)) + pipeline.push(Frame(times[-1] + 5, people=()))
    last = {event.name: event.kind for event in heard}
    assert "progress" not in last.values()


def test_a_lost_hand_is_named_as_the_reason(starter):
    times, joints = performance("circle-cw")
    joints["right_hand"][44:] = np.nan
    pipeline = Pipeline(starter)
    assert gestures(pipeline, (times, joints)) == []
    assert (pipeline.near_miss.name, pipeline.near_miss.reason) == ("circle-cw", "hand lost")


def test_scenes_choose_gestures_mute_and_cool_down(starter):
    def heard(**controls):
        pipeline = Pipeline(starter)
        pipeline.controls = Controls(**controls)
        return [name for name, _ in gestures(pipeline, one_after_another(*map(performance, ("wave", "push", "clap"))))]

    assert heard() == ["wave", "push", "clap"]
    assert heard(active=frozenset({"push"})) == ["push"]
    assert heard(muted=True) == []
    assert heard(cooldown=3.5) == ["wave", "clap"]


def test_push_to_gesture_hears_only_what_the_button_marks(starter):
    pipeline, sent = Pipeline(starter), []
    pipeline.controls = Controls(push_to_gesture=True)
    first = performance("wave")
    pressed = len(first[0]) / 30 + 0.6
    for frame in recording(one_after_another(first, performance("triangle"), performance("push"))):
        pipeline.selecting = pressed < frame.time < pressed + 2
        sent += [(event.name, frame.time) for event in pipeline.push(frame) if event.kind == "gesture"]
    assert sent == [("triangle", pytest.approx(pressed + 2, abs=0.04))]


def test_a_broken_stream_is_survived(starter):
    pipeline, frames = Pipeline(starter), list(recording(performance("triangle")))
    nonsense = (Person(1, {"right_hand": (np.nan, 0, 0), "left_hand": (1e200, 0, 0), "head": (np.inf, 0, 0)}),)
    broken = [*frames[:40], frames[39], Frame(np.nan, people=frames[0].people), Frame(1.4, people=nonsense), Frame(1.5)]
    broken += [msgspec.structs.replace(frame, time=frame.time - 50) for frame in frames]
    assert [e.name for frame in broken for e in pipeline.push(frame) if e.kind == "gesture"] == ["triangle"]


def test_it_still_works_once_the_trail_has_wrapped_around(starter):
    assert gestures(starter, one_after_another(*[performance("triangle")] * 50)) == [("triangle", "right")] * 50
