"""Finds taught gestures in a stream of joints and hand shapes, and rejects everything else."""

from .demonstration import Demonstration, demonstrated, moments
from .model import Lesson, Model, learn
from .spotter import Spotter
from .trail import Moment, Trail
from .trimming import Movement, find_movement

__all__ = [
    "Demonstration", "Lesson", "Model", "Moment", "Movement", "Spotter", "Trail",
    "demonstrated", "find_movement", "learn", "moments",
]  # fmt: skip
