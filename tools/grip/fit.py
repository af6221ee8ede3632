"""Fit `recognizers.grip` on synthetic hands and rewrite its weights: python -m tools.grip.fit"""

import textwrap
from itertools import islice
from pathlib import Path

import numpy as np
import typer
from sklearn.metrics import confusion_matrix
from sklearn.neural_network import MLPClassifier

from cave_gestures.geometry import Array
from recognizers.grip_features import proportions

from .synthetic import examples

WEIGHTS = Path(__file__).parents[2] / "recognizers" / "grip_weights.py"
HIDDEN_UNITS = 32


def _text(name: str, weights: Array, biases: Array) -> str:
    numbers = " ".join(f"{value:.4g}" for value in np.vstack([weights, biases]).ravel())
    return f'\n{name} = """\n{textwrap.fill(numbers, 120, break_on_hyphens=False)}\n"""\n'


def main(hands: int = 40_000, seed: int = 0) -> None:
    made = [(proportions(image), kind) for image, kind in islice(examples(np.random.default_rng(seed)), hands)]
    rows, kinds = (np.array(part) for part in zip(*made, strict=True))
    mean, spread, held = rows.mean(axis=0), rows.std(axis=0), hands // 10
    scaled = (rows - mean) / spread
    net = MLPClassifier((HIDDEN_UNITS,), "tanh", alpha=0.02, learning_rate_init=0.004, max_iter=400, random_state=seed)
    net.fit(scaled[held:], kinds[held:])
    print("fist, open and other, held out:\n", confusion_matrix(kinds[:held], net.predict(scaled[:held])))
    first = net.coefs_[0] / spread[:, None]
    WEIGHTS.write_text(
        '"""Written by `python -m tools.grip.fit`, from synthetic hands alone. Row by row, with the biases last."""\n'
        + _text("HIDDEN", first, net.intercepts_[0] - mean @ first)
        + _text("OUTPUT", net.coefs_[1], net.intercepts_[1])
    )


if __name__ == "__main__":
    typer.run(main)
