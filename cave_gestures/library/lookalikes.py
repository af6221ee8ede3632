"""Finds gestures that cannot be told apart, which silence each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nlargest

import numpy as np

from ..geometry import Array
from ..spotting import Demonstration, GestureModel, Model
from .coaching import try_take, without_some
from .takes import Take, sketch
from .training import TrainingCache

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

    def __init__(self, gesture_models: Mapping[str, GestureModel]) -> None:
        groups = defaultdict[tuple[str, int], list[tuple[str, Array]]](list)
        for name, gesture in gesture_models.items():
            for outline in map(_outline, gesture.takes[-COMPARED_TAKES:]):
                groups[gesture.type, outline.size].append((name, outline))
        self._gesture_models = gesture_models
        self._groups = {
            key: ([name for name, _ in each], np.array([at for _, at in each])) for key, each in groups.items()
        }

    def of(self, shown: Demonstration) -> dict[str, GestureModel]:
        if shown.type == "pose":
            odds = {name: each.pose.fit(shown.arms)[0] for name, each in self._gesture_models.items() if each.pose}
            return {name: self._gesture_models[name] for name in nlargest(MOST_RIVALS + 1, odds, odds.__getitem__)}
        outline = _outline(shown)
        names, outlines = self._groups.get((shown.type, outline.size), ([], np.empty((0, outline.size))))
        alike = np.abs(outlines @ outline)  # a wave may start either way
        distances = np.sqrt(np.maximum(2 - 2 * alike, 0)) * outline.any()
        nearest = list(dict.fromkeys(names[n] for n in np.argsort(distances) if distances[n] < SAME_PATH))
        return {
            name: self._gesture_models[name] for name in nearest[: MOST_RIVALS + 1 if shown.type == "path" else None]
        }


def _is_plainly(take: Take, name: str, model: Model) -> bool:
    trial = try_take(take, name, model)
    return trial.recognised and (trial.score or 0) >= PLAINLY


def look_alikes(training: TrainingCache, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each pair of one of those gestures and another that rivals it on takes which were left out of training."""
    gesture_models, found = training.gesture_models(), set[tuple[str, str]]()
    neighbours = _Neighbours(gesture_models)
    for name in (name for name in names if name in gesture_models):
        peers = {
            other: gesture for other, gesture in neighbours.of(gesture_models[name].takes[-1]).items() if other != name
        }
        rivals, takes = set(peers), training.gestures[name]
        for number in list(takes)[-TRIED_TAKES:]:
            if rivals:
                rest = [take.shown for other, take in takes.items() if other != number and take.shown]
                model = Model.of(
                    peers | (without_some(gesture_models[name], name, rest) if rest else {}), training.recognisers
                )
                rivals &= try_take(takes[number], name, model).rivals
                if not rest:  # with nothing of its own to lose to, a rival has to take it plainly
                    rivals = {rival for rival in rivals if _is_plainly(takes[number], rival, model)}
        for rival in sorted(rival for rival in rivals if (rival, name) not in found):
            found.add((name, rival))
            yield name, rival


def shown_by(training: TrainingCache, takes: Sequence[Take]) -> str | None:
    """The gesture that the library plainly takes those for already."""
    model = Model.of(training.gesture_models(), training.recognisers)
    for name in sorted(try_take(takes[0], "", model).rivals):
        if all(_is_plainly(take, name, model) for take in takes[:TRIED_TAKES]):
            return name
    return None
