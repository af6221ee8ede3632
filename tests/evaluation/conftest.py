import numpy as np
import pytest

from cave_gestures.conformance.samples import paths
from cave_gestures.evaluation.dataset import Dataset, Take


@pytest.fixture
def people():
    """Synthetic paths: 3 classes, each drawn twice by 3 subjects. The first circle is labelled as a line."""
    samples, labels = paths(6)
    labels[0] = "line"
    return Dataset.of("people", "path", [Take(f"t{n}", labels[n], "abc"[n % 3], samples[n]) for n in range(18)])


@pytest.fixture
def archive(people, tmp_path):
    def save(**changes):
        samples = people.samples(range(18))
        arrays = {
            "positions": np.concatenate(samples)[:, None],
            "offsets": np.cumsum([0, *map(len, samples)]),
            "joints": ["right_hand"],
            "label": [take.label for take in people.takes],
            "subject": people.subjects,
        }
        np.savez(tmp_path / "people.npz", **{name: v for name, v in (arrays | changes).items() if v is not None})
        return tmp_path / "people.npz"

    return save
