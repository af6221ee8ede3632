"""Finds taught gestures in a stream of joints, and rejects everything else."""

from .model import Lesson, Model, learn
from .spotter import Spotter
from .trail import Moment, Trail
from .trimming import Movement, find_movement

__all__ = ["Lesson", "Model", "Moment", "Movement", "Spotter", "Trail", "find_movement", "learn"]
