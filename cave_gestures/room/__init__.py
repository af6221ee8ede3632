"""The room: its screens, the windows that feed them, and the sensor."""

from .description import Room
from .screen import Screen
from .window import Viewport, Window

__all__ = ["Room", "Screen", "Viewport", "Window"]
