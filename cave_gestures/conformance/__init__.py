"""Tests that every source and every recogniser must pass. A plug-in's own tests inherit from these classes."""

from .recognisers import RecogniserSuite
from .sources import SourceSuite

__all__ = ["RecogniserSuite", "SourceSuite"]
