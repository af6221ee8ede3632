"""The HAGR-D classifier."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from ..checks import check_choice, check_count, check_fitted, check_seed, number_classes
from ..compiled import Array
from . import cipbr, selector, swarm
from .nearest import WarpingIndex
from .segmentation import SEGMENTATIONS, masks

MODES = ("refine", "vote", "dtw", "hmm")
WARPED = ("raw", "selected", "flat")
SMALLEST_SIZE = 2  # an angle and a distance


class HagrD(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies signs by their outlines. A sign is (frames, height, width) with 0 for background, or one image.

    mode: time warping finds the `candidates` nearest takes, and then, with "refine" (the paper's prose), the HMMs of
        their classes judge the query. With "vote" (its Algorithm 1) the HMMs classify each candidate, and the
        commonest answer wins. "dtw" takes the nearest alone, and "hmm" asks every class's HMM.
    dimensions: how many values of each frame's signature are kept. With None a particle swarm chooses.
    selection: "window" is the paper's selector; "even" spreads the kept values evenly.
    warped: whether time warping aligns frames of "raw" signatures filled out with zeros, frames of "selected" values,
        or the raw values of all frames as one "flat" series, which is slow.
    circle: when the circle through the highest point leaves the hand, its radius comes from a "triangle", or is that
        of the largest one "inscribed" about the centre.
    hands: whether "all" the regions of a frame are outlined as one, or only the "largest".
    segmentation: "otsu" for grey camera images. Colour ones, (frames, height, width, 3), always get it.
    """

    def __init__(
        self,
        mode: str = "refine",
        *,
        candidates: int = 5,
        states: int = 3,
        iterations: int = 100,
        dimensions: int | None = None,
        selection: str = "window",
        warped: str = "raw",
        circle: str = "triangle",
        hands: str = "all",
        segmentation: str = "depth",
        random_state: int = 0,
    ) -> None:
        self.mode = mode
        self.candidates = candidates
        self.states = states
        self.iterations = iterations
        self.dimensions = dimensions
        self.selection = selection
        self.warped = warped
        self.circle = circle
        self.hands = hands
        self.segmentation = segmentation
        self.random_state = random_state

    def fit(self, signs: Sequence[ArrayLike], labels: ArrayLike) -> Self:
        self._check_parameters()
        classes, self.numbers_ = number_classes(signs, labels)
        described = list(self._signatures(signs))
        frames = [signature for sign in described for signature in sign]
        self.corners_ = max(1, *(len(signature) // 2 for signature in frames))
        self.dimensions_ = self.dimensions or self._search_size(frames)
        selected, warped = zip(*map(self._views, described), strict=True)
        if self.mode != "hmm":
            self.index_ = WarpingIndex(warped)
        if self.mode != "dtw":
            from .markov import ClassModels  # hmmlearn is an extra on Windows

            by_class = [[selected[n] for n in np.flatnonzero(self.numbers_ == k)] for k in range(len(classes))]
            self.models_ = ClassModels(by_class, self.states, self.iterations, self.random_state)
        if self.mode == "vote":  # what the HMMs say of a stored take does not depend on the query
            self.votes_ = np.array([self.models_.likeliest(sequence) for sequence in selected])
        self.classes_ = classes
        return self

    def predict(self, signs: Sequence[ArrayLike]) -> Array:
        numbers = []
        for selected, warped in self.sequences(signs):
            count = 1 if self.mode == "dtw" else self.candidates
            nearest = np.empty(0, int) if self.mode == "hmm" else self.index_.nearest(warped, count)
            numbers.append(self.decide(self.mode, selected, nearest))
        return np.asarray(self.classes_[numbers])

    def sequences(self, signs: Sequence[ArrayLike]) -> list[tuple[Array, Array]]:
        """For each sign, what the HMMs see and what time warping sees, each (frames, values)."""
        check_fitted(self)
        return list(map(self._views, self._signatures(signs)))

    def decide(self, mode: str, selected: Array, nearest: Array) -> int:
        """An index into `classes_`, given the nearest takes in order. Once fitted for "vote", it can in any mode."""
        if mode == "hmm":
            return self.models_.likeliest(selected)
        if mode == "dtw":
            return int(self.numbers_[nearest[0]])
        if mode == "vote":  # a tie goes to the nearer
            return int(Counter(self.votes_[nearest].tolist()).most_common(1)[0][0])
        return self.models_.likeliest(selected, list(dict.fromkeys(self.numbers_[nearest].tolist())))

    def _signatures(self, signs: Sequence[ArrayLike]) -> Iterator[list[Array]]:
        for index, sign in enumerate(signs):
            try:
                frames = masks(sign, self.segmentation)
            except ValueError as error:
                raise ValueError(f"sign {index} {error}") from error
            yield cipbr.signatures(frames, self.hands, self.circle)

    def _search_size(self, frames: list[Array]) -> int:
        vectors = selector.select(frames, swarm.DIMENSIONS, self.selection, self.random_state)
        return max(int(swarm.best_particle(vectors, self.random_state).sum()), SMALLEST_SIZE)

    def _views(self, signatures: list[Array]) -> tuple[Array, Array]:
        selected = selector.select(signatures, self.dimensions_, self.selection, self.random_state)
        if self.warped == "flat":
            return selected, np.concatenate([*signatures, [0.0]])[:, None]  # never empty
        return selected, selected if self.warped == "selected" else selector.pad(signatures, self.corners_)

    def _check_parameters(self) -> None:
        check_choice("mode", self.mode, MODES)
        check_choice("selection", self.selection, selector.SELECTIONS)
        check_choice("warped", self.warped, WARPED)
        check_choice("circle", self.circle, cipbr.CIRCLES)
        check_choice("hands", self.hands, cipbr.HANDS)
        check_choice("segmentation", self.segmentation, SEGMENTATIONS)
        check_count("candidates", self.candidates, 1, 1000)
        check_count("states", self.states, 1, 100)
        check_count("iterations", self.iterations, 1, 10_000)
        check_seed(self.random_state)
        if self.dimensions is not None:
            check_count("dimensions", self.dimensions, 1, 200)
