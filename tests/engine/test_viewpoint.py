import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures.engine.backend.viewpoint import Viewpoint

HOME = (0, 0, 1.65)


def drawn(head_at, seconds):
    """The eye at 60 Hz, from heads at 30 Hz."""
    viewpoint, eyes = Viewpoint(HOME), []
    for frame in range(60 * seconds):
        if frame % 2 == 0 and (head := head_at(frame / 60)):
            viewpoint.see(frame / 60, head)
        eyes.append(viewpoint.at(frame / 60))
    return eyes


def longest_step(eyes):
    return max(math.dist(*pair) for pair in pairwise(eyes))


def test_the_view_is_at_home_until_a_head_is_seen():
    assert set(drawn(lambda time: None, 1)) == {HOME}


def test_a_handover_glides_to_the_new_head_without_overshooting():
    eyes = drawn(lambda time: (0 if time < 1 else 0.5, 0, 1.65), 3)
    assert longest_step(eyes) < 0.07 and max(x for x, _, _ in eyes) <= 0.5
    assert eyes[-1] == pytest.approx((0.5, 0, 1.65), abs=0.001)


def test_a_quick_duck_is_followed_and_not_taken_for_a_handover():
    eyes = drawn(lambda time: (0, 0, 1.65 - 2 * min(max(time - 1, 0), 0.3)), 2)
    assert eyes[78][2] == pytest.approx(1.05, abs=0.005)


def test_the_view_holds_through_a_dropout():
    eyes = drawn(lambda time: None if 2 < time < 3.8 else (0.5, 0, 1.2), 5)
    assert max(math.dist(eye, (0.5, 0, 1.2)) for eye in eyes[110:]) < 0.001


def test_a_head_that_returns_while_the_view_goes_home_is_eased_to():
    eyes = drawn(lambda time: None if 1 < time < 3.5 else (0.5, 0, 1.65), 5)
    assert eyes[209][0] < 0.2 and longest_step(eyes) < 0.07 and eyes[-1][0] == pytest.approx(0.5, abs=0.001)


@given(st.lists(st.tuples(st.floats(-5, 5), st.floats(-5, 5), st.floats(-1, 1)), max_size=20))
def test_the_eye_stays_in_reach_whatever_the_clocks_do(sightings):
    viewpoint = Viewpoint(HOME)
    for seen_at, drawn_at, x in sightings:
        viewpoint.see(seen_at, (x, 0, 1.65))
        assert math.dist(viewpoint.at(drawn_at), HOME) < 4
