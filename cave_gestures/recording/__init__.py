"""Recordings: in memory, on disk, and converted from other formats."""

from .recording import Recording
from .storage import Header

__all__ = ["Header", "Recording"]
