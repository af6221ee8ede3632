"""Correcting, tuning and measuring a library, and poses, through the Python API and the command line."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from cave_gestures import GestureLibrary, Pipeline, Recording
from cave_gestures.geometry import Array
from cave_gestures.library.correcting import RecentMovement
from cave_gestures.worker.corrector import Corrector

from . import synthetic
from .measuring import command, frame_costs, seconds
from .offline import SIZES

STROKES_A_MINUTE = 28


def corrections(folder: Path) -> Iterator[str]:
    """Each change is timed with the training that follows it."""
    rng = np.random.default_rng(3)
    for gestures, takes in SIZES:
        library = synthetic.library(folder, gestures, takes)
        pipeline, recent = Pipeline(model := library.train()), RecentMovement()
        for frame in synthetic.performed(synthetic.strokes(1), rng):
            events = pipeline.push(frame)
            recent.see(frame.time, pipeline.operator)
            recent.hear(events, pipeline.near_miss, model)
        corrector = Corrector(recent)
        changes: dict[str, Callable[[], object]] = {
            "not meant": partial(corrector.not_meant, library, recent.attempts[-1]),
            "undo": corrector.undo,
            "meant": partial(corrector.meant, library, "g1", None),
            "undo again": corrector.undo,
            "tune": partial(library.tune, "g1", 0.2),
            "trim": partial(library.trim, "g1", 1, (0.3, 1.2)),
        }
        spent = (f"{name} {seconds(change) + seconds(library.train):.2f} s" for name, change in changes.items())
        yield f"{gestures} gestures of {takes} takes: {'; '.join(spent)}"
        tuning = command("library", "tune", library.path, "g1", "--sensitivity", 0)
        trimming = command("library", "trim", library.path, "g1", 1, "--automatic")
        yield f"  commands: tune {tuning.seconds:.1f} s; trim {trimming.seconds:.1f} s"


def _held(hands: Array, rng: np.random.Generator) -> Recording:
    right, left = rng.normal(rng.normal(hands, 0.02), 0.003, (3 * synthetic.RATE, 2, 3)).swapaxes(0, 1)
    joints = {"right_hand": right, "left_hand": left * (-1, 1, 1), "head": np.tile((0, 0, 0.26), (len(right), 1))}
    return Recording.from_joints(np.arange(len(right)) / synthetic.RATE, joints)


def poses(folder: Path) -> Iterator[str]:
    """The hands keep still, which is when poses are compared."""
    rng = np.random.default_rng(4)
    for count in (5, 50):
        library = GestureLibrary(folder / f"poses-{count}")
        places = rng.uniform((-0.2, 0.1, -0.2), (0.6, 0.5, 0.6), (count, 2, 3))
        for number, hands in [*enumerate(places)] * 3:
            library.add_take(f"p{number}", _held(hands, rng), "pose")
        training = seconds(library.train)
        costs = frame_costs(Pipeline(library.train()), _held(places[0], rng))
        yield f"{count} poses: training {training:.2f} s; {np.median(costs):.2f} ms a frame"


def streams(folder: Path) -> Iterator[str]:
    rng = np.random.default_rng(5)
    for gestures, minutes in ((20, 2), (20, 20), (200, 2)):
        strokes = synthetic.strokes(16) * (minutes * STROKES_A_MINUTE // 16 + 1)
        synthetic.performed(strokes[: minutes * STROKES_A_MINUTE], rng).save(
            file := folder / f"{gestures}-{minutes}.cgr"
        )
        library = synthetic.library(folder, gestures, 5).path
        run = command("evaluate", library, "--stream", file, "--output", file.with_suffix(""))
        yield f"`evaluate --stream`, {minutes} minutes with {gestures} gestures: {run}"
