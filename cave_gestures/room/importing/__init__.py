"""Turns other tools' descriptions of a room into ours."""

from .files import Imported, import_room

__all__ = ["Imported", "import_room"]
