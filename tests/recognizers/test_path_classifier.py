import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from recognizers import PathClassifier
from recognizers.warping import warp
from tests.synthetic import strokes

SHAPES = {
    "right": [(0, 0, 0), (1, 0, 0)],
    "left": [(1, 0, 0), (0, 0, 0)],
    "vee": [(0, 0, 1), (0.5, 0, 0), (1, 0, 1)],
    "zed": [(0, 0, 1), (1, 0, 1), (0, 0, 0), (1, 0, 0)],
    "hook": [(0, 0, 0), (0, 1, 0), (0, 1, 1)],
}


def examples(count):
    rng = np.random.default_rng(count)
    labels = list(SHAPES) * count
    return [strokes(*rng.normal(SHAPES[label], 0.06), seconds=rng.uniform(0.3, 1)) for label in labels], labels


def test_one_example_of_each_class_is_enough():
    assert PathClassifier().fit(*examples(1)).score(*examples(6)) == 1


def test_it_works_with_scikit_learns_tools():
    assert cross_val_score(clone(PathClassifier(ridge=0.1)), *examples(4), cv=2).min() == 1


@given(st.floats(0.01, 1000), st.floats(-100, 100))
def test_size_and_place_do_not_matter(scale, shift):
    model, (paths, _) = PathClassifier().fit(*examples(1)), examples(2)
    assert model.class_scores([scale * path + shift for path in paths]) == pytest.approx(
        model.class_scores(paths), abs=0.01
    )


def test_a_hand_that_never_moves_gets_finite_scores():
    assert np.isfinite(PathClassifier().fit(*examples(1)).class_scores([np.ones((5, 3))])).all()


@pytest.mark.parametrize(
    ("path", "why"), [(np.ones((5, 2)), r"\(5, 2\)"), (np.ones((1, 3)), "2 frames"), (np.full((4, 3), np.nan), "NaN")]
)
def test_a_bad_path_is_named(path, why):
    with pytest.raises(ValueError, match=f"path 1 .*{why}"):
        PathClassifier().fit([np.eye(3), path], ["a", "b"])


def test_it_must_be_fitted_first():
    with pytest.raises(NotFittedError):
        PathClassifier().predict([np.eye(3)])


@given(st.integers(0, 1000), st.integers(0, 9))
def test_warping_equals_the_textbook_recurrence(seed, band):
    a, b = np.random.default_rng(seed).normal(size=(2, 8, 3)).astype(np.float32)
    table = np.full((9, 9), np.inf)
    table[0, 0] = 0
    for i, j in np.ndindex(8, 8):
        if abs(i - j) <= band:
            cost = ((a[i] - b[j]) ** 2).sum()
            table[i + 1, j + 1] = min(
                table[i, j] + 2 * cost, table[i, j + 1] + cost + 0.1, table[i + 1, j] + cost + 0.1
            )
    distance = table[8, 8]
    assert warp(a, b, band, 0.1, 2, 1.001 * distance) == pytest.approx(distance, rel=1e-4)
    assert warp(a, b, band, 0.1, 2, 0.01 * distance) == np.inf
