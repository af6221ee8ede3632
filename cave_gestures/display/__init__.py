"""Draws the scene on the room's screens, or a preview of them."""

from .display import VIEWS, Display, open_display, window_sizes

__all__ = ["VIEWS", "Display", "open_display", "window_sizes"]
