"""Time every feature, at its usual size and at ten times that: python -m tools.speed [PART...] [--data DATA]"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from . import feedback, live, offline
from .measuring import python

PARTS: dict[str, Callable[[Path], Iterator[str]]] = {
    part.__name__: part
    for part in (
        *(offline.chain, offline.libraries, feedback.corrections, feedback.poses, feedback.streams, offline.recordings),
        *(live.scene, live.start, offline.soak),
    )
}
# Each times single queries against the same method on other libraries.
AGAINST_PEERS = (("paths",), ("papers", "queries"), ("hands", "speed"))


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None,
    data: Annotated[Path | None, typer.Option(help="The real recordings, to time the recognisers too.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in parts or PARTS:
            print(f"{name}:", flush=True)
            for line in PARTS[name](Path(folder)):
                print(f"  {line}", flush=True)
    for module, *part in AGAINST_PEERS if data else ():
        print(python("-m", f"tools.benchmark.{module}", data, *part).output, flush=True)


if __name__ == "__main__":
    typer.run(main)
