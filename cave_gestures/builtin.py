"""Rooms and libraries that ship with the product are asked for by name; anything else is a path."""

from importlib.resources import files
from pathlib import Path

import platformdirs

ASSETS = Path(str(files("cave_gestures.assets")))


def built_in(kind: str) -> dict[str, Path]:
    """`kind` is "rooms" or "libraries"."""
    return {path.stem: path for path in sorted((ASSETS / kind).iterdir())}


def user_folder() -> Path:
    """Where the user's changes to what is built in are kept."""
    return platformdirs.user_data_path("cave-gestures", appauthor=False)
