"""What every recogniser must do."""

from typing import Any

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from ..gesture_types import GestureType
from ..plugins.classifiers import parse
from ..plugins.loading import folder_of
from .samples import SAMPLES, Maker


class RecogniserSuite:
    """A subclass sets `name`, as `library recogniser` takes it, and the `type` of gesture that it is for."""

    name: str
    type: GestureType = "path"

    @pytest.fixture
    def estimator(self) -> Any:
        choice = parse(self.name, self.type)
        return choice.estimator(self.type, folder_of(choice.name) if ":" in choice.name else None)

    @pytest.fixture
    def samples(self) -> Maker:
        """Makes that many synthetic takes of each of three classes, and their labels."""
        return SAMPLES[self.type]

    def test_a_clone_has_learnt_nothing(self, estimator: Any, samples: Maker) -> None:
        assert estimator.fit(*samples(2)) is estimator
        with pytest.raises(NotFittedError):
            clone(estimator).predict(samples(1)[0])

    def test_it_learns_string_labels_and_leaves_its_input_alone(self, estimator: Any, samples: Maker) -> None:
        (taught, labels), (queries, truth) = samples(4), samples(3, seed=1)
        answers = estimator.fit(taught, labels.tolist()).predict(queries)
        assert estimator.classes_.tolist() == sorted(set(labels))
        assert (answers == truth).mean() > 0.85
        assert all(map(np.array_equal, taught + queries, samples(4)[0] + samples(3, seed=1)[0], strict=True))

    def test_answers_depend_on_nothing_but_the_last_fit(self, estimator: Any, samples: Maker) -> None:
        (taught, _), (queries, _) = samples(3), samples(3, seed=1)
        arbitrary = np.arange(len(taught)) % 4 * 10  # so that the answers hang on small differences
        expected = clone(estimator).fit(taught, arbitrary).predict(queries).tolist()
        estimator.fit(*samples(1, seed=2)).fit(taught, arbitrary)
        assert [estimator.predict([query])[0] for query in queries] == expected

    def test_one_example_of_each_class_is_enough(self, estimator: Any, samples: Maker) -> None:
        taught, labels = samples(1)
        assert estimator.fit(taught, labels).predict(taught).tolist() == labels.tolist()

    def test_it_works_in_cross_validation(self, estimator: Any, samples: Maker) -> None:
        assert cross_val_score(estimator, *samples(4), cv=2).mean() > 0.6  # chance is a third
