"""A show goes on after an exception in a handler or a coroutine. A test must not."""

import logging
from contextlib import ExitStack
from inspect import iscoroutine, iscoroutinefunction
from typing import Any
from unittest.mock import patch

from direct.task.Task import TaskManager


class SwallowedErrors(logging.Handler):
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
