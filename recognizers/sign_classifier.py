"""Our default classifier for signs: hand shapes that move or change."""

from numpy.typing import ArrayLike

from .compiled import Array
from .hand_features import checked_images
from .kernel_ridge import GaussianRidgeClassifier
from .sign_features import describe_sign


class SignClassifier(GaussianRidgeClassifier):
    """A sign is (frames, height, width): depth in any unit, or masks, with 0 for background. Sizes may differ.

    Frames may be empty or show two hands. One example of each class is enough.
    """

    def _describe(self, sample: ArrayLike, index: int) -> Array:
        return describe_sign(checked_images(sample, f"sign {index}", dimensions=3))[None]
