"""Our default classifier for hand shapes that are held still."""

import numpy as np
from numpy.typing import ArrayLike

from .compiled import Array
from .hand_features import hand_image, histograms, joined, patch
from .kernel_ridge import GaussianRidgeClassifier

SIZE, CELLS = 64, 8
VIEWS = (0.0, 1.0)  # as it leans, which tells some shapes apart, and upright, which forgives a tilt


class PostureClassifier(GaussianRidgeClassifier):
    """A posture is (height, width): depth in any unit, or a mask, with 0 for background. Sizes may differ.

    Two hands in one image are one shape. One example of each class is enough.
    """

    def _describe(self, sample: ArrayLike, index: int) -> Array:
        image = hand_image(sample, f"posture {index}")
        return np.array([joined(*histograms(patch(image, SIZE, upright), CELLS)) for upright in VIEWS])
