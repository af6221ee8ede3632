"""Knows a take by its frames, so that a library stores each take once."""

import gzip
import hashlib
import io
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from ..recording.storage import SUFFIX, UNREADABLE

SETTLED_SECONDS = 2.5  # a folder's time of change is that coarse on some disks, and is trusted only once it is older


def fingerprint(take: bytes | Path) -> bytes | None:
    """Of the frames alone, however they were compressed. It is None for a damaged take."""
    source: IO[bytes] | Path = io.BytesIO(take) if isinstance(take, bytes) else take
    try:
        with gzip.open(source) as stream:
            stream.seek(4 + int.from_bytes(stream.read(4), "little"))  # past the header
            return hashlib.file_digest(stream, "sha256").digest()
    except UNREADABLE:
        return None


class Fingerprints:
    """Reads each file once, and lists a folder again only when it has changed."""

    def __init__(self) -> None:
        self._files: dict[str, dict[tuple[str, int], bytes | None]] = {}
        self._folders: dict[str, tuple[int | None, dict[bytes | None, int]]] = {}

    def within(self, folder: Path) -> dict[bytes | None, int]:
        """The number of each take in a gesture's folder, by its fingerprint."""
        try:
            changed = os.stat(name := str(folder)).st_mtime_ns  # noqa: PTH116
        except FileNotFoundError:
            return {}
        if (known := self._folders.get(name)) is None or known[0] != changed:
            with os.scandir(name) as entries:
                numbers = self._read(name, (entry for entry in entries if entry.name.removesuffix(SUFFIX).isdecimal()))
            known = self._folders[name] = changed if time.time() - changed / 1e9 > SETTLED_SECONDS else None, numbers
        return known[1]

    def _read(self, folder: str, entries: Iterable[os.DirEntry[str]]) -> dict[bytes | None, int]:
        before, now = self._files.get(folder, {}), dict[tuple[str, int], bytes | None]()
        for entry in entries:
            key = entry.name, entry.inode()
            now[key] = before.get(key) or fingerprint(Path(entry))
        self._files[folder] = now
        return {mark: int(name.removesuffix(SUFFIX)) for (name, _), mark in now.items() if mark}
