"""The recognisers that a library has chosen. The spotter finds and rejects; they say which gesture it is."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import recognizers
from recognizers.spotting.features import BOTH

from ..events import RECOGNISERS, SPOTTER, GestureType
from ..geometry import Array
from .demonstration import Demonstration


class Judges:
    """There is one for each type and number of hands that has more than one gesture."""

    def __init__(self, gestures: Sequence[Sequence[Demonstration]], chosen: Mapping[GestureType, str]) -> None:
        groups = defaultdict[tuple[GestureType, bool], list[tuple[Demonstration, int]]](list)
        for number, takes in enumerate(gestures):
            for take in takes:
                groups[take.type, take.channel == BOTH].append((take, number))
        self._fitted: dict[tuple[GestureType, bool], Any] = {}
        for (type, two_handed), examples in groups.items():
            name, numbers = chosen.get(type, RECOGNISERS[type][0]), [number for _, number in examples]
            if name != SPOTTER and len(set(numbers)) > 1:
                samples = [take.sample for take, _ in examples]
                self._fitted[type, two_handed] = judge = getattr(recognizers, name)().fit(samples, numbers)
                judge.predict(samples[:1])  # compiles now, and not in the middle of a gesture

    def name(self, type: GestureType, two_handed: bool, sample: Callable[[], Array], spotted: int) -> int:
        judge = self._fitted.get((type, two_handed))
        return spotted if judge is None else int(judge.predict([sample()])[0])
