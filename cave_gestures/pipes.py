"""How the product's processes talk: length-prefixed MessagePack over standard input and output."""

import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from .errors import CaveError

FROZEN_SECONDS = 15


def python(module: str, *arguments: str) -> list[str]:
    """The command that runs one of our modules. -P keeps a scene's own files from shadowing any."""
    if getattr(sys, "frozen", False):  # the executable is the scene itself, which would start again and again
        raise CaveError("a frozen program cannot start the worker; ship the exhibit as docs/unattended.md describes")
    return [sys.executable, "-P", "-m", module, *arguments]


def take_standard_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Returns a child process's input and output, which nothing else in it can then use.

    Drivers print, and must not do so among the messages. On Windows, a library that looks at standard input while
    it loads, as SciPy's does, hangs for as long as another thread is waiting to read it.
    """
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(nothing := os.open(os.devnull, os.O_RDONLY), 0)
    os.close(nothing)
    os.dup2(2, 1)
    return incoming, outgoing


def exit_if_frozen() -> None:
    """A driver that hangs with the GIL held keeps a child from noticing that its parent has gone. This needs no GIL."""

    def put_off() -> None:
        while True:
            faulthandler.dump_traceback_later(FROZEN_SECONDS, exit=True)
            time.sleep(1)

    threading.Thread(target=put_off, daemon=True).start()


def describe_crash(code: int, output: str) -> str:
    """How a child has ended, from its exit code and what it printed."""
    cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    return f"crashed ({cause})" + "".join(f", saying {line[:300]!r}" for line in output.strip().splitlines()[-1:])


def send(pipe: IO[bytes], message: msgspec.Struct) -> None:
    packed = msgspec.msgpack.encode(message)
    pipe.write(len(packed).to_bytes(4, "little") + packed)
    pipe.flush()


def receive(pipe: IO[bytes], kind: Any) -> Iterator[Any]:
    """Yields the messages from a pipe, until the other end closes or dies."""
    decoder = msgspec.msgpack.Decoder(kind)
    while len(prefix := pipe.read(4)) == 4:
        size = int.from_bytes(prefix, "little")
        if len(packed := pipe.read(size)) < size:
            return
        yield decoder.decode(packed)
