import itertools
import sys

import cv2
import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cave_gestures.conformance.samples import hand, signs
from recognizers import HagrD
from recognizers.hagr_d import markov, otsu, selector, swarm
from recognizers.hagr_d.cipbr import trace
from recognizers.hagr_d.nearest import WarpingIndex

seeds = st.integers(0, 2**32 - 1)


def test_a_square_is_measured_as_by_hand():
    mask = np.zeros((50, 60), bool)
    mask[5:46, 10:51] = True
    stages = trace(mask)
    assert stages.centre == pytest.approx((30, 25))
    assert stages.hull.tolist() == [[10, 5], [50, 5], [50, 45], [10, 45]]
    assert stages.triangle.tolist() == [[10, 5], [50, 5], [10, 45]]
    radius = (40 + 40 - 40 * 2**0.5) / 2
    assert stages.radius == pytest.approx(radius)
    assert stages.signature == pytest.approx([0, 0.25, 0.5, 0.75, *[20 * 2**0.5 / radius - 1] * 4])
    assert trace(mask, circle="inscribed").radius == 20


def test_a_disc_keeps_the_circle_through_its_highest_point():
    stages = trace(np.hypot(*np.ogrid[-40:41, -40:41]) < 30.5)
    assert not len(stages.triangle)
    assert stages.radius == pytest.approx(30.4, abs=0.2)
    assert np.abs(stages.signature[len(stages.hull) :]).max() < 0.04


@given(arrays(bool, (9, 11)))
def test_any_mask_has_opencvs_hull_and_clockwise_angles(mask):
    if (stages := trace(mask)) is None:
        assert not mask.any()
        return
    expected = cv2.convexHull(cv2.findNonZero(mask.view(np.uint8))).reshape(-1, 2)
    assert sorted(stages.hull.tolist()) == sorted(expected.tolist())
    assert stages.hull[0].tolist() == np.argwhere(mask)[0, ::-1].tolist()
    assert np.isfinite(stages.signature).all()
    if mask.sum() > 50:
        assert (np.diff(stages.signature[: len(stages.hull)]) > 0).all()


def test_place_does_not_matter_and_a_second_hand_does():
    one = hand(2) > 0
    assert trace(np.pad(one, ((7, 0), (3, 9)))).signature == pytest.approx(trace(one).signature)
    two = np.hstack([one, hand(0) > 0])
    assert trace(two, hands="largest").signature == pytest.approx(trace(one).signature)
    assert np.ptp(trace(two).hull[:, 0]) > one.shape[1]


@pytest.mark.parametrize(("skin", "wall"), [((220, 170, 140), (30, 40, 35)), ((90, 60, 40), (230, 230, 220))])
def test_otsu_finds_a_hand_that_is_lighter_or_darker_than_the_wall(skin, wall):
    mask = hand(3) > 0
    photograph = (np.where(mask[..., None], skin, wall) + np.random.default_rng(0).integers(0, 20, (48, 48, 3))).astype(
        "u1"
    )
    photograph[2:4, 2:4] = skin
    assert (otsu(photograph) == mask).all()
    assert (otsu(photograph[..., 0]) == mask).all()
    taught = [hand(0), hand(3)]
    assert HagrD().fit(taught, [0, 3]).predict([photograph[None]]) == [3]
    assert HagrD(segmentation="otsu").fit(taught, [0, 3]).predict([photograph[..., 0]]) == [3]


def test_the_selector_pads_or_takes_one_value_from_each_window():
    short, exact, awkward = (selector.select([np.arange(1.0, n + 1)], 5, "window", 0)[0] for n in (3, 15, 11))
    assert short.tolist() == [1, 2, 3, 0, 0]
    assert exact.tolist() == [1, 4, 7, 10, 13]
    assert {1, 4, 7, 10} < set(awkward) and (np.diff(awkward) > 0).all()
    assert len({tuple(selector.positions(21, 20, "window", seed)) for seed in range(4)}) > 1


def test_the_swarm_finds_what_trying_every_particle_finds():
    rng = np.random.default_rng(1)
    vectors = rng.random((60, 12)) + rng.random(12)
    everything = np.array(list(itertools.product((0, 1), repeat=12)))
    fitness = np.linalg.norm(everything[:, None] - (vectors > vectors.mean()), axis=2).sum(axis=1)
    assert swarm.best_particle(vectors, seed=0).tolist() == everything[fitness.argmin()].tolist()


def plain_warping(a, b):
    totals = np.full((len(a) + 1, len(b) + 1), np.inf)
    totals[0, 0] = 0
    for (i, j), cost in np.ndenumerate(((a[:, None] - b) ** 2).sum(axis=2)):
        totals[i + 1, j + 1] = cost + min(totals[i, j], totals[i, j + 1], totals[i + 1, j])
    return totals[-1, -1]


@given(seeds, st.integers(1, 70), st.integers(1, 6), st.sampled_from([1.0, 1e-5]))
def test_pruning_never_changes_the_nearest(seed, count, width, spread):
    rng = np.random.default_rng(seed)
    clusters = 10 * rng.normal(size=(2, width))  # a small spread about them is lost in single precision
    query, *stored = (clusters[n % 2] + spread * rng.normal(size=(rng.integers(1, 9), width)) for n in range(count + 1))
    stored.append(stored[0])
    index, distances = WarpingIndex(stored), np.array([plain_warping(query, each) for each in stored])
    assert (index.bounds(query) <= distances).all()
    assert index.nearest(query, 5).tolist() == distances.argsort(kind="stable")[:5].tolist()
    if spread == 1:
        assert index.bounds(query) == pytest.approx(distances, abs=0.1, rel=1e-3)


def test_the_nearest_are_those_of_dtaidistance():
    dtw_ndim = pytest.importorskip("dtaidistance.dtw_ndim", reason="it comes with the bench extra")
    rng = np.random.default_rng(0)
    query, *stored = (rng.normal(size=(rng.integers(10, 60), 8)).cumsum(axis=0) for _ in range(80))
    expected = np.argsort([dtw_ndim.distance_fast(query, each) for each in stored])[:5]
    assert WarpingIndex(stored).nearest(query, 5).tolist() == expected.tolist()


def test_without_hmmlearn_time_warping_works_and_the_rest_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, markov.__name__)
    monkeypatch.setitem(sys.modules, "hmmlearn.hmm", None)
    signs = np.zeros((2, 3, 40, 40))
    signs[0, :, 5:35, 15:25] = signs[1, :, 10:30, 10:30] = 900
    assert HagrD("dtw", dimensions=4).fit(signs, ["bar", "square"]).predict(signs).tolist() == ["bar", "square"]
    with pytest.raises(ValueError, match="pip install hmmlearn"):
        HagrD(dimensions=4).fit(signs, ["bar", "square"])


def test_training_agrees_with_plain_hmmlearn(monkeypatch):
    rng = np.random.default_rng(0)
    takes = [rng.normal(size=(30, 4)).cumsum(axis=0) for _ in range(3)]
    ours = markov.ClassModels([takes], 3, 100, 0)
    monkeypatch.setattr(markov, "_GaussianHMM", GaussianHMM)
    (theirs,) = markov.ClassModels([takes], 3, 100, 0).models
    assert theirs.n_components == 3
    for query in (takes[0], takes[1][:1], 1e3 * takes[2]):
        assert ours.models[0].score(query) == pytest.approx(theirs.score(query))


@pytest.mark.parametrize(
    "settings",
    [
        {"mode": "vote", "candidates": 3},
        {"mode": "dtw"},
        {"mode": "hmm"},
        {"warped": "flat", "circle": "inscribed"},
        {"warped": "selected", "selection": "even", "dimensions": 20, "hands": "largest"},
    ],
    ids=str,
)
def test_each_reading_learns_synthetic_signs(settings, caplog):
    queries, truth = signs(3, seed=1)
    assert (HagrD(**settings).fit(*signs(4)).predict(queries) == truth).mean() > 0.85
    assert not caplog.records


def test_the_hybrids_differ_as_the_prose_and_the_algorithm_do():
    taught, labels = signs(4)
    model = HagrD("vote").fit(taught, labels)
    ((selected, _),) = model.sequences(taught[:1])
    own, first, second = (np.flatnonzero(labels == label) for label in (labels[0], *np.setdiff1d(labels, labels[0])))
    nearest = np.r_[second[0], first[:3], own[0]]
    answers = {mode: model.classes_[model.decide(mode, selected, nearest)] for mode in ("refine", "vote", "dtw")}
    assert answers == {"refine": labels[0], "vote": labels[first[0]], "dtw": labels[second[0]]}
    assert model.classes_[model.decide("refine", selected, nearest[:4])] != labels[0]


def test_empty_frames_are_skipped_and_an_empty_sign_is_survived():
    taught, labels = signs(2)
    model = HagrD().fit([*taught, np.zeros((4, 9, 9))], [*labels, "nothing"])
    gappy = [np.insert(sign, [0, 3, 3], 0, axis=0) for sign in taught]
    assert model.predict([*gappy, np.zeros((5, 5))]).tolist() == [*labels, "nothing"]


@pytest.mark.parametrize("setting", [{"mode": "both"}, {"candidates": 0}, {"dimensions": 2.5}, {"random_state": None}])
def test_a_bad_setting_is_quoted(setting):
    ((name, value),) = setting.items()
    with pytest.raises(ValueError, match=f"{name} must .* not {value!r}"):
        HagrD(**setting).fit(*signs(1))
