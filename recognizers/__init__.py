"""Recognition algorithms on plain arrays, as scikit-learn estimators."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .path_classifier import PathClassifier

__all__ = ["PathClassifier"]


def __getattr__(name: str) -> object:
    """scikit-learn takes a second to import, and the compiled helpers here do not need it."""
    if name != "PathClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .path_classifier import PathClassifier

    return PathClassifier
