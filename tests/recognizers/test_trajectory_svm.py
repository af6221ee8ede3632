import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from sklearn.decomposition import TruncatedSVD
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from cave_gestures.conformance.samples import SHAPES, paths
from recognizers import TrajectorySVM
from recognizers.trajectory_svm.features import NAMES
from recognizers.trajectory_svm.kernels import KERNELS, Kernel
from recognizers.trajectory_svm.machine import Machine
from recognizers.trajectory_svm.reduction import Reduction


def features(path, **settings):
    (row,) = TrajectorySVM(representation="features", **settings).describe([path])
    return dict(zip(NAMES, row, strict=True))


def test_a_path_becomes_forty_steps_equal_in_length_or_in_time():
    quickening = np.linspace(0, 1, 41)[:, None] ** 2 * (0.8, 0, 0.4) + 5
    assert TrajectorySVM().describe([quickening]) == pytest.approx(np.tile((1 / 40, 0, 1 / 80), (1, 40)))
    (steps,) = TrajectorySVM(spacing="time", normalise=False).describe([quickening])
    assert steps == pytest.approx(np.diff(quickening, axis=0).ravel())


def test_the_49_features_are_what_numpy_and_scipy_give():
    path = np.random.default_rng(3).normal(size=(41, 3)).cumsum(axis=0)
    found, points = features(path, spacing="time", normalise=False), path[1:] - path[0]
    assert len(found) == 49
    for axes, values in (("x", points[:, :1]), ("z", points[:, 2:]), ("xyz", points)):
        power = (abs(np.fft.rfft(values, axis=0)[1:]) ** 2).sum(axis=1)
        expected = {
            "mean": values.mean(),
            "deviation": values.std(),
            "skewness": stats.skew(values, axis=None),
            "kurtosis": stats.kurtosis(values, axis=None, fisher=False),
            "minimum": values.min(),
            "maximum": values.max(),
            "rms": np.sqrt((values**2).mean()),
            "travel": np.linalg.norm(np.diff(values, axis=0), axis=1).sum(),
            "pitch": np.average(np.arange(1, 21), weights=power),
        }
        assert {name: found[f"{name} {axes}"] for name in expected} == pytest.approx(expected, rel=0.03)
    assert found["covariance zx"] == pytest.approx(np.cov(points.T, ddof=0)[2, 0])
    assert found["correlation xy"] == pytest.approx(np.corrcoef(points.T)[0, 1], rel=0.03)


def test_the_signal_features_see_rhythm_and_direction():
    clockwise, anticlockwise = features(SHAPES["circle"]), features(SHAPES["circle"][::-1])
    assert (clockwise["crossings x"], clockwise["crossings y"], clockwise["crossings z"]) == (1, 0, 2)
    assert clockwise["lead zx"] > 1 > -1 > anticlockwise["lead zx"]


@given(arrays(float, st.tuples(st.integers(2, 12), st.just(3)), elements=st.integers(-3, 3)), st.floats(0.01, 100))
def test_flat_still_and_jerky_paths_are_described_alike_at_any_place_and_size(path, size):
    for representation in ("relative", "features"):
        plain, moved = TrajectorySVM(representation=representation).describe([path, size * path + 2])
        assert plain == pytest.approx(moved, abs=1e-6)


def test_the_reduction_is_a_truncated_svd_of_any_size():
    rows = np.random.default_rng(0).normal(1, np.arange(1, 9), (30, 8))
    reduced, expected = Reduction(rows, False, False, 3)(rows), TruncatedSVD(3, algorithm="arpack").fit_transform(rows)
    assert abs(reduced) == pytest.approx(abs(expected) / np.sqrt(expected.var(axis=0).sum()))
    assert Reduction(rows[:2], True, True, 7)(rows).shape == (30, 7)


def wavelet(a, b, gamma):
    scaled = (a[:, None] - b) * np.sqrt(2 * gamma)
    return (np.cos(1.75 * scaled) * np.exp(-(scaled**2) / 2)).prod(axis=2)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("name", KERNELS)
def test_each_kernel_answers_as_scikit_learn_does(name, classes):
    rng, settings = np.random.default_rng(0), {"gamma": 0.2, "degree": 3, "coef0": 0.5}
    rows, queries, numbers = rng.normal(size=(60, 4)), rng.normal(size=(200, 4)), np.arange(60) % classes
    if name == "wavelet":
        reference, gram = SVC(kernel=lambda a, b: wavelet(a, b, 0.2), C=3), wavelet(queries, rows, 0.2)
    else:
        reference = SVC(kernel=name.removesuffix("nomial"), C=3, **settings)
        gram = pairwise_kernels(queries, rows, name, filter_params=True, **settings)
    assert Kernel(rows, name, **settings)(queries) == pytest.approx(gram)
    ours = Machine(lambda examples: Kernel(examples, name, **settings), 3).fit(rows, numbers)
    assert ours.predict(queries).tolist() == reference.fit(rows, numbers).predict(queries).tolist()


@pytest.mark.parametrize("normalise", [True, False])
@pytest.mark.parametrize("representation", ["relative", "features"])
@pytest.mark.parametrize("classifier", ["svm", "neighbours", "forest", "network"])
def test_each_classifier_learns_synthetic_paths(classifier, representation, normalise):
    model = TrajectorySVM(classifier=classifier, representation=representation, normalise=normalise, dimensions=4)
    assert model.set_params(trees=20).fit(*paths(6)).score(*paths(4, seed=1)) == 1


def test_it_works_in_scikit_learns_grid_search():
    model = TrajectorySVM("wavelet")
    assert GridSearchCV(model, model.search_grid(), cv=2).fit(*paths(4)).score(*paths(2, seed=1)) == 1


@pytest.mark.parametrize("setting", [{"kernel": "cubic"}, {"C": 0}, {"gamma": "scale"}, {"dimensions": 50}])
def test_a_bad_setting_is_quoted(setting):
    ((name, value),) = setting.items()
    with pytest.raises(ValueError, match=f"{name} must .* not {value!r}"):
        TrajectorySVM(representation="features", **setting).fit(*paths(1))
