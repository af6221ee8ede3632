"""Times the plugin's tasks in a scene at 60 Hz: python -m tools.speed.scene ROOM LIBRARY OTHER_LIBRARY"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from direct.gui.DirectButton import DirectButton
from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, ClockObject

import cave_gestures
from cave_gestures.display.renderers import configure_offscreen
from cave_gestures.worker.messages import Select

RATE, FRAMES, ASKING_EVERY, MANAGER = 60, 900, 15, "cave-gestures"


def _furnish(base: Any, nodes: int) -> None:
    """Billboards, which are searched for, and a button, which is pointed at. They are hidden, to spare the renderer."""
    DirectButton(text="Next", scale=0.2)
    (crowd := base.render.attach_new_node("crowd")).hide()
    for _ in range(nodes):
        crowd.attach_new_node(CardMaker("leaf").generate()).set_billboard_point_eye()


def main(room: str, *libraries: str) -> None:
    configure_offscreen((90, 60))
    ClockObject.get_global_clock().set_frame_rate(RATE)
    base = ShowBase()
    cave = cave_gestures.init(base, room=room, library=libraries[0])
    cave.display.antialias = 0  # a software renderer would take both cores
    while not cave.operator:
        base.taskMgr.step()
    costs = defaultdict[str, list[float]](list)

    def timed(name: str, step: Callable[[object], object], running: object) -> object:
        began = time.thread_time()
        result = step(running)
        costs[name].append(time.thread_time() - began)
        return result

    base.taskMgr.remove("cave-window-check")  # it runs once
    tasks: Any = base.taskMgr.getTasksMatching("cave-*")
    for task in tasks:
        task.set_function(partial(timed, task.name, task.get_function()))

    def measure(what: str, ask: Callable[[], Future[None]] = lambda: cave.gestures.send(Select(False))) -> list[int]:
        """Asks again soon after each answer, as a handler would, and returns the frames that each took."""
        waits, answers, frames = list[int](), list[Future[None]](), costs[MANAGER]
        for each in costs.values():
            each.clear()

        def answered(asked: int, _: object) -> None:
            waits.append(len(frames) + 1 - asked)

        def asking(task: Any) -> Any:
            if len(frames) % ASKING_EVERY == 0 and (not answers or answers[-1].done()):
                answers.append(ask())
                answers[-1].add_done_callback(partial(answered, len(frames)))
            return task.cont

        asker = base.taskMgr.add(asking)
        while len(frames) < FRAMES or not waits:
            base.taskMgr.step()
        asker.remove()
        own, all_tasks = (100 * RATE * np.array(each) for each in (frames, np.sum([*costs.values()], axis=0)))
        print(
            f"  {what}: the manager {own.mean():.2f}% of a frame; all tasks {all_tasks.mean():.2f}%,"
            f" and {np.percentile(all_tasks, 99):.2f}% at the 99th percentile"
        )
        return waits

    swaps, levels = cycle(libraries[::-1]), cycle((0.2, 0.0))
    waits = measure("recognising")
    print(f"  to the worker and back by the next frame: {waits.count(1)} of {len(waits)} times")
    waits = measure("tuning", lambda: cave.gestures.tune("g1", next(levels)))
    print(f"  longest wait for a new sensitivity: {max(waits) / RATE:.2f} s")
    waits = measure("training and swapping models", lambda: cave.gestures.train(next(swaps)))
    print(f"  longest wait for a model: {max(waits) / RATE:.1f} s")
    cave.studio.open()
    measure("with the studio open")
    cave.studio.close()
    for nodes in (1000, 9000):
        _furnish(base, nodes)
        measure(f"with DirectGUI and {nodes} more billboards")


if __name__ == "__main__":
    main(*sys.argv[1:])
