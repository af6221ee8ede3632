"""The CAVE3D trajectory method: resampled paths or their statistics, SVD, and an SVM."""

from .estimator import TrajectorySVM

__all__ = ["TrajectorySVM"]
