"""Time training and spotting as a library grows: python -m tools.benchmark.cost

The gestures are synthetic: random strokes from rest, all in the same space, which is the worst case for pruning.
"""

import tempfile
import time
from itertools import pairwise

import numpy as np

from cave_gestures import GestureLibrary, Pipeline, Recording
from cave_gestures.geometry import Array

REST = np.array([0.22, 0.06, -0.57])
SIZES = ((10, 2), (20, 5), (100, 10))  # gestures, and takes of each
RATE = 30


def performed(gestures: list[Array], rng: np.random.Generator) -> Recording:
    """With both hands at once for more than one gesture, so that every search runs in every frame."""
    share = np.linspace(0, 1, 14, endpoint=False)[:, None]
    share = share * share * (3 - 2 * share)
    points = [point for corners in gestures for point in (REST, *rng.normal(corners, 0.025), REST)]
    right = np.concatenate([a + (b - a) * share for a, b in pairwise(points)])
    left = (right[::-1] if len(gestures) > 1 else np.tile(REST, (len(right), 1))) * (-1, 1, 1)
    joints = {"right_hand": right, "left_hand": left, "head": np.tile((0, 0, 0.26), (len(right), 1))}
    return Recording.from_joints(np.arange(len(right)) / RATE, joints)


def measure(count: int, takes: int) -> str:
    rng = np.random.default_rng(0)
    gestures = [rng.uniform((-0.2, 0.25, -0.2), (0.5, 0.5, 0.4), (rng.integers(2, 6), 3)) for _ in range(count)]
    with tempfile.TemporaryDirectory() as folder:
        library = GestureLibrary(folder)
        for number, corners in enumerate(gestures):
            for _ in range(takes):
                library.add_take(f"g{number}", performed([corners], rng))
        began = time.perf_counter()
        pipeline = Pipeline(library.train())
        training = time.perf_counter() - began
    costs = []
    for frame in performed(gestures[:10], rng):
        began = time.perf_counter()
        pipeline.push(frame)
        costs.append(1000 * (time.perf_counter() - began))
    return f"{count:8}{takes:6}{training:12.2f}{np.mean(costs):10.2f}{np.percentile(costs, 99):8.2f}"


if __name__ == "__main__":
    measure(2, 2)  # loads the compiled code
    print("gestures takes  training s  frame ms     99%")
    for size in SIZES:
        print(measure(*size), flush=True)
