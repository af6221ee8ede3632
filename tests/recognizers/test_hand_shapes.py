"""On synthetic hands."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cave_gestures.geometry import rotation
from cave_gestures.sources.simulator.fingers import SHAPES, blend
from recognizers import PostureClassifier, SignClassifier
from recognizers.grip import CLEAR, grip
from recognizers.hand_features import FEATURES, describe_hand, hand_image, histograms, patch
from recognizers.hand_net import EMBEDDING, SIZE, _windows, embed_hand
from recognizers.outline import filled, thickness
from tools.benchmark.hands_speed import plain_histograms
from tools.hand_net.synthetic import POSTURES, TAKES, family, photograph

NAMES = ["open", "fist", "point", "victory", "horns", "thumb-up"]
SIGNS = {
    "grab": ("open", "fist", 0),
    "release": ("fist", "open", 0),
    "left": ("open", "open", -1),
    "right": ("open", "open", 1),
    "aim": ("point", "point", 1),
}
scraps = arrays(np.uint16, st.tuples(st.integers(0, 12), st.integers(0, 12)), elements=st.sampled_from([0, 1, 65535]))


def hand(shape, seed, heading=0):
    rng = np.random.default_rng(seed)
    turn = rotation(*rng.normal((heading, 0, 0), 6))
    return photograph(SHAPES.get(shape, shape), turn, rng.uniform(1.6, 2.2), rng)


def postures(seeds):
    return [hand(name, seed) for seed in seeds for name in NAMES], NAMES * len(seeds)


def sign(first, last, way, seed):
    frames = np.zeros((8 + seed % 5, 70, 200), np.uint16)
    for frame, share in zip(frames, np.linspace(0, 1, len(frames)), strict=True):
        image, left = hand(blend(SHAPES[first], SHAPES[last], share), seed), round(70 + 60 * way * share)
        if image is not None:
            frame[: image.shape[0], left : left + image.shape[1]] = image
    return frames


def signs(seeds):
    return [sign(*each, seed) for seed in seeds for each in SIGNS.values()], list(SIGNS) * len(seeds)


@pytest.fixture(scope="module")
def signer():
    return SignClassifier().fit(*signs([0]))


def test_one_take_teaches_postures_as_depth_or_as_masks():
    model, (images, names) = PostureClassifier().fit(*postures([0])), postures(range(1, 6))
    assert model.score(images, names) > 0.95
    assert model.score([image > 0 for image in images], names) > 0.95


def test_a_second_hand_makes_another_posture():
    def pair(left, right, seed):
        return np.hstack(
            [np.pad(image, ((0, 70 - len(image)), (0, 20))) for image in (hand(left, seed), hand(right, seed))]
        )

    taught, asked = ([hand("open", n), pair("open", "open", n), pair("open", "fist", n)] for n in (0, 1))
    assert PostureClassifier().fit(taught, [0, 1, 2]).predict(asked).tolist() == [0, 1, 2]


def test_signs_differ_by_shape_by_order_and_by_movement(signer):
    assert signer.score(*signs([1, 2, 3])) == 1


def test_empty_frames_the_unit_and_the_frames_size_change_nothing(signer):
    frames = sign("open", "fist", 1, 4)
    changed = np.pad(np.insert(frames, [0, 3, 3, len(frames)], 0, axis=0), ((0, 0), (9, 2), (30, 0))) / 1000
    assert signer.class_scores([changed]) == pytest.approx(signer.class_scores([frames]), abs=0.01)


def test_two_hands_are_another_sign_and_a_speck_is_not_a_hand():
    one, other = sign("open", "fist", 0, 0), sign("open", "fist", 0, 1)
    model = SignClassifier().fit([one, np.dstack([one, one[..., ::-1]])], ["one", "two"])
    specked = other.copy()
    specked[:, -3:, :3] = 900
    assert model.predict([other, specked, np.dstack([other, other[..., ::-1]])]).tolist() == ["one", "one", "two"]


@given(scraps)
def test_any_scrap_of_an_image_gets_finite_answers(signer, image):
    vector = describe_hand(image)
    assert (vector.shape, vector.dtype) == ((FEATURES,), np.float32)
    assert np.linalg.norm(vector) == pytest.approx(float(image.any()), abs=1e-4)
    assert abs(grip(image)) < 7
    embedding = embed_hand(image)
    assert embedding.shape == (EMBEDDING,) and np.linalg.norm(embedding) == pytest.approx(1, abs=1e-4)
    assert np.isfinite(signer.class_scores([[image, image[::-1]], np.zeros((0, 5, 5))])).all()
    assert np.isfinite(PostureClassifier().fit([image, np.eye(5)], [0, 1]).class_scores([image])).all()


@given(st.sampled_from(NAMES), st.integers(0, 40), st.sampled_from([1, 2, 3]), st.floats(1e-3, 1e3))
def test_a_description_ignores_place_size_and_unit(name, margin, zoom, unit):
    image = hand(name, 0)
    changed = np.pad(np.kron(image, np.ones((zoom, zoom))), ((margin, 3), (0, margin))) * unit
    assert ((describe_hand(image) - describe_hand(changed)) ** 2).sum() < (0.04 if zoom > 1 else 1e-4)


def test_one_distance_separates_takes_of_a_shape_from_other_shapes():
    images, names = postures(range(6))
    rows, same = np.array([describe_hand(image) for image in images]), np.equal.outer(names, names)
    near = 2 - 2 * rows @ rows.T < 0.18
    assert near[same].mean() > 0.9 and near[~same].mean() < 0.02


@pytest.mark.parametrize(("size", "upright", "cells"), [(32, 0.0, 4), (64, 1.0, 8)])
def test_the_compiled_histograms_equal_plain_ones(size, upright, cells):
    image = hand_image(hand("victory", 0))
    for ours, plain in zip(
        histograms(patch(image, size, upright), cells), plain_histograms(image, size, upright, cells), strict=True
    ):
        assert ((ours - plain) ** 2).sum() < 0.003


@pytest.mark.parametrize(
    ("shape", "heading", "expected"),
    [
        ("fist", 0, 1),
        ("fist", 180, 1),
        ("open", 0, -1),
        ("open", 180, -1),
        ("flat", 0, -1),
        ("relaxed", 0, 0),
        ("point", 0, 0),
        ("open", 90, 0),
    ],
)
def test_only_a_fist_and_an_open_hand_grip_clearly(shape, heading, expected):
    images = [image for seed in range(20) if (image := hand(shape, seed, heading)) is not None]
    verdicts = np.trunc(np.array([grip(image) for image in images]) / CLEAR).clip(-1, 1)
    assert (verdicts == expected).mean() >= 0.75
    assert expected == 1 or verdicts.max() < 1


def test_a_grip_ignores_a_turn_of_the_image_and_needs_enough_pixels():
    image = hand("fist", 0)
    assert grip(np.rot90(image)) == pytest.approx(grip(image), abs=0.3)
    assert grip(image[::4, ::4]) == 0


@pytest.mark.parametrize("shape", ["fist", "open", "point"])
def test_a_grip_is_the_same_whichever_way_the_fingers_point(shape):
    rng, expected = np.random.default_rng(0), {"fist": 1, "open": -1, "point": 0}[shape]
    grips = [grip(photograph(SHAPES[shape], rotation(0, 0, roll), 1.7, rng)) for roll in range(0, 360, 15)]
    assert (np.trunc(np.array(grips) / CLEAR).clip(-1, 1) == expected).mean() > 0.9


@pytest.mark.parametrize(("kernel", "stride"), [(3, 1), (3, 2), (4, 2)])
def test_the_nets_compiled_windows_equal_plain_ones(kernel, stride):
    values = np.random.default_rng(0).random((8, 8, 5), np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, ((1, 1), (1, 1), (0, 0))), (kernel, kernel, 5))
    assert np.array_equal(_windows(values, kernel, stride), windows[::stride, ::stride].reshape(-1, kernel**2 * 5))


def test_a_training_family_holds_takes_of_different_postures():
    rng = np.random.default_rng(0)
    for examples in (family(rng) for _ in range(10)):
        shapes = [example.handshape for example in examples]
        assert len(set(shapes)) == POSTURES and shapes == [shape for shape in shapes[::TAKES] for _ in range(TAKES)]
        for example in examples:
            assert example.planes.shape == (2, SIZE, SIZE) and 0.5 < np.abs(example.planes).max() < 1.001


@given(arrays(bool, (9, 11)))
def test_thickness_and_filling_agree_with_opencv(mask):
    mask = np.pad(mask, 1)
    exact = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    assert thickness(mask) == pytest.approx(exact, rel=0.05)
    outside = cv2.connectedComponents((~mask).view(np.uint8), connectivity=4)[1]
    assert np.array_equal(filled(mask.astype(np.float32)), outside != outside[0, 0])


@pytest.mark.parametrize(
    ("image", "why"),
    [(np.ones((2, 3, 4)), r"\(2, 3, 4\)"), ([[np.nan]], "NaN"), ([["a"]], "numbers"), ([[1], [1, 2]], "differ")],
)
def test_a_bad_image_is_named(image, why):
    for function in (describe_hand, grip, lambda each: PostureClassifier().fit([each], [0])):
        with pytest.raises(ValueError, match=why):
            function(image)


def test_a_bad_setting_is_named():
    with pytest.raises(ValueError, match=r"ridge .* not 0"):
        PostureClassifier(ridge=0).fit([np.eye(3)], [0])


def test_the_live_parts_load_no_heavy_library():
    script = "import sys, recognizers.grip; sys.exit(bool({'sklearn', 'cv2'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
