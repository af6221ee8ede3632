"""Tells whether a program calls `init()` itself, or is an ordinary one that has to be put on the walls."""

import re
import sys
from pathlib import Path


def calls_init(script: Path) -> bool:
    """Whether the script, or a module that it has loaded from its own folder, names both our package and `init`."""
    folder, ours = script.absolute().parent, Path(__file__).parents[1]
    loaded = (
        Path(spec.origin)
        for each in list(sys.modules.values())
        if (spec := getattr(each, "__spec__", None)) and spec.origin
    )
    own = (
        file
        for file in loaded
        if file.suffix == ".py"
        and file.is_relative_to(folder)
        and not file.is_relative_to(ours)
        and "site-packages" not in file.parts
    )
    texts = (file.read_bytes() for file in (script, *own) if file.is_file())
    return any(b"cave_gestures" in text and re.search(rb"\binit\b", text) for text in texts)
