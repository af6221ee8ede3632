"""The worker's entry point. Requests arrive on standard input, and reports leave on standard output."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from queue import SimpleQueue

from ..errors import CaveError
from ..notices import Message
from ..pipes import exit_if_frozen, receive, send, take_standard_pipes
from ..sources import open_source
from .messages import PYTHON_ERROR, Failed, Request, WorkerSettings
from .watching import relay_head

SWITCH_SECONDS = 0.0003  # tracking gives up the GIL at each compiled call, and must soon get it back from training


def _listen(messages: Iterator[Request], requests: SimpleQueue[Request]) -> None:
    for request in messages:
        requests.put(request)
    os._exit(0)  # the parent has quit or died, and the main thread may be stuck in a driver


def _crash(failure: threading.ExceptHookArgs) -> None:
    traceback.print_exception(failure.exc_value)
    os._exit(PYTHON_ERROR)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole process group; the parent decides
    (incoming, pipe), lock = take_standard_pipes(), threading.Lock()

    def report(message: Message) -> None:
        with lock:
            try:
                send(pipe, message)
            except OSError:
                os._exit(0)

    messages, requests = receive(incoming, WorkerSettings | Request), SimpleQueue[Request]()
    if (settings := next(messages, None)) is None:
        return
    sys.setswitchinterval(SWITCH_SECONDS)
    threading.excepthook = _crash
    threading.Thread(target=_listen, args=(messages, requests), daemon=True).start()
    exit_if_frozen()

    try:
        if settings.library is None:
            relay_head(open_source(settings.source, settings.room), report)
        from .worker import Worker  # slow to import, so only once a dead parent would be noticed

        Worker(settings, settings.library, report).run(requests)
    except CaveError as error:
        report(Failed(str(error)))
    except Exception:
        traceback.print_exc()
    os._exit(PYTHON_ERROR)


main()
