"""Compiles or loads everything when the worker starts, and not in the middle of the first gesture."""

import os
import subprocess
import threading
from collections.abc import Callable
from itertools import islice
from typing import Self

from numba.core import event

from .. import pipes
from ..pipeline import Pipeline
from ..room import Room
from ..sources.simulator.actor import Steering
from ..sources.simulator.simulator import Simulator
from ..spotting import Model
from . import messages as m

PACKAGES = ("cave_gestures.", "recognizers.")
EXPECTED_FUNCTIONS = 110  # about as many as a first start compiles


def rehearse(model: Model | None) -> None:
    room = Room.load("desktop")  # the user's own room may keep the simulated person out of view
    pipeline, simulator = Pipeline(model, room), Simulator(room, real_time=False)
    simulator.actor.perform("swipe-left", "right")
    simulator.actor.steer(Steering(shape="open"))
    for frame in islice(simulator.frames(), 55):
        pipeline.push(frame)


class _Listener(event.Listener):
    """Names each of the product's functions as numba begins to compile it."""

    def __init__(self, compiling: Callable[[str], object]) -> None:
        self._compiling = compiling

    def on_start(self, event: event.Event) -> None:
        function = event.data["dispatcher"].py_func
        if function.__module__.startswith(PACKAGES):
            self._compiling(f"{function.__module__}.{function.__name__}")

    def on_end(self, event: event.Event) -> None:
        pass


class WarmUp:
    """Inside it, compiling is reported, and a second process compiles the tracker while this one trains."""

    def __init__(self, report: m.Reporter) -> None:
        self._report, self._compiled, self._wants_help = report, set[str](), True
        self._listener, self._lock = _Listener(self._compiling), threading.Lock()
        self._helper = threading.Thread(target=self._help, daemon=True)

    def __enter__(self) -> Self:
        event.register("numba:compile", self._listener)  # type: ignore[no-untyped-call]
        return self

    def __exit__(self, *_: object) -> None:
        event.unregister("numba:compile", self._listener)  # type: ignore[no-untyped-call]

    def finish(self, model: Model | None) -> None:
        self._wants_help = False
        if self._helper.is_alive():
            self._helper.join()
        rehearse(model)

    def _compiling(self, name: str) -> None:
        with self._lock:
            if self._wants_help:
                self._wants_help = False
                self._helper.start()
            self._compiled.add(name)
            self._report(m.Compiling(min(len(self._compiled) / EXPECTED_FUNCTIONS, 0.99)))

    def _help(self) -> None:
        command = pipes.python(__name__)
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as helper:
            for name in helper.stdout or ():
                self._compiling(name.strip())


def _help_the_worker() -> None:
    incoming, outgoing = pipes.take_standard_pipes()

    def exit_with_parent() -> None:
        incoming.read()
        os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    listener = _Listener(lambda name: os.write(outgoing.fileno(), f"{name}\n".encode()))
    event.register("numba:compile", listener)  # type: ignore[no-untyped-call]
    rehearse(None)
    os._exit(0)


if __name__ == "__main__":
    _help_the_worker()
