"""Runs the worker and replaces it when it crashes or hangs, all on threads that the render loop never waits for."""

import math
import os
import subprocess
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from msgspec.structs import replace

from .. import pipes
from ..plugins.loading import SCENE_FOLDER, scene_folder
from . import messages as m

STARTING_SECONDS = 300.0  # the first start compiles
SILENT_SECONDS, TICK_SECONDS = 5.0, 0.1
OPENING_SECONDS = 30.0  # in which a Kinect can try each of its pipelines
HEALTHY_SECONDS = 20.0  # of watching the source; starting does not count
# In a row. Once the source is being opened, a native crash or hang is the sensor's doing, and is retried without end.
MOST_ERRORS = 3
LONGEST_DELAY = 8.0
# Otherwise each library starts a thread for every core, and they starve rendering.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)


class Supervisor:
    def __init__(self, settings: m.WorkerSettings) -> None:
        self.reports = deque[m.Report]()
        self._settings, self._directory = settings, Path.cwd()
        self._requests = SimpleQueue[tuple[m.Request, int] | None]()
        self._variables = ONE_THREAD | {SCENE_FOLDER: scene_folder()}
        self._stops = 0
        self._closing = threading.Event()
        self._patience = 0.0  # seconds left in which the worker must be heard from
        self._failed = self._opened = False
        self._first_frame, self._last_frame = math.inf, 0.0
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._keep_running, name="cave-supervisor", daemon=True)
        self._thread.start()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def send(self, request: m.Request, stops: int) -> None:
        """`stops` counts the `Stopped` reports that the asker has heard. A later one tells it that this failed."""
        self._requests.put((request, stops))

    def close(self) -> None:
        self._closing.set()
        self._requests.put(None)
        self._thread.join()

    def _keep_running(self) -> None:
        errors, delay = 0, 0.25
        while True:
            code = self._run_once()
            if self._failed or self._closing.is_set():
                return
            if self._last_frame - self._first_frame > HEALTHY_SECONDS:
                errors, delay = 0, 0.25
            errors += code == m.PYTHON_ERROR or not self._opened
            if errors == MOST_ERRORS:
                self.reports.append(m.Failed(f"the worker failed {errors} times in a row; its errors are above"))
                return
            self._stops += 1
            self.reports.append(m.Stopped(f"the worker crashed or hung (exit code {code}), and is starting again"))
            if self._closing.wait(delay):
                return
            delay = min(2 * delay, LONGEST_DELAY)

    def _run_once(self) -> int:
        process = self._process = subprocess.Popen(
            pipes.python("cave_gestures.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | self._variables,
            cwd=self._directory,
        )
        assert process.stdin and process.stdout
        self._patience, self._opened = STARTING_SECONDS, False
        self._first_frame, self._last_frame = math.inf, 0.0
        reader = threading.Thread(target=self._read, args=(process.stdout,), name="cave-reader", daemon=True)
        reader.start()
        with suppress(OSError), process.stdin:
            pipes.send(process.stdin, self._settings)
            while reader.is_alive() and not self._closing.is_set() and self._patience > 0:
                waited_from = time.monotonic()
                with suppress(Empty):
                    if (asked := self._requests.get(timeout=TICK_SECONDS)) and asked[1] == self._stops:
                        pipes.send(process.stdin, asked[0])
                # While a scene holds the GIL, loading a model say, the reader is deaf; that is not the worker's fault.
                self._patience -= min(time.monotonic() - waited_from, 2 * TICK_SECONDS)
        with suppress(subprocess.TimeoutExpired):
            process.wait(1)
        process.kill()
        reader.join()
        process.stdout.close()
        return process.wait()

    def _read(self, pipe: IO[bytes]) -> None:
        for report in pipes.receive(pipe, m.Report):
            if isinstance(report, m.TrackingUpdate | m.NoFrames):
                self._patience, self._last_frame = SILENT_SECONDS, time.monotonic()
                self._first_frame = min(self._first_frame, self._last_frame)
            elif isinstance(report, m.Opening):
                self._patience, self._opened = OPENING_SECONDS, True
            elif isinstance(report, m.Calibrated):
                self._settings = replace(self._settings, room=report.room)
            elif isinstance(report, m.Trained):
                self._settings = replace(self._settings, library=report.library)
            elif isinstance(report, m.Failed):
                self._failed = True
            self.reports.append(report)
