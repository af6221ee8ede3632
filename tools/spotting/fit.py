"""Fit the spotter's scoring net: python -m tools.spotting.fit DATA [--without SET] [--output FILE]

It needs PyTorch, which `pip install -e ".[train]"` brings.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from joblib import Parallel, delayed

from recognizers.spotting.scoring import WEIGHTS_FILE, Net

from . import lessons
from .augmenting import Recordings
from .examples import Examples, bags, joined
from .lessons import Lesson
from .training import fitted

# For each source of lessons: how one is made, how many are, and how much their bags weigh.
SOURCES: dict[str, tuple[Callable[[Recordings, np.random.Generator], Lesson], int, float]] = {
    "utd": (partial(lessons.real, "utd"), 200, 1.0),
    "kard": (partial(lessons.real, "kard"), 200, 1.0),
    "precog_streams": (partial(lessons.real, "precog_streams"), 100, 1.0),
    "3cent": (lessons.symbols, 100, 1.0),
    "synthetic": (lessons.synthetic, 800, 1.0),
    "simple": (lessons.simple, 500, 1.6),
    "untaught": (lessons.untaught, 30, 1.0),
}
BATCH, NETS, EPOCHS = 10, 4, 8
THRESHOLD = -0.6  # of the nets' own log-odds


def examples_from(data: Recordings, source: str, batch: int) -> Examples:
    (make, _, weight), rng = SOURCES[source], np.random.default_rng([list(SOURCES).index(source), batch])
    return joined(
        [bag._replace(weights=weight * bag.weights) for _ in range(BATCH) for bag in bags(make(data, rng), rng)]
    )


def main(
    data: Path,
    without: Annotated[list[str] | None, typer.Option(help="A set to leave out, such as utd or kard.")] = None,
    output: Path = WEIGHTS_FILE,
    jobs: int = -1,
) -> None:
    recordings, run = Recordings(data, frozenset(without or ())), Parallel(jobs)
    batches = [
        (name, n)
        for name, (_, count, _) in SOURCES.items()
        if name not in recordings.without
        for n in range(count // BATCH)
    ]
    examples = joined(run(delayed(examples_from)(recordings, *batch) for batch in batches))
    print(f"{len(examples.sizes)} bags, of which {examples.fires.sum()} should fire", flush=True)
    net = Net(*map(np.stack, zip(*run(delayed(fitted)(examples, EPOCHS, seed) for seed in range(NETS)), strict=True)))
    net.last[:, -1] -= THRESHOLD
    np.savez(output, first=net.first, second=net.second, last=net.last)


if __name__ == "__main__":
    typer.run(main)
