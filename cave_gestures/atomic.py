"""Writes a file so that a crash leaves either the old one or the whole new one."""

import os
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec

DRAFTS = ".*.draft"
BUSY_SECONDS = 3.0 if sys.platform == "win32" else 0.0


def patiently[Result](action: Callable[[], Result]) -> Result:
    """Windows refuses to move a file that another process is reading, or to open one that it is moving."""
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.01)
    return action()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(DRAFTS.replace("*", uuid.uuid4().hex))
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(partial(draft.replace, path))
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
