"""Reads Panda3D's frame clock, and sets it to another's, so that intervals, tasks and `dt` agree."""

from collections.abc import Iterator
from contextlib import contextmanager

from direct.interval.IntervalManager import ivalMgr
from direct.task.TaskManagerGlobal import taskMgr
from panda3d.core import ClockObject

from ...notices import Message

CLOCK = ClockObject.get_global_clock()


class Tick(Message, frozen=True):
    frame_time: float
    dt: float
    count: int


def read_clock() -> Tick:
    return Tick(CLOCK.frame_time, CLOCK.dt, CLOCK.frame_count)


def set_clock(tick: Tick) -> None:
    """Sets Panda3D's clock, which must be held at the time."""
    CLOCK.frame_time, CLOCK.dt, CLOCK.frame_count = tick.frame_time, tick.dt, tick.count


@contextmanager
def keeping_pace() -> Iterator[None]:
    """Around the first setting of the clock. What a scene has started already then runs alike on every node.

    Panda3D orders tasks of one sort by the time of their start, so without this even its own would differ.
    """
    ivalMgr.step()
    yield
    for interval in ivalMgr.getIntervalsMatching("*"):
        interval.setupResume()
    siding = taskMgr.mgr.make_task_chain("cave-siding")
    for task in sorted(taskMgr.mgr.find_task_chain("default").get_tasks(), key=lambda task: task.id):
        task.recalc_wake_time()
        task.set_task_chain(siding.name)  # which starts it afresh, and unlike removing it, does not cancel it
        task.set_task_chain("default")
    taskMgr.mgr.remove_task_chain(siding.name)


@contextmanager
def held_clock() -> Iterator[None]:
    """Drawing a frame does not advance it. Afterwards it goes on from wherever it was set."""
    mode, before = CLOCK.mode, read_clock()
    CLOCK.mode = ClockObject.M_non_real_time  # the only way to read the frame rate that setting `dt` overwrites
    period = CLOCK.dt
    CLOCK.mode = ClockObject.M_slave
    set_clock(before)
    try:
        yield
    finally:
        CLOCK.set_frame_rate(1 / period)
        if CLOCK.frame_time != before.frame_time:
            CLOCK.real_time = CLOCK.frame_time
        CLOCK.mode = mode
