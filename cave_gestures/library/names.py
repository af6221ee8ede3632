"""Gesture names. They are stored inside files, and never become part of a path as typed."""

import re
import unicodedata
from collections.abc import Container
from itertools import chain, count

from ..errors import LibraryError

LONGEST_NAME, MIRRORED = 64, "-mirrored"
_OPPOSITES = {"left": "right", "right": "left", "cw": "ccw", "ccw": "cw", "clockwise": "anticlockwise"}
_OPPOSITES |= dict.fromkeys(("anticlockwise", "counterclockwise"), "clockwise")


def fold(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().lower())


def gesture_name(typed: str) -> str:
    name = fold(typed)
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise LibraryError(f"a gesture's name must be 1 to {LONGEST_NAME} printable characters, not {typed!r}")
    return name


def free_name(name: str, taken: Container[str]) -> str:
    """`name`, or else `name-2` and so on."""
    numbered = (f"{name[: LONGEST_NAME - 1 - len(str(n))]}-{n}" for n in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def mirror_name(name: str) -> str:
    opposite = re.sub(rf"(?<![^\W_])({'|'.join(_OPPOSITES)})(?![^\W_])", lambda word: _OPPOSITES[word[0]], name)
    if opposite != name or name.endswith(MIRRORED):
        return (opposite if opposite != name else name.removesuffix(MIRRORED))[:LONGEST_NAME]
    return name[: LONGEST_NAME - len(MIRRORED)] + MIRRORED


def folder_hint(name: str) -> str:
    """A safe likeness of the name, for people who browse the folder."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain))[:32]


def performer_name(text: str) -> str:
    """Folded, so that one person is not taken for two."""
    if len(name := fold(text)) > 64 or not name.isprintable():
        raise LibraryError(f"a performer's name must be printable and 64 characters at most, and {text[:80]!r} is not")
    return name
