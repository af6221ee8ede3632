"""What every estimator must do."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

import recognizers
from tests.recognizers.samples import paths, postures, signs

CASES = [
    ("PathClassifier", paths),
    ("TrajectorySVM", paths),
    ("SignClassifier", signs),
    ("HagrD", signs),
    ("PostureClassifier", postures),
    ("HagrD", postures),
]


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0]}-{case[1].__name__}")
def case(request):
    return request.param


@pytest.fixture
def estimator(case):
    return getattr(recognizers, case[0])()


@pytest.fixture
def samples(case):
    return case[1]


def test_every_estimator_is_covered_and_none_needs_the_engine():
    assert {name for name, _ in CASES} == set(recognizers.__all__)
    script = "import sys; from recognizers import *; sys.exit(bool({'panda3d', 'cave_gestures'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_clone_has_the_parameters_and_nothing_learnt(estimator, samples):
    parameters = estimator.get_params()
    assert vars(estimator) == parameters
    assert estimator.fit(*samples(1)) is estimator
    assert is_classifier(estimator)
    assert estimator.get_params() == vars(clone(estimator)) == parameters


def test_it_must_be_fitted_first(estimator, samples):
    with pytest.raises(NotFittedError):
        estimator.predict(samples(1)[0])


def test_it_learns_string_labels_and_leaves_its_input_alone(estimator, samples):
    (taught, labels), (queries, truth) = samples(4), samples(3, seed=1)
    answers = estimator.fit(taught, labels.tolist()).predict(queries)
    assert estimator.classes_.tolist() == sorted(set(labels))
    assert (answers == truth).mean() > 0.85
    assert all(map(np.array_equal, taught + queries, samples(4)[0] + samples(3, seed=1)[0]))


def test_answers_depend_on_nothing_but_the_last_fit(estimator, samples):
    (taught, _), (queries, _) = samples(3), samples(3, seed=1)
    arbitrary = np.arange(len(taught)) % 4 * 10  # so that the answers hang on small differences
    expected = clone(estimator).fit(taught, arbitrary).predict(queries).tolist()
    estimator.fit(*samples(1, seed=2)).fit(taught, arbitrary)
    assert [estimator.predict([query])[0] for query in queries] == expected


def test_one_example_of_each_class_is_enough(estimator, samples):
    taught, labels = samples(1)
    assert estimator.fit(taught, labels).predict(taught).tolist() == labels.tolist()


@pytest.mark.parametrize("takes", [1, 3])
def test_one_class_is_always_the_answer(estimator, samples, takes):
    estimator.fit(samples(3)[0][:takes], ["only"] * takes)
    assert estimator.predict(samples(1)[0]).tolist() == ["only"] * 3
    assert estimator.predict([]).shape == (0,)


def test_it_works_in_cross_validation(estimator, samples):
    assert cross_val_score(estimator, *samples(4), cv=2).mean() > 0.6  # chance is a third


def test_bad_input_is_named(estimator, samples):
    taught, labels = samples(1)
    with pytest.raises(ValueError, match="one label for each"):
        estimator.fit(taught, labels[:2])
    with pytest.raises(ValueError, match="at least one"):
        estimator.fit([], [])
    with pytest.raises(ValueError, match=r"2 must .*\(7,\)"):
        estimator.fit([*taught[:2], np.ones(7)], labels)
    estimator.fit(taught, labels)
    with pytest.raises(ValueError, match=r"0 must .*\(2, 2, 2, 2\)"):
        estimator.predict([np.ones((2, 2, 2, 2))])
    if samples is paths:
        with pytest.raises(ValueError, match="1 holds NaN"):
            estimator.predict([taught[0], taught[1] * np.nan])
