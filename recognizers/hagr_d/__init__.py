"""HAGR-D: hand outlines, time warping and hidden Markov models."""

from .estimator import HagrD
from .segmentation import otsu

__all__ = ["HagrD", "otsu"]
