"""The Python API and the command line."""

import resource
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from cave_gestures import Frame, GestureLibrary, Pipeline, Recording, Room
from cave_gestures.room.rules import OperatorRules

from . import synthetic
from .measuring import command, frame_costs, seconds

SIZES = ((20, 5), (200, 5), (20, 50))  # gestures, and takes of each
SOAK_HOURS = 8


def chain(folder: Path) -> Iterator[str]:
    """From 512 x 424 depth to events, with hand shapes."""
    for people, gestures, everyone in ((1, 20, False), (1, 200, False), (6, 20, False), (6, 20, True)):
        room = replace(Room.load("three-wall"), operator=OperatorRules(everyone=everyone))
        model, frames = synthetic.library(folder, gestures, 5).train(), synthetic.in_depth(people, 10)
        frame_costs(Pipeline(model, room), frames[:60])
        costs = frame_costs(pipeline := Pipeline(model, room), frames)
        who = f"{len(pipeline.people)} tracked{', all performing' * everyone}, {gestures} gestures"
        yield f"{who}: {costs.mean():.1f} ms a frame, {1000 / synthetic.RATE / costs.mean():.1f}x real time"


def libraries(folder: Path) -> Iterator[str]:
    rng = np.random.default_rng(2)
    synthetic.library(folder, *SIZES[0]).train()  # loads the compiled code
    for gestures, takes in SIZES:
        library = GestureLibrary(synthetic.library(folder, gestures, takes).path)
        training = seconds(library.train)
        costs = frame_costs(Pipeline(library.train()), synthetic.performed(synthetic.strokes(10), rng))
        take, file = synthetic.performed(synthetic.strokes(1), rng), folder / f"{gestures}-{takes}.zip"
        adding = seconds(partial(library.add_take, "g0", take)) + seconds(library.train)
        coaching = seconds(partial(library.review, "g0"))
        library.delete("g0", max(library.catalogue().gestures["g0"].takes))
        yield (
            f"{gestures} gestures of {takes} takes: training {training:.2f} s; a new take and training {adding:.2f} s;"
            f" coaching {coaching:.1f} s; spotting {costs.mean():.1f} ms a frame"
        )
        commands = {"train": ("train",), "list": ("library", "list"), "export": ("library", "export")}
        runs = {name: command(*words, library.path, *[file] * (name == "export")) for name, words in commands.items()}
        runs["merge"] = command("library", "merge", file.with_suffix(""), file)
        yield "  commands: " + "; ".join(f"{name} {run.seconds:.1f} s" for name, run in runs.items())


def _looped(frames: list[Frame]) -> Iterator[Frame]:
    return (replace(frames[number % len(frames)], time=number / synthetic.RATE) for number in count())


def recordings(folder: Path) -> Iterator[str]:
    frames = synthetic.in_depth(1, 2.5)
    for length in (5, 50):
        file = folder / f"{length}.cgr"
        saving = seconds(partial(Recording(partial(islice, _looped(frames), length * synthetic.RATE)).save, file))
        yield f"{length} s of depth: saving {saving:.1f} s; `replay` {command('replay', file, '--room', 'three-wall')}"
    for length in (1, 10):
        run = command("record", folder / f"live-{length}.cgr", "--source", "simulator", "--seconds", length)
        yield f"`record` for {length} s: {run}"


def soak(folder: Path) -> Iterator[str]:
    """Joints and hand crops, flat out."""
    tracker = Pipeline(room=Room.load("three-wall"))
    frames = _looped([Frame(each.time, people=tracker.track(each).people) for each in synthetic.in_depth(1, 20)])
    pipeline = Pipeline(synthetic.library(folder, 20, 2).train())
    for hour in range(1, SOAK_HOURS + 1):
        cost = frame_costs(pipeline, islice(frames, 3600 * synthetic.RATE)).mean()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        yield f"hour {hour}: {cost:.2f} ms a frame, and a peak of {peak:.0f} MB"
