"""What every estimator must do."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone, is_classifier

import recognizers
from cave_gestures.conformance import RecogniserSuite
from cave_gestures.conformance.samples import paths, postures, signs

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


class TestBuiltIn(RecogniserSuite):
    @pytest.fixture
    def estimator(self, case):
        return getattr(recognizers, case[0])()

    @pytest.fixture
    def samples(self, case):
        return case[1]


@pytest.mark.parametrize("takes", [1, 3])
def test_one_class_is_always_the_answer(estimator, samples, takes):
    estimator.fit(samples(3)[0][:takes], ["only"] * takes)
    assert estimator.predict(samples(1)[0]).tolist() == ["only"] * 3
    assert estimator.predict([]).shape == (0,)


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
