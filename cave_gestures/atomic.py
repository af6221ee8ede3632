"""Writes a file so that a crash leaves either the old one or the whole new one."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

DRAFTS = ".*.draft"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(DRAFTS.replace("*", uuid.uuid4().hex))
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
