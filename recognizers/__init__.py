"""Recognition algorithms on plain arrays, as scikit-learn estimators."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .hagr_d import HagrD as HagrD
    from .path_classifier import PathClassifier as PathClassifier
    from .posture_classifier import PostureClassifier as PostureClassifier
    from .sign_classifier import SignClassifier as SignClassifier
    from .trajectory_svm import TrajectorySVM as TrajectorySVM

# Imported on first use: scikit-learn takes a second to load, and the compiled helpers here do not need it.
_HOMES = {
    "HagrD": "hagr_d",
    "PathClassifier": "path_classifier",
    "PostureClassifier": "posture_classifier",
    "SignClassifier": "sign_classifier",
    "TrajectorySVM": "trajectory_svm",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
