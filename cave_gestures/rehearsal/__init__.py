"""Runs a scene in a test, frame by frame. `cave_gestures.testing` makes pytest fixtures of this."""

from .borrowing import offscreen_showbase
from .rehearsal import Rehearsal

__all__ = ["Rehearsal", "offscreen_showbase"]
