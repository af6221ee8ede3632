"""Teaching, trying and managing gestures from inside the scene."""

from .studio import Studio

__all__ = ["Studio"]
