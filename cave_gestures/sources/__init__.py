"""Where frames come from. Importing this loads no driver and compiles nothing."""

from .registry import check_source, open_source
from .source import Source

__all__ = ["Source", "check_source", "open_source"]
