"""The trajectory classifier."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

from ..checks import check_choice, check_count, check_fitted, check_number, check_seed, number_classes
from ..compiled import Array
from .features import COUNT, features
from .kernels import KERNELS, Kernel
from .machine import Machine
from .reduction import Reduction
from .relative import SAMPLES, SPACINGS, relative

WIDTHS = {"relative": 3 * SAMPLES, "features": COUNT}
LARGEST = 1e9  # of C, gamma and coef0, which keeps every kernel finite
PENALTIES = (1, 10, 100)
GRIDS: dict[str, dict[str, tuple[float, ...]]] = {
    "linear": {"C": (*PENALTIES, 1000)},
    "polynomial": {"C": PENALTIES, "degree": (2, 3, 4)},
    "rbf": {"C": PENALTIES, "gamma": (0.25, 1, 4)},
    "sigmoid": {"C": PENALTIES, "gamma": (0.1, 0.3, 1)},
    "wavelet": {"C": PENALTIES, "gamma": (0.06, 0.25, 1)},
    "neighbours": {"neighbours": (1, 3, 5, 9)},
    "forest": {"trees": (30, 100, 300)},
    "network": {"hidden": (16, 64, 256)},
}
CLASSIFIERS = ("svm", "neighbours", "forest", "network")


class TrajectorySVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies paths. A path is (frames, 3), and lengths may differ.

    representation: "relative" is 40 steps, or 120 values; "features" is 49 statistics of them.
    dimensions: how many are kept by SVD; None skips it.
    normalise: whether each path is brought to unit size, attributes are centred, and features are standardised.
    spacing: whether the 40 steps are equal in "length" or in "time".
    classifier: "svm", or to compare with it "neighbours", "forest" or "network", sized by `neighbours`, `trees` and
        `hidden`.
    kernel: "linear", "polynomial", "rbf", "sigmoid" or "wavelet". `C`, `gamma`, `degree` and `coef0` are as in
        scikit-learn, on rows whose total variance is 1. With None, `coef0` is 1, or -1 for the sigmoid.
    """

    def __init__(
        self,
        kernel: str = "rbf",
        *,
        representation: str = "relative",
        dimensions: int | None = None,
        normalise: bool = True,
        spacing: str = "length",
        classifier: str = "svm",
        C: float = 10.0,
        gamma: float = 0.5,
        degree: int = 3,
        coef0: float | None = None,
        neighbours: int = 1,
        trees: int = 100,
        hidden: int = 64,
        random_state: int = 0,
    ) -> None:
        self.kernel = kernel
        self.representation = representation
        self.dimensions = dimensions
        self.normalise = normalise
        self.spacing = spacing
        self.classifier = classifier
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.neighbours = neighbours
        self.trees = trees
        self.hidden = hidden
        self.random_state = random_state

    def fit(self, paths: Sequence[ArrayLike], labels: ArrayLike) -> Self:
        self._check_parameters()
        classes, numbers = number_classes(paths, labels)
        rows = self.describe(paths)
        standardise = self.normalise and self.representation == "features"  # steps already share one unit
        self.reduction_ = Reduction(rows, self.normalise, standardise, self.dimensions)
        learner = self._learner(len(rows)) if len(classes) > 1 else DummyClassifier()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the limits on iterations are deliberate
            warnings.filterwarnings("ignore", "The number of unique classes")  # one take of each is allowed
            self.learner_ = learner.fit(self.reduction_(rows), numbers)
        self.classes_ = classes
        return self

    def predict(self, paths: Sequence[ArrayLike]) -> Array:
        check_fitted(self)
        numbers = self.learner_.predict(self.reduction_(self.describe(paths))) if len(paths) else []
        return np.asarray(self.classes_[numbers])

    def describe(self, paths: Sequence[ArrayLike]) -> Array:
        """(paths, 120) or (paths, 49), before anything that is learnt."""
        steps = np.empty((len(paths), SAMPLES, 3))
        for index, given in enumerate(paths):
            path = np.ascontiguousarray(given, dtype=float)
            if path.shape[1:] != (3,) or len(path) < 2:
                raise ValueError(f"path {index} must have shape (frames, 3) with at least 2 frames, not {path.shape}")
            if not relative(path, self.spacing == "length", bool(self.normalise), steps[index]):
                raise ValueError(f"path {index} holds NaN or infinity")
        return features(steps) if self.representation == "features" else steps.reshape(-1, 3 * SAMPLES)

    def search_grid(self) -> dict[str, tuple[float, ...]]:
        """The values worth trying for this kernel or classifier, as `GridSearchCV` takes them."""
        self._check_parameters()
        return dict(GRIDS[self.kernel if self.classifier == "svm" else self.classifier])

    def _learner(self, examples: int) -> Any:
        if self.classifier == "neighbours":
            return KNeighborsClassifier(min(self.neighbours, examples), weights="distance", algorithm="brute")
        if self.classifier == "forest":
            return RandomForestClassifier(self.trees, random_state=self.random_state)
        if self.classifier == "network":
            return MLPClassifier((self.hidden,), solver="lbfgs", alpha=0.01, random_state=self.random_state)
        coef0 = (-1 if self.kernel == "sigmoid" else 1) if self.coef0 is None else self.coef0
        return Machine(partial(Kernel, name=self.kernel, gamma=self.gamma, degree=self.degree, coef0=coef0), self.C)

    def _check_parameters(self) -> None:
        check_choice("kernel", self.kernel, KERNELS)
        check_choice("representation", self.representation, WIDTHS)
        check_choice("normalise", self.normalise, (True, False))
        check_choice("spacing", self.spacing, SPACINGS)
        check_choice("classifier", self.classifier, CLASSIFIERS)
        check_number("C", self.C, 0, LARGEST)
        check_number("gamma", self.gamma, 0, LARGEST)
        check_number("coef0", 0 if self.coef0 is None else self.coef0, -LARGEST, LARGEST)
        check_count("degree", self.degree, 1, 10)
        for name in ("neighbours", "trees", "hidden"):
            check_count(name, getattr(self, name), 1, 10_000)
        check_seed(self.random_state)
        if self.dimensions is not None:
            check_count("dimensions", self.dimensions, 1, WIDTHS[self.representation])
