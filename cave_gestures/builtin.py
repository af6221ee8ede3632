"""Rooms and libraries that ship with the product are asked for by name; anything else is a path."""

from importlib.resources import files
from pathlib import Path

ASSETS = Path(str(files("cave_gestures.assets")))


def built_in(kind: str) -> dict[str, Path]:
    """`kind` is "rooms" or "libraries"."""
    return {path.stem: path for path in sorted((ASSETS / kind).iterdir())}
