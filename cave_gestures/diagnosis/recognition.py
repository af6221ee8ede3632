"""Checks that the library trains, and that this machine keeps up with a sensor. `check_library` runs in a probe."""

import statistics
import time
from collections.abc import Iterator
from itertools import islice

from ..errors import CaveError
from .findings import Finding

WARMING_FRAMES, TIMED_FRAMES = 10, 30
SLOWEST_FRAME = 0.025  # seconds, which leaves the worker a little of each thirtieth


def check_library(name: str) -> Iterator[Finding]:
    from ..library.library import GestureLibrary
    from ..pipeline import Pipeline
    from ..room import Room
    from ..sources.simulator.simulator import Simulator

    try:
        library = GestureLibrary.open(name)
        model, problems = library.train(), library.catalogue().problems
    except CaveError as error:
        remedy = "name another with --library, or teach it a gesture with `cave-gestures studio --library FOLDER`"
        yield Finding("failed", "library", str(error), remedy)
        return
    yield Finding("ok", "library", f"{library.path} trains, and knows {', '.join(model.names)}")
    for problem in problems:
        yield Finding(
            "warning", "library", problem, "remove the file, and teach that take again" * problem.startswith("left out")
        )

    room, costs = Room.load("desktop"), []  # the user's own room may keep the simulated person out of view
    pipeline = Pipeline(model, room)
    for frame in islice(Simulator(room, real_time=False).frames(), WARMING_FRAMES + TIMED_FRAMES):
        began = time.perf_counter()
        pipeline.push(frame)
        costs.append(time.perf_counter() - began)
    yield judge_cost(statistics.median(costs[WARMING_FRAMES:]))


def judge_cost(seconds: float) -> Finding:
    detail = f"tracking and recognising one simulated person takes {1000 * seconds:.1f} ms a frame"
    if seconds <= SLOWEST_FRAME:
        return Finding("ok", "frame rate", detail)
    return Finding("warning", "frame rate", detail, "close other programs, and take the processor out of power saving")
