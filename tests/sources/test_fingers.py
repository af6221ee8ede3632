from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.fingers import SHAPES, HandShape, blend, hand_capsules

shapes = st.sampled_from(list(SHAPES.values()))
offsets = st.tuples(*[st.floats(-0.6, 0.6)] * 3)
RAISED = (0.1, 0.35, 0.1)


def right_hand(stance):
    """Both ends of each of its capsules, from the hand's joint."""
    body = figure(Build(), stance)
    return body.capsules[-len(hand_capsules(stance.right_shape)) :, :6].reshape(-1, 3) - body.joints["right_hand"]


def test_a_raised_open_hand_stands_upright_with_its_thumb_inward():
    ends = right_hand(Stance(right_hand=RAISED, right_shape=SHAPES["open"]))
    assert np.ptp(ends[:, 1]) < 0.02
    assert 0.09 < ends[:, 2].max() < 0.12
    assert ends[:, 0].min() < -0.09


def test_a_fist_is_short_and_its_fingers_are_in_front():
    ends = right_hand(Stance(right_hand=RAISED, right_shape=SHAPES["fist"]))
    assert np.ptp(ends[:, 2]) < 0.09
    assert ends[-1, 1] > ends[6, 1] + 0.015  # the little finger's tip, and the heel of the palm


def test_the_thumb_of_thumb_up_is_on_top():
    ends = right_hand(Stance(right_hand=RAISED, right_shape=SHAPES["thumb-up"]))
    assert ends[:, 2].argmax() == 5


def test_a_hanging_hand_points_down_whatever_its_shape():
    assert right_hand(Stance(right_shape=SHAPES["open"]))[:, 2].min() < -0.09


@given(shapes, offsets)
def test_a_left_hand_mirrors_a_right_one_and_no_shape_moves_a_joint(shape, offset):
    plain = Stance(left_hand=(-offset[0], *offset[1:]), right_hand=offset)
    body, count = figure(Build(), replace(plain, left_shape=shape, right_shape=shape)), len(hand_capsules(shape))
    left, right = body.capsules[-2 * count : -count], body.capsules[-count:]
    assert left * (-1, 1, 1, -1, 1, 1, 1) == pytest.approx(right, abs=1e-6)
    assert all(np.array_equal(at, body.joints[name]) for name, at in figure(Build(), plain).joints.items())


@given(shapes, shapes)
def test_a_blend_goes_from_one_shape_to_the_other_without_a_jump(a, b):
    assert (blend(a, b, -1), blend(a, b, 0), blend(a, b, 1), blend(a, b, 2)) == (a, a, b, b)
    steps = [right_hand(Stance(right_hand=RAISED, right_shape=blend(a, b, n / 30))) for n in range(31)]
    assert np.linalg.norm(np.diff(steps, axis=0), axis=2).max() < 0.035


@pytest.mark.parametrize("curls", [(0, 0, 0, 0), (0, 0, 0, 0, 2), (0, 0, 0, 0, np.nan)])
def test_bad_curls_are_named(curls):
    with pytest.raises(ValueError, match="five numbers"):
        HandShape(curls)
