"""Lends a process's one ShowBase to a scene's script, cleans up after it, and captures the errors that it logs."""

import builtins
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from inspect import iscoroutine, iscoroutinefunction
from typing import Any
from unittest.mock import patch

from direct.interval.IntervalManager import ivalMgr
from direct.showbase import ShowBaseGlobal
from direct.showbase.ShowBase import ShowBase
from direct.task.Task import TaskManager
from panda3d.core import EventQueue

from ..display.renderers import configure_offscreen

SIZE = (1200, 400)
ROOTS = ("render", "render2d", "aspect2d", "pixel2d", "camera")


class Running(BaseException):
    """Raised in place of the main loop. What follows `run()` in a script is meant for after the show."""


def offscreen_showbase() -> Any:
    if not hasattr(ShowBaseGlobal, "base"):
        configure_offscreen(SIZE)
        ShowBase()
    return ShowBaseGlobal.base


def _run(*_: object) -> None:
    raise Running


@contextmanager
def sandboxed(real: Any) -> Iterator[None]:
    """Meanwhile `ShowBase()`, or a subclass, makes a twin of the real one, and nothing is drawn unless asked for."""

    def twin(base: Any, *_: object, **__: object) -> None:
        # Its own name with the messenger, so that it does not replace the real one's handlers.
        vars(base).update({name: value for name, value in vars(real).items() if not name.startswith("_Msgr")})
        for module in (builtins, ShowBaseGlobal):
            undo.enter_context(patch.object(module, "base", base))

    with ExitStack() as undo:
        for owner, name, stand_in in (
            (ShowBase, "__init__", twin),
            (ShowBase, "run", _run),
            (TaskManager, "run", _run),
        ):
            undo.enter_context(patch.object(owner, name, stand_in))
        for drawing in real.taskMgr.getTasksNamed("igLoop"):
            drawing.remove()
            undo.callback(real.taskMgr.add, drawing)
        undo.enter_context(_graph_kept(real))
        undo.enter_context(_activity_kept(real))
        yield


@contextmanager
def _graph_kept(base: Any) -> Iterator[None]:
    roots = [root for name in ROOTS if (root := getattr(base, name))]
    nodes = {node for root in roots for node in (root, *root.find_all_matches("**"))}
    before = [(node, node.get_parent(), node.get_state(), node.get_transform()) for node in nodes]
    colour = base.win and base.get_background_color()
    outputs = set(base.graphicsEngine.windows)
    regions = {region: region.camera for region in base.win.display_regions} if base.win else {}
    clearing = {each: each.get_clear_color_active() for each in (base.win, *regions) if each}
    clearing_depth = {each: each.get_clear_depth_active() for each in clearing}
    yield
    for node, parent, state, transform in before:
        for child in set(node.children) - nodes:
            child.detach_node()
        if parent and node.get_parent() != parent:
            node.reparent_to(parent)
        node.set_state(state)
        node.set_transform(transform)
    for output in set(base.graphicsEngine.windows) - outputs:
        base.graphicsEngine.remove_window(output)
    for region, camera in regions.items():  # a post-processing filter puts its own camera there
        region.camera = camera
    for each, colour_too in clearing.items():  # and stops the window from being cleared
        each.set_clear_color_active(colour_too)
        each.set_clear_depth_active(clearing_depth[each])
    if base.win:
        base.set_background_color(colour)


@contextmanager
def _activity_kept(base: Any) -> Iterator[None]:
    messenger = base.messenger

    def handlers() -> set[tuple[str, object]]:
        return {(event, owner) for event in messenger.getEvents() for owner in messenger.whoAccepts(event)}

    tasks, heard, intervals = set(base.taskMgr.mgr.tasks), handlers(), set(ivalMgr.getIntervalsMatching("*"))
    yield
    for interval in set(ivalMgr.getIntervalsMatching("*")) - intervals:
        interval.pause()
    for task in set(base.taskMgr.mgr.tasks) - tasks:
        task.remove()
    for event, owner in handlers() - heard:
        messenger.ignore(event, messenger._getObject(owner))
    EventQueue.get_global_event_queue().clear()


class CapturedErrors(logging.Handler):
    def __init__(self, undo: ExitStack) -> None:
        super().__init__()
        self._logged: list[BaseException] = []
        self._tasks: list[Any] = []
        log, add = logging.getLogger("cave_gestures"), TaskManager.add
        log.addHandler(self)
        undo.callback(log.removeHandler, self)

        def add_and_watch(manager: Any, funcOrTask: Any, *arguments: Any, **options: Any) -> Any:
            task = add(manager, funcOrTask, *arguments, **options)
            if iscoroutine(funcOrTask) or iscoroutinefunction(funcOrTask):
                self._tasks.append(task)
            return task

        undo.enter_context(patch.object(TaskManager, "add", add_and_watch))

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            self._logged.append(record.exc_info[1])

    def raise_first(self) -> None:
        if self._logged:
            raise self._logged.pop(0)
        for task in [task for task in self._tasks if task.done()]:
            self._tasks.remove(task)
            if not task.cancelled():
                task.result()  # where Panda3D keeps a coroutine's exception
