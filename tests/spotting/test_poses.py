"""Held poses of the arms."""

import numpy as np
import pytest

from cave_gestures import Pipeline
from cave_gestures.errors import LibraryError
from cave_gestures.events import Controls
from cave_gestures.frames import JOINTS
from cave_gestures.sources.simulator.body import Build, Stance, figure
from tests.synthetic import events, performance, recording, strokes

DOWN = Stance.left_hand, Stance.right_hand
T, Y = ((-0.6, 0.05, 0), (0.6, 0.05, 0)), ((-0.35, 0.05, 0.48), (0.35, 0.05, 0.48))
RIGHT_UP, LEFT_UP = (DOWN[0], (0.05, 0.1, 0.58)), ((-0.05, 0.1, 0.58), DOWN[1])


def posing(*poses, build=None, **stance):
    """From rest, through each pose in half a second, to rest. Repeat one to hold it."""
    left, right = (strokes(*hand) for hand in zip(DOWN, *poses, DOWN, strict=True))
    bodies = [
        figure(build or Build(), Stance(left_hand=a, right_hand=b, **stance)).joints
        for a, b in zip(left, right, strict=True)
    ]
    return np.arange(len(bodies)) / 30, {name: np.array([body[name] for body in bodies]) for name in JOINTS}


@pytest.fixture
def taught(library):
    for name, pose in (("t", T), ("y", Y), ("hand-up", RIGHT_UP)):
        library.add_take(name, recording(posing(*[pose] * 4)), "pose")
    return library


def held(model, movement):
    return [(each.engine_names[0], each.hand) for each in events(model, movement) if each.kind in ("hold", "release")]


def test_a_pose_is_held_and_released_by_anybody_anywhere_and_not_in_passing(taught):
    model = taught.train()
    child = posing(*[Y] * 4, build=Build(height=1.2), place=(1, 2), heading=70)
    assert held(model, child) == [("hold-y", "both"), ("release-y", "both")], "the arms pass through a T, twice"
    assert [name for name, _ in held(model, posing(T, T, T, Y, Y, Y))] == ["hold-t", "release-t", "hold-y", "release-y"]
    assert held(model, posing(T, Y)) == held(model, performance("wave")) == []


def test_head_and_hands_are_enough_and_a_lost_person_lets_go(taught):
    times, joints = posing(*[T] * 6)
    few = {name: joints[name].copy() for name in ("head", "left_hand", "right_hand")}
    for path in few.values():
        path[60:] = np.nan
    assert held(taught.train(), (times, few)) == [("hold-t", "both"), ("release-t", "both")]


def test_either_arm_may_make_it_unless_it_is_tied_or_the_other_has_a_pose_of_its_own(taught):
    left = posing(*[LEFT_UP] * 3)
    assert held(taught.train(), left)[0] == ("hold-hand-up", "left")
    taught.tune("hand-up", hand="right")
    assert held(taught.train(), left) == [] and held(taught.train(), posing(*[RIGHT_UP] * 3))
    taught.tune("hand-up", hand="either")
    taught.add_take("left-up", recording(left), "pose")
    assert [held(taught.train(), posing(*[pose] * 3))[0][0] for pose in (LEFT_UP, RIGHT_UP)] == [
        "hold-left-up",
        "hold-hand-up",
    ]
    with pytest.raises(LibraryError, match="both hands"):
        taught.tune("y", hand="left")


def test_sensitivity_a_counter_example_and_muting(taught):
    drooping = posing(*[((-0.56, 0.05, -0.11), (0.56, 0.05, -0.11))] * 3)
    assert held(taught.train(), drooping) and not held(taught.train().with_sensitivity(-1), drooping)
    taught.add_mistake("t", recording(drooping))
    assert not held(taught.train(), drooping) and held(taught.train(), posing(*[T] * 3))
    (pipeline := Pipeline(taught.train())).controls = Controls(active=frozenset({"y"}))
    assert not held(pipeline, posing(*[T] * 3))


def test_a_take_with_no_pose_is_refused_and_the_coach_knows_poses(taught):
    with pytest.raises(LibraryError, match="no pose is held"):
        taught.add_take("rest", recording(posing(*[DOWN] * 3)), "pose")
    taught.add_take("t", recording(posing(*[T] * 3, build=Build(height=1.5))))
    assert taught.review("t").enough and taught.playback("t").hand == "both"
    with pytest.raises(LibraryError, match="does not recognise a pose"):
        taught.choose_recogniser("pose", "sklearn.svm:SVC")


def test_a_pose_that_is_taught_again_under_another_name_is_reported_among_many(taught):
    for number, height in enumerate((-0.25, 0.25)):
        taught.add_take(
            f"ahead-{number}", recording(posing(*[((-0.1, 0.45, height), (0.1, 0.45, height))] * 4)), "pose"
        )
    taught.train()
    assert not taught.warnings
    taught.add_take("z", recording(posing(*[T] * 3, build=Build(height=1.6))), "pose")
    taught.train()
    assert len(taught.warnings) == 1 and "'z' and 't' cannot be told apart" in taught.warnings[0]
