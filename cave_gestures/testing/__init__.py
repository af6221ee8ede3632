"""A pytest plugin that runs a scene frame by frame, with no window, sensor or worker."""

from .plugin import cave_scene, cave_showbase

__all__ = ["cave_scene", "cave_showbase"]
