"""Gives people's joints and hands to the spotter in `recognizers`, and turns what it finds into events."""

from .demonstration import Demonstration, demonstrated
from .model import GestureModel, Model, learn
from .spotter import PersonSpotter

__all__ = ["Demonstration", "GestureModel", "Model", "PersonSpotter", "demonstrated", "learn"]
