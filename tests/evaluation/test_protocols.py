import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures.evaluation.dataset import Dataset, EvaluationError, Take
from cave_gestures.evaluation.protocols import Protocol, plan, tuning_folds


def anonymous(*sizes):
    labels = np.repeat(range(len(sizes)), sizes)
    return Dataset.of("mine", "path", [Take("", f"c{label}", None, np.eye(3)) for label in labels])


@given(st.lists(st.integers(2, 12), min_size=2, max_size=6), st.integers(2, 7))
def test_k_fold_tests_each_take_once_and_deals_each_class_evenly(sizes, count):
    data = anonymous(*sizes)
    folds = plan(data, Protocol(folds=count, divisions=1)).folds
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(sum(sizes)))
    assert np.ptp([np.bincount(data.labels[fold.test], minlength=len(sizes)) for fold in folds], axis=0).max() <= 1
    for train, test, _ in folds:
        assert sorted([*train, *test]) == list(range(sum(sizes)))
        assert len(set(data.labels[train])) == len(sizes)


def test_divisions_differ_and_follow_the_seed():
    def tests(seed):
        return [tuple(fold.test) for fold in plan(anonymous(30, 30), Protocol(divisions=100, seed=seed)).folds]

    assert len(set(tests(0))) == 500
    assert tests(0) == tests(0) != tests(1)


def test_the_split_is_two_to_one():
    data = anonymous(24, 3)
    for train, test, _ in plan(data, Protocol("split")).folds:
        assert (np.bincount(data.labels[train]).tolist(), np.bincount(data.labels[test]).tolist()) == ([16, 2], [8, 1])
        assert not set(train) & set(test)


@pytest.mark.parametrize(("name", "taught"), [(None, 12), ("few-takes", 3)])
def test_nobody_is_on_both_sides(people, name, taught):
    folds = plan(people, Protocol(name, takes=1)).folds
    assert {fold.group for fold in folds} == {"subject a", "subject b", "subject c"}
    for train, test, _ in folds:
        assert (len(train), len(test)) == (taught, 6)
        assert not set(people.subjects[train]) & set(people.subjects[test])


def test_nested_tuning_stays_inside_the_teaching_side(people):
    outer = plan(people, Protocol()).folds[0]
    for train, test, _ in tuning_folds(people, outer.train, by_subject=True, seed=0):
        assert sorted([*train, *test]) == outer.train.tolist()
        assert not set(people.subjects[train]) & set(people.subjects[test])


def test_too_few_takes_are_explained():
    assert "Never tested, for lack of takes: c1." in plan(anonymous(4, 1), Protocol()).notes
    with pytest.raises(EvaluationError, match="does not say who made each take"):
        plan(anonymous(4, 4), Protocol("subjects"))
    with pytest.raises(EvaluationError, match="at least 2"):
        plan(anonymous(1, 1), Protocol())
    with pytest.raises(EvaluationError, match="at least 4"):
        plan(anonymous(3, 3), Protocol("few-takes"))
