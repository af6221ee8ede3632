"""Writes a file so that a crash leaves either the old one or the whole new one."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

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


def write_json(path: Path, value: object) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
