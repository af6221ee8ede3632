"""Finds and imports the class that a plug-in's name stands for."""

import os
import re
import sys
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..errors import PluginError

SOURCES, RECOGNISERS = "cave_gestures.sources", "cave_gestures.recognisers"  # the groups of entry points
SCENE_FOLDER = "CAVE_GESTURES_SCENE_FOLDER"  # tells a worker, in its environment, where the scene's script is
_REFERENCE = re.compile(r"((?:[^\W\d]\w*\.)*[^\W\d]\w*:[^\W\d]\w*)(?::(.*))?", re.DOTALL)


@cache
def installed(group: str) -> dict[str, str]:
    """The module:Class of each entry point in a group, by its name. Nothing is imported."""
    from importlib.metadata import entry_points  # slow, and most runs use only what is built in

    return {point.name: point.value for point in entry_points(group=group)}


def split_reference(text: str) -> tuple[str, str] | None:
    """Parts module:Class:settings into module:Class and its settings. It is None for any other text."""
    return (found[1], found[2] or "") if (found := _REFERENCE.fullmatch(text)) else None


def scene_folder() -> str:
    return os.environ.get(SCENE_FOLDER) or str(Path(sys.argv[0] if sys.argv else "").absolute().parent)


def folder_of(reference: str) -> str | None:
    """The scene's folder or the working folder, if the module is there, and None if it is installed."""
    package = reference.partition(":")[0].partition(".")[0]
    folders = [scene_folder(), str(Path.cwd())]
    if (
        (spec := find_spec(package))
        and spec.origin
        and not any(_is_top_of(spec.origin, package, each) for each in folders)
    ):
        return None
    for folder in (folder for folder in folders if PathFinder.find_spec(package, [folder])):
        return folder
    if spec:
        return None
    raise PluginError(
        f"there is no module {package!r} among those installed, or in {' or '.join(dict.fromkeys(folders))}"
    )


def _is_top_of(origin: str, package: str, folder: str) -> bool:
    return Path(origin) in (Path(folder, f"{package}.py"), Path(folder, package, "__init__.py"))


def load(reference: str, folder: str | None = None) -> Any:
    """Imports a module:Class. `folder` is searched after what is installed, so that it shadows nothing."""
    module, _, name = reference.partition(":")
    if folder and folder not in sys.path:
        sys.path.append(folder)
    try:
        return getattr(import_module(module), name)
    except Exception as error:  # whatever the plug-in's own code raises
        raise PluginError(f"cannot load {reference}: {type(error).__name__}: {error}") from error
