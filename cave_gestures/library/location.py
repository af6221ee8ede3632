"""Built-in libraries never change. The first change to one makes the user's own copy, which then has its name."""

import logging
import tempfile
from pathlib import Path

import platformdirs

from ..atomic import patiently
from ..builtin import built_in, user_folder
from ..errors import LibraryError

log = logging.getLogger("cave_gestures")


def _copy_of(name: str) -> Path:
    return user_folder() / "libraries" / name


def exchange_folder() -> Path:
    """Where the studio, which has no file dialog, exports libraries and looks for others to merge."""
    return platformdirs.user_documents_path() / "cave-gestures"


def find_library(name: str | Path) -> Path:
    if isinstance(name, str) and (shipped := built_in("libraries").get(name)):
        return _copy_of(name) if _copy_of(name).exists() else shipped
    return Path(name)


def describe_library(path: Path) -> str:
    if is_built_in(path):
        return f"{path.resolve().name} (built in)"
    if path.name in built_in("libraries") and path.resolve() == _copy_of(path.name).resolve():
        return f"your own copy of the built-in {path.name}, in {path}"
    return str(path.absolute())


def is_built_in(path: Path) -> bool:
    return path.resolve() in (each.resolve() for each in built_in("libraries").values())


def own_copy(shipped: Path) -> Path:
    copy = _copy_of(shipped.resolve().name)
    try:
        if not copy.exists():
            _copy(shipped, copy)
            log.warning("the built-in library %r is now your own copy, in %s", copy.name, copy)
    except OSError as error:
        if not copy.exists():  # or else another process has just made it
            raise LibraryError(f"cannot make your own copy of {copy.name!r} in {copy}: {error.strerror}") from error
    return copy


def _copy(shipped: Path, copy: Path) -> None:
    """Contents only: an installed package may be read-only."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=copy.parent) as scratch:
        draft = Path(scratch) / copy.name
        for file in filter(Path.is_file, shipped.rglob("[!.]*")):
            target = draft / file.relative_to(shipped)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(file.read_bytes())
        patiently(lambda: draft.rename(copy))
