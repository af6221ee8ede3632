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
    command, as_installed = [sys.executable, *map(str, arguments)], os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=as_installed) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{arguments} failed")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def command(*arguments: object) -> Run:
    return python("-m", "cave_gestures", *arguments)
