"""Finds gestures that cannot be told apart, which silence each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ..geometry import Array
from ..spotting import Demonstration, Lesson, Model
from .coaching import try_take, without_some
from .study import Study
from .takes import Take, sketch

SAME_PATH = 0.7  # the distance between two outlines of size 1, beyond which gestures are not worth trying together
PLAINLY = 0.75  # a score; in a small library, a circle may pass for a triangle with less
MOST_RIVALS, COMPARED_TAKES, TRIED_TAKES = 3, 32, 2


def _outline(shown: Demonstration) -> Array:
    """Both hands' paths, of size 1 and about their middles. It is 0 for a gesture that stays on the spot."""
    if shown.movement is None:
        return np.zeros(1)
    paths = np.array(sketch(shown))
    paths -= paths.mean(axis=1, keepdims=True)
    return np.asarray(paths.ravel() / (np.linalg.norm(paths) + 1e-9))


class _Neighbours:
    """Only gestures of one type that go about the same way are tried together, so that the cost stays linear."""

    def __init__(self, lessons: Mapping[str, Lesson]) -> None:
        groups = defaultdict[tuple[str, int], list[tuple[str, Array]]](list)
        for name, lesson in lessons.items():
            for outline in map(_outline, lesson.takes[-COMPARED_TAKES:]):
                groups[lesson.type, outline.size].append((name, outline))
        self._lessons = lessons
        self._groups = {
            key: ([name for name, _ in each], np.array([at for _, at in each])) for key, each in groups.items()
        }

    def of(self, shown: Demonstration) -> dict[str, Lesson]:
        outline = _outline(shown)
        names, outlines = self._groups.get((shown.type, outline.size), ([], np.empty((0, outline.size))))
        distances = (
            np.sqrt(np.maximum(2 - 2 * np.abs(outlines @ outline), 0)) * outline.any()
        )  # a wave may start either way
        nearest = list(dict.fromkeys(names[n] for n in np.argsort(distances) if distances[n] < SAME_PATH))
        return {name: self._lessons[name] for name in nearest[: MOST_RIVALS + 1 if shown.type == "path" else None]}


def look_alikes(study: Study, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each pair of one of those gestures and another that rivals it on takes which were left out of training."""
    lessons, found = study.lessons(), set[tuple[str, str]]()
    neighbours = _Neighbours(lessons)
    for name in (name for name in names if name in lessons):
        peers = {other: lesson for other, lesson in neighbours.of(lessons[name].takes[-1]).items() if other != name}
        rivals, takes = set(peers), study.gestures[name]
        for number in list(takes)[-TRIED_TAKES:]:
            if rivals:
                rest = [take.shown for other, take in takes.items() if other != number and take.shown]
                model = Model.of(peers | (without_some(lessons[name], name, rest) if rest else {}), study.recognisers)
                rivals &= try_take(takes[number], name, model).rivals
        for rival in sorted(rival for rival in rivals if (rival, name) not in found):
            found.add((name, rival))
            yield name, rival


def shown_by(study: Study, takes: Sequence[Take]) -> str | None:
    """The gesture that the library plainly takes those for already."""
    model = Model.of(study.lessons(), study.recognisers)
    for name in sorted(try_take(takes[0], "", model).rivals):
        trials = [try_take(take, name, model) for take in takes[:TRIED_TAKES]]
        if all(trial.recognised and (trial.score or 0) >= PLAINLY for trial in trials):
            return name
    return None
