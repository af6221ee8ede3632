"""Has every node draw from rank 0's place, and swap its buffers when all have drawn."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain
from typing import Any

from msgspec.structs import astuple
from panda3d.core import AsyncTask, LMatrix4, NodePath

from ..display import Display
from ..engine.input.console import ConsoleKeys
from ..engine.sync.timeline import AFTER_TICK
from .channel import Channel
from .messages import Drawn, Matrix, Placement

BEFORE_DRAWING = 48  # a task's sort; simplepbr and the display look at the cameras at 49
FIRST_FRAMES = 3  # in which textures are loaded and shaders compiled


def _matrix(node: NodePath[Any]) -> Matrix:
    return tuple(chain.from_iterable(node.get_mat().rows))


class FrameLock:
    """The signal to swap is the next frame's clock, which the timeline sends between the last two tasks here."""

    def __init__(
        self, base: Any, channel: Channel, followed: Sequence[NodePath[Any]], display: Display, console: ConsoleKeys
    ) -> None:
        self._engine, self._channel, self._followed = base.graphicsEngine, channel, followed
        self._display, self._console = display, console
        self._frames = 0
        self._undo = ExitStack()
        self._undo.callback(self._engine.set_auto_flip, self._engine.get_auto_flip())
        self._engine.set_auto_flip(False)
        for task, sort in ((self._place, BEFORE_DRAWING), (self._finish, AFTER_TICK - 1), (self._swap, AFTER_TICK + 1)):
            self._undo.callback(base.taskMgr.add(task, "cave-frame-lock", sort=sort).remove)

    def close(self) -> None:
        self._undo.close()

    def _place(self, _: object) -> int:
        display, console, nodes = self._display, self._console, [node for node in self._followed if node]
        if self._channel.rank == 0:
            settings = display.eye_distance, display.swap_eyes, display.mono, display.test_pattern, console.head_frozen
            self._channel.put(Placement(tuple(map(_matrix, nodes)), *settings))
            return AsyncTask.DS_cont
        transforms, *given = astuple(self._channel.take(Placement))
        display.eye_distance, display.swap_eyes, display.mono, display.test_pattern, console.head_frozen = given
        if len(transforms) != len(nodes):
            self._channel.out_of_step("follow()")
        for node, matrix in zip(nodes, transforms, strict=True):
            if matrix != _matrix(node):  # a matrix forgets whole turns, which the scene may be counting
                node.set_mat(LMatrix4(*matrix))
        return AsyncTask.DS_cont

    def _finish(self, _: object) -> int:
        self._engine.ready_flip()
        if self._channel.rank == 0:
            self._channel.gather(Drawn)
        else:
            self._channel.put(Drawn())
        return AsyncTask.DS_cont

    def _swap(self, _: object) -> int:
        self._engine.flip_frame()
        self._frames += 1
        if self._frames == FIRST_FRAMES:
            self._channel.expect_promptness()
        return AsyncTask.DS_cont
