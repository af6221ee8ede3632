"""Refuses a piece's bad arguments when it is made, and not in some later frame."""

import math

from panda3d.core import NodePath


def check_positive(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 < value < math.inf:
            raise ValueError(f"{name} must be more than 0, not {value}")


def check_node(name: str, node: object) -> None:
    if not isinstance(node, NodePath):
        raise TypeError(f"{name} must be a NodePath, not {node!r}")
    if node.is_empty():
        raise ValueError(f"{name} is an empty NodePath; was it removed?")


def check_handlers(**handlers: object) -> None:
    """One whose name begins with "on_" may be None."""
    for name, handler in handlers.items():
        if not callable(handler) and (handler is not None or not name.startswith("on_")):
            raise TypeError(f"{name} must be a function, not {handler!r}")
