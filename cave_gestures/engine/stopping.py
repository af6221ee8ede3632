"""Lets Ctrl-C and SIGTERM end a scene between two frames, so that its log and its last picture are whole."""

import signal
import sys
import threading
from contextlib import ExitStack
from typing import Any

END_OF_FRAME = 1000  # a task's sort
GRACE_SECONDS = 10.0  # for a scene that is stuck within a frame


def stop_cleanly(base: Any, undo: ExitStack) -> None:
    """A handler that the scene has set itself is left alone."""

    def terminate(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        base.taskMgr.add(lambda _: sys.exit(), "cave-stop", sort=END_OF_FRAME)
        (timer := threading.Timer(GRACE_SECONDS, signal.raise_signal, [signal.SIGTERM])).daemon = True
        timer.start()

    def restore() -> None:
        if signal.getsignal(signal.SIGTERM) is terminate:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)

    if threading.current_thread() is not threading.main_thread():
        return
    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, terminate)
        undo.callback(restore)
    # After `command &` it is ignored. Panda3D handles it during each frame even so, and would lose one between frames.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
