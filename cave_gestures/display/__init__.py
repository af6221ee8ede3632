"""Draws the scene on the room's screens, or a preview of them."""

from .display import VIEWS, Display, open_display, window_sizes
from .stereo import head_orientation

__all__ = ["VIEWS", "Display", "head_orientation", "open_display", "window_sizes"]
