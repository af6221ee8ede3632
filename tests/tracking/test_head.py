"""On synthetic depth images and paths. Lag is on the frames' clock."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures import Room
from cave_gestures.sources.simulator.body import Stance
from cave_gestures.sources.simulator.simulator import Simulator
from cave_gestures.tracking.head import HeadFilter
from tools.benchmark.head import follow, lag, swaying


def test_the_head_is_steady_as_tracked_and_as_drawn():
    heads, _ = swaying(0, 0, 1)
    assert max(np.linalg.norm(path.std(axis=0)) for path in (heads.filtered, heads.drawn)) < 0.002


@pytest.mark.parametrize(("metres", "hertz"), [(0.05, 0.25), (0.25, 0.5)])
def test_the_filter_trails_a_sway_by_under_20_ms(metres, hertz):
    heads, velocity = swaying(metres, hertz, 4)
    assert 0 < lag(heads.filtered, heads.unfiltered, velocity) < 0.02


def test_a_hand_that_waves_across_the_face_does_not_shake_the_view():
    room = Room.load("desktop")
    simulator, times = Simulator(room), np.arange(0, 2, 1 / 30)
    hands = ((0.3 * np.cos(5 * time) - 0.1, 0.15, 0.25) for time in times)
    frames = map(simulator.photograph, times, (Stance(place=(0, -0.5), right_hand=hand) for hand in hands), strict=True)
    assert np.linalg.norm(follow(frames, room.sensor).filtered.std(axis=0)) < 0.006


def test_lag_is_measured_as_the_delay_that_it_is():
    times = np.arange(0, 4, 1 / 30)[:, None]
    assert lag(np.sin(np.pi * (times - 0.03)), np.sin(np.pi * times), np.pi * np.cos(np.pi * times)) == pytest.approx(
        0.03, rel=0.02
    )


@given(st.floats(0.0005, 0.004), st.sampled_from([15, 30, 60]), st.integers(0, 1000))
def test_any_sensors_noise_is_damped_and_a_step_is_still_followed(noise, rate, seed):
    seen = np.random.default_rng(seed).normal(0, noise, (6 * rate, 3))
    seen[-2:, 0] += 0.3
    steadier = HeadFilter(seen[0], 0)
    steady = np.array([steadier.follow(head, n / rate) for n, head in enumerate(seen[1:], 1)])
    assert steady[3 * rate : -2].std() < 0.4 * noise
    assert steady[-1, 0] == pytest.approx(0.3, abs=0.02)
