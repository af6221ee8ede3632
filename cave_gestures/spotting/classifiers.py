"""The recognisers that a library has chosen, fitted to its takes."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from recognizers.spotting.features import BOTH

from ..errors import CaveError, PluginError
from ..geometry import Array
from ..gesture_types import SPOTTER, TYPES, GestureType
from ..plugins.classifiers import parse
from .demonstration import Demonstration
from .types import LEARNERS


class Classifiers:
    """There is one for each type and number of hands that has more than one gesture."""

    def __init__(
        self, gestures: Sequence[Sequence[Demonstration]], chosen: Mapping[GestureType, str], folder: str | None = None
    ) -> None:
        groups = defaultdict[tuple[GestureType, bool], list[tuple[Demonstration, int]]](list)
        for number, takes in enumerate(gestures):
            for take in takes:
                groups[take.type, take.channel == BOTH].append((take, number))
        self._fitted: dict[tuple[GestureType, bool], Any] = {}
        for (type, two_handed), examples in groups.items():
            choice, numbers = (
                parse(chosen.get(type, TYPES[type].recognisers[0]), type),
                [number for _, number in examples],
            )
            if choice.name != SPOTTER and len(set(numbers)) > 1:
                samples, classifier = (
                    [LEARNERS[type].sample(take) for take, _ in examples],
                    choice.estimator(type, folder),
                )
                try:
                    classifier.fit(samples, numbers)
                    classifier.predict(samples[:1])  # compiles now, and not in the middle of a gesture
                except CaveError:
                    raise
                except Exception as error:  # a plug-in may raise anything
                    raise PluginError(f"{choice} cannot learn these {type}s: {error}") from error
                self._fitted[type, two_handed] = classifier

    def name(self, type: GestureType, two_handed: bool, sample: Callable[[], Array], spotted: int) -> int:
        """The number of the gesture that a sample shows, which is the `spotted` one where there is no classifier."""
        classifier = self._fitted.get((type, two_handed))
        return spotted if classifier is None else int(classifier.predict([sample()])[0])
