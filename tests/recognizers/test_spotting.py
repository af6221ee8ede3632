"""The stages of the spotter, on plain synthetic arrays."""

import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognizers.spotting import evidence, features, scoring, search
from recognizers.spotting.features import ANCHORED, FRAME, RATE, RIGHT, VELOCITY, steps_of, with_features
from recognizers.spotting.learning import learn
from recognizers.spotting.proposals import WARP_PENALTY
from recognizers.spotting.segmentation import CORE, Movement, find_movement
from recognizers.spotting.selection import Candidate, Selector
from recognizers.spotting.spotter import candidates_in
from recognizers.spotting.templates import laid_out, template_of
from tests.synthetic import REST, strokes


def frames_of(hand):
    frames = np.full((len(hand), FRAME), np.nan)
    frames[:, :3], frames[:, ANCHORED] = hand, 1
    return frames


@given(rate=st.floats(10, 200), clock=st.floats(0, 1e6))
def test_steps_do_not_depend_on_the_frame_rate_or_the_clock(rate, clock):
    times = np.arange(0, 2, 1 / rate)
    at, steps = steps_of(clock + times, frames_of(np.outer(times, (0.3, 0, 0.1))))
    moving = (at - clock > 0.1) & (at - clock < 1.8)
    assert np.diff(at[1:]) == pytest.approx(1 / RATE, abs=2e-4) and moving.sum() >= 25
    assert steps[moving, 0] == pytest.approx(0.3 * (at[moving] - clock), abs=1e-3)


@pytest.mark.parametrize(("missing", "bridged"), [(9, True), (20, False)])
def test_only_a_short_gap_is_filled_in(missing, bridged):
    times = np.arange(60) / 30
    hand = np.outer(times, (0.3, 0, 0))
    hand[20 : 20 + missing] = np.nan
    at, steps = steps_of(times, frames_of(hand))
    assert np.allclose(steps[3:-3, 0], 0.3 * at[3:-3], atol=0.03) == bridged


@given(st.integers(0, 1000))
def test_the_running_alignment_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    take, stream = (with_features(frames_of(rng.normal(0, 0.05, (count, 3)).cumsum(axis=0))) for count in (7, 12))
    templates = laid_out([[template := template_of(Movement(take, RIGHT, {CORE: (0, 6)}, 0), CORE)]])
    own = slice(FRAME, FRAME + features.ARM_FEATURES)
    taught, seen = template.steps[evidence.BEFORE : -evidence.AFTER, own], stream[:, own]
    apart = np.sqrt(np.nansum((taught[:, None] - seen) ** 2, axis=2))

    @cache
    def cost(cell, step):
        if cell < 0 or step < 0:
            return 0.0 if cell == -1 else math.inf
        pause = min(apart[cell, step], np.linalg.norm(seen[step, VELOCITY:])) / 2 + WARP_PENALTY
        onward = [
            cost(cell - cells, step - 1) + apart[cell - cells + 1 : cell + 1, step].sum() + penalty * WARP_PENALTY
            for cells, penalty in ((1, 0), (2, 1), (3, 4))
        ]
        return min(cost(cell, step - 1) + pause, *onward)

    best = min(cost(len(taught) - 1, step) for step in range(len(seen))) * templates.scales[-1]
    assert math.exp(search.best_fits(templates, stream, False)[0, evidence.COST]) - 0.01 == pytest.approx(
        best, rel=1e-3
    )


def test_a_take_is_cut_between_raising_and_lowering():
    hand = strokes(REST, (0.4, 0.4, 0.1), (-0.2, 0.4, 0.1), REST)
    at, steps = steps_of(np.arange(len(hand)) / 30, frames_of(hand))
    assert at[list(find_movement(steps).span)] == pytest.approx((1.0, 1.5), abs=0.1)


@settings(max_examples=150)
@given(seed=st.integers(0, 10**6), corners=st.integers(1, 4), seconds=st.sampled_from([0.04, 0.1, 0.3, 1]))
def test_any_movement_from_rest_teaches_and_is_scored(seed, corners, seconds):
    rng = np.random.default_rng(seed)
    points = rng.uniform((-0.3, 0, -0.45), (0.7, 0.6, 0.6), (2, corners, 3))
    takes = [strokes(REST, *own, *[REST] * rng.integers(2), seconds=seconds) for own in points]
    recorded = [(np.arange(len(hand)) / 30, frames_of(hand)) for hand in takes]
    templates = laid_out([learn([find_movement(steps_of(*each)[1]) for each in recorded])])
    assert len(templates.table) and np.isfinite(templates.traits).all()
    assert all(math.isfinite(each.log_odds) for _, found in candidates_in(templates, *recorded[0]) for each in found)


def test_the_shipped_net_fits_the_evidence_and_is_computed_rightly():
    net = scoring.Net(*(layer.copy() for layer in scoring.shipped_net()))
    row = np.random.default_rng(0).normal(0, 0.5, search.EVIDENCE).astype(np.float32)
    assert net.first.shape[1] == search.EVIDENCE + 1
    net.last[:, -1] += 100  # no net is skipped for a row that scores well
    values = np.tile(row, (len(net.first), 1))
    for layer in net:
        values = np.einsum("ni,nio->no", values, layer[:, :-1]) + layer[:, -1]
        values = values if layer is net.last else np.maximum(values, 0)
    assert scoring.log_odds(row, *net) == pytest.approx(values.mean(), abs=1e-2)


def candidate(gesture, start, end, log_odds, share=1.0, channel=RIGHT):
    return Candidate(gesture, channel, start, end, (start, end), share, log_odds, log_odds, end)


def selected(*candidates):
    selector, sent = Selector(), []
    for now in np.arange(0, 6, 0.05).round(2).tolist():
        selector.admit(now, [each for each in candidates if round(each.end + 0.2, 2) == now])
        sent += [(choice.candidate.gesture, now) for choice in selector.select(now)]
    return sent


def test_of_two_readings_the_better_is_sent_and_the_other_hand_is_independent():
    assert selected(candidate(0, 1, 2, 3), candidate(1, 1.2, 2, 5), candidate(0, 1.5, 2.2, 4)) == [(1, 2.2)]
    assert selected(candidate(0, 1, 2, 3), candidate(1, 1, 2, 5, channel=1)) == [(1, 2.2), (0, 2.2)]


def test_a_gesture_waits_for_a_longer_one_only_while_that_goes_on():
    short, going_on = candidate(0, 1, 1.5, 4), [candidate(1, 1, end, 2, share=0.5) for end in (1.5, 1.7, 1.9)]
    assert selected(short, *going_on, candidate(1, 1, 2.1, 5)) == [(1, 2.3)]
    assert selected(short, *going_on[:2]) == [(0, 2.15)]
