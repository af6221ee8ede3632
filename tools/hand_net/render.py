"""Render the synthetic hands that a net is fitted on: python -m tools.hand_net.render embedding|grip HANDS.npz"""

from pathlib import Path

import numpy as np
import typer

from recognizers.grip import upright
from recognizers.hand_net import SIZE

from .anatomy import Handshape
from .synthetic import POSTURES, TAKES, family, grip_example

LEVELS = 127  # an input of 1, as it is stored

app = typer.Typer()


@app.command()
def embedding(out: Path, families: int = 25_000, seed: int = 0) -> None:
    """Families of postures, with several takes of each."""
    rng, numbers, layout = np.random.default_rng(seed), dict[Handshape, int](), (families, POSTURES * TAKES)
    planes, tips = np.empty((*layout, 2, SIZE, SIZE), np.int8), np.empty((*layout, 15), np.float32)
    shapes, turns = np.empty(layout, int), np.empty((*layout, 9), np.float32)
    for row in range(families):
        for column, example in enumerate(family(rng)):
            at = row, column
            planes[at], tips[at] = np.rint(LEVELS * example.planes), example.tips
            shapes[at], turns[at] = numbers.setdefault(example.handshape, len(numbers)), example.turn.ravel()
    np.savez(out, planes=planes, tips=tips, shapes=shapes, turns=turns)


@app.command()
def grip(out: Path, hands: int = 200_000, seed: int = 0) -> None:
    """Fists, open hands and others."""
    rng, planes, grips = np.random.default_rng(seed), np.empty((hands, 2, SIZE, SIZE), np.int8), np.empty(hands, int)
    for row in range(hands):
        seen, grips[row] = grip_example(rng)
        planes[row] = np.rint(LEVELS * upright(seen))
    np.savez(out, planes=planes, grips=grips)


if __name__ == "__main__":
    app()
