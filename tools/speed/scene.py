"""Times the plugin's task in a scene at 60 Hz: python -m tools.speed.scene ROOM LIBRARY OTHER_LIBRARY"""

import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import ClockObject

import cave_gestures
from cave_gestures.display.renderers import configure_offscreen
from cave_gestures.worker.messages import Select

RATE, FRAMES, ASKING_EVERY = 60, 900, 15


def main(room: str, *libraries: str) -> None:
    configure_offscreen((90, 60))
    ClockObject.get_global_clock().set_frame_rate(RATE)
    base = ShowBase()
    cave = cave_gestures.init(base, room=room, library=libraries[0])
    while not cave.operator:
        base.taskMgr.step()
    task: Any = base.taskMgr.getTasksNamed("cave-gestures")[0]
    step = task.get_function()

    def measure(what: str, ask: Callable[[], Future[None]]) -> list[int]:
        """Asks again soon after each answer, as a handler would, and returns the frames that each took."""
        costs, waits, answers = list[float](), list[int](), list[Future[None]]()

        def timed(running: object) -> object:
            began = time.thread_time()
            result = step(running)
            costs.append(time.thread_time() - began)
            if len(costs) % ASKING_EVERY == 0 and (not answers or answers[-1].done()):
                answers.append(ask())
                answers[-1].add_done_callback(partial(answered, len(costs)))
            return result

        def answered(asked: int, _: object) -> None:
            waits.append(len(costs) + 1 - asked)

        task.set_function(timed)
        while len(costs) < FRAMES or not waits:
            base.taskMgr.step()
        shares = 100 * RATE * np.array(costs)
        print(f"  {what}: {shares.mean():.2f}% of a frame, and {np.percentile(shares, 99):.2f}% at the 99th percentile")
        return waits

    swaps = cycle(libraries[::-1])
    waits = measure("recognising", lambda: cave.gestures.send(Select(False)))
    print(f"  to the worker and back by the next frame: {waits.count(1)} of {len(waits)} times")
    waits = measure("training and swapping models", lambda: cave.gestures.train(next(swaps)))
    print(f"  longest wait for a model: {max(waits) / RATE:.1f} s")
    cave.studio.open()
    measure("with the studio open", lambda: cave.gestures.send(Select(False)))


if __name__ == "__main__":
    main(*sys.argv[1:])
