"""Ready-made ways to handle a scene and move through it. Each depends on the snapshots alone."""

from .each_frame import EachFrame
from .fly import Fly
from .grab import Grab
from .guide import Guide
from .panels import Caption, Menu
from .scale_and_turn import ScaleAndTurn
from .select import Select
from .teleport import Teleport

__all__ = ["Caption", "EachFrame", "Fly", "Grab", "Guide", "Menu", "ScaleAndTurn", "Select", "Teleport"]
