"""Gives people's joints and hands to the spotter in `recognizers`, and turns what it finds into events."""

from .demonstration import Demonstration
from .model import Model, learn
from .spotter import PersonSpotter
from .types import LEARNERS
from .types.learner import GestureModel

__all__ = ["LEARNERS", "Demonstration", "GestureModel", "Model", "PersonSpotter", "learn"]
