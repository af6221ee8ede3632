"""Runs a check in a process of its own, where a native driver may crash or hang."""

import faulthandler
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from ..pipes import describe_crash, python
from ..worker.supervisor import ONE_THREAD
from .findings import Finding

Check = Callable[..., Iterable[Finding]]


def probe(check: Check, arguments: list[Any], seconds: float) -> tuple[list[Finding], str | None]:
    """What it found, and how it ended if it ended badly. `arguments` must be plain JSON values."""
    with tempfile.TemporaryDirectory() as scratch:
        # Files and not pipes: drivers print, and a pipe that a stray process holds is never closed.
        results, chatter = Path(scratch, "findings"), Path(scratch, "chatter")
        results.touch()
        order = msgspec.json.encode([check.__module__, check.__name__, arguments, seconds, str(results)])
        command, trouble = python(__name__, order.decode()), None
        with chatter.open("wb") as output:
            try:
                done = subprocess.run(
                    command,
                    stdin=subprocess.DEVNULL,
                    env=os.environ | ONE_THREAD,
                    stdout=output,
                    stderr=output,
                    timeout=seconds,
                )
                trouble = (
                    describe_crash(done.returncode, chatter.read_text(errors="replace")) if done.returncode else None
                )
            except subprocess.TimeoutExpired:
                trouble = f"hung, and was stopped after {seconds:g} seconds"
        return msgspec.json.Decoder(Finding).decode_lines(results.read_bytes()), trouble


def _main() -> None:
    module, name, arguments, seconds, results = msgspec.json.decode(sys.argv[1])
    faulthandler.dump_traceback_later(seconds + 30, exit=True)  # in case the doctor is killed first
    with Path(results).open("wb", buffering=0) as output, suppress(KeyboardInterrupt):
        for finding in getattr(import_module(module), name)(*arguments):
            output.write(msgspec.json.encode(finding) + b"\n")


if __name__ == "__main__":
    _main()
