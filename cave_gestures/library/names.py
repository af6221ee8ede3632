"""Gesture names. They are stored inside files, and never become part of a path as typed."""

import re
import unicodedata

from ..errors import LibraryError

LONGEST_NAME = 64


def fold(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().lower())


def gesture_name(typed: str) -> str:
    name = fold(typed)
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise LibraryError(f"a gesture's name must be 1 to {LONGEST_NAME} printable characters, not {typed!r}")
    return name


def folder_hint(name: str) -> str:
    """A safe likeness of the name, for people who browse the folder."""
    return "-".join(re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()))[
        :32
    ]
