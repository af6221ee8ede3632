"""Random choices for the makers of training data."""

from collections.abc import Sequence

import numpy as np


def one_of[Option](rng: np.random.Generator, options: Sequence[Option]) -> Option:
    """Draws as `rng.choice` does, but gives the option itself and not a NumPy scalar."""
    return options[int(rng.integers(len(options)))]
