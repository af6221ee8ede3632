"""Score and time PathClassifier on cut-out paths: python -m tools.benchmark.paths DATA"""

import time
from pathlib import Path

import numpy as np
import typer
from dtaidistance import dtw_ndim

from cave_gestures.geometry import Array
from recognizers import PathClassifier

from .clips import Clip, read
from .protocols import draw

ONE_HANDED = {"swipe_left", "swipe_right", "wave", "throw", "knock", "catch"}


def _paths(clips: list[Clip]) -> list[Array]:
    return [clip.joints["right_hand"] for clip in clips]


def _fitted(clips: list[Clip]) -> PathClassifier:
    return PathClassifier().fit(_paths(clips), [clip.label for clip in clips])


def error(clips: list[Clip], takes: int | None) -> float:
    """Each person is scored on others' takes: all of them, or ten draws of a few for each class."""
    rng, labels, wrong = np.random.default_rng(0), sorted({clip.label for clip in clips}), []
    for subject in sorted({clip.subject for clip in clips}):
        own, others = ([clip for clip in clips if (clip.subject == subject) == same] for same in (True, False))
        for taught in [draw(others, labels, takes, rng) for _ in range(10)] if takes else [others]:
            wrong.append(_fitted(taught).predict(_paths(own)) != [clip.label for clip in own])
    return 100 * float(np.concatenate(wrong).mean())


def _directions(path: Array) -> Array:
    along = np.concatenate([[0], np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()])
    steps = np.diff([np.interp(np.linspace(0, along[-1], 32), along, axis) for axis in path.T]).T
    return np.ascontiguousarray(steps / np.linalg.norm(steps, axis=1, keepdims=True).clip(1e-12))


def speed_up(taught: list[Clip], queries: list[Array]) -> float:
    """Over nearest-neighbour time warping on directions, in dtaidistance's C code. The two take turns."""
    ours, ratios = _fitted(taught), []
    series = np.array([_directions(path) for path in (queries[0], *_paths(taught))])
    for query in queries:
        began = time.perf_counter()
        series[0] = _directions(query)
        block = ((0, 1), (1, len(series)))
        np.argmin(dtw_ndim.distance_matrix_fast(series, block=block, compact=True, window=4, parallel=False))
        between = time.perf_counter()
        ours.predict([query])
        ratios.append((between - began) / (time.perf_counter() - between))
    return float(np.median(ratios))


def main(data: Path) -> None:
    sets = {name: read(data, name) for name in ("3cent", "madlab_digits", "madlab_solids")}
    sets["utd"] = [clip for clip in read(data, "utd") if clip.label in ONE_HANDED or clip.label.startswith("draw_")]
    errors = {name: [error(clips, takes) for takes in (None, 3, 1)] for name, clips in sets.items()}
    print(f"{'error in %':16}{'all':>8}{'3 takes':>8}{'1 take':>8}")
    for name, row in (errors | {"mean": np.mean(list(errors.values()), axis=0)}).items():
        print(f"{name:16}" + "".join(f"{value:8.1f}" for value in row))
    digits = sets["madlab_digits"]
    others, queries = [c for c in digits if c.subject != "s1"], _paths([c for c in digits if c.subject == "s1"])
    for taught in (others[::30], others):
        print(f"one query among {len(taught)}: {speed_up(taught, queries):.1f} times as fast as dtaidistance")


if __name__ == "__main__":
    typer.run(main)
