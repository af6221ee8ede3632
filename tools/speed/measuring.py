"""Timing, in processor time wherever other work on the machine could distort it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from cave_gestures import Frame, Pipeline
from cave_gestures.geometry import Array

# A process inherits its parent's peak memory, so a small one stands between.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, sep="\\n")
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def frame_costs(pipeline: Pipeline, frames: Iterable[Frame]) -> Array:
    """In milliseconds."""
    return np.array([1000 * seconds(partial(pipeline.push, frame)) for frame in frames])


def python(*arguments: object) -> Run:
    """Its own processor time and peak memory."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    as_installed = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=as_installed, check=True)
    *output, spent, kilobytes = done.stdout.splitlines(keepends=True)
    return Run(float(spent), int(kilobytes) / 1024, "".join(output))


def command(*arguments: object) -> Run:
    return python("-m", "cave_gestures", *arguments)
