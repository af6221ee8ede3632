"""`run --kiosk`: keeps a scene running in a process of its own, and keeps a bounded log of what it prints."""

import faulthandler
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import IO

from ..builtin import user_folder
from ..errors import CaveError, printable

LOG_BYTES, OLDER_LOGS, LONGEST_LINE = 2_000_000, 4, 4000
FIRST_DELAY, LONGEST_DELAY, HEALTHY_SECONDS = 0.5, 30.0, 60.0
MOST_FALSE_STARTS = 3  # a scene that has never drawn a frame has a mistake in it
HUNG_SECONDS, BEAT_SECONDS = 120, 5.0
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
ALIVE = "CAVE_GESTURES_KIOSK"  # in the scene's environment: a file that it makes once it has drawn a frame


class Heartbeat:
    """The scene's side. A scene that draws no frame for `HUNG_SECONDS` prints where it is stuck, and is ended."""

    def __init__(self, file: Path) -> None:
        self._file, self._due = file, 0.0

    @classmethod
    def of_this_process(cls) -> Heartbeat | None:
        return cls(Path(file)) if (file := os.environ.pop(ALIVE, None)) else None

    def beat(self) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + BEAT_SECONDS
            self._file.parent.mkdir(exist_ok=True)  # old temporary files are cleared away in a long run
            self._file.touch()
            faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)


class Kiosk:
    def __init__(self, scene: Path, arguments: list[str]) -> None:
        """`arguments` are the options of `run`."""
        command = ["-u", "-X", "faulthandler", "-P", "-m", "cave_gestures", "run", *arguments, "--", str(scene)]
        self._command, self._file = [sys.executable, *command], user_folder() / "logs" / f"{scene.stem}.log"
        self._stopping = threading.Event()
        self._process: subprocess.Popen[str] | None = None
        self._log = logging.Logger("kiosk")

    def run(self) -> None:
        """Until the scene ends of its own accord, or this process is told to stop."""
        self._file.parent.mkdir(parents=True, exist_ok=True)
        kept = RotatingFileHandler(self._file, maxBytes=LOG_BYTES, backupCount=OLDER_LOGS, encoding="utf-8")
        kept.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        self._log.handlers = [kept, logging.StreamHandler(sys.stdout)]
        self._log.info("kiosk: the log is %s", printable(str(self._file)))
        for number in STOP_SIGNALS:
            signal.signal(number, self._stop)
        with tempfile.TemporaryDirectory() as folder:
            self._keep_running(Path(folder, "alive"))

    def _keep_running(self, alive: Path) -> None:
        delay, starts, has_run = FIRST_DELAY, 0, False
        while True:
            began, starts = time.monotonic(), starts + 1
            if (code := self._run_once(alive)) == 0 or self._stopping.is_set():
                return
            if not (has_run := has_run or alive.exists()) and starts == MOST_FALSE_STARTS:
                raise CaveError(f"the scene failed {starts} times before its first frame; see {self._file}")
            delay = FIRST_DELAY if time.monotonic() - began > HEALTHY_SECONDS else delay
            self._log.info("kiosk: the scene crashed (exit code %d), and starts again in %g s", code, delay)
            if self._stopping.wait(delay):
                return
            delay = min(2 * delay, LONGEST_DELAY)

    def _run_once(self, alive: Path) -> int:
        environment = os.environ | {ALIVE: str(alive), "PYTHONIOENCODING": "utf-8"}
        self._process = process = subprocess.Popen(
            self._command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            start_new_session=True,  # so that Ctrl-C comes to it once, by way of `_stop`
            encoding="utf-8",
            errors="replace",
        )
        if self._stopping.is_set():
            process.terminate()
        # On a thread, because a program that the scene started may keep the pipe open after the scene has gone.
        (reader := threading.Thread(target=self._copy, args=(process.stdout,), daemon=True)).start()
        code = process.wait()
        reader.join(1)
        return code

    def _copy(self, pipe: IO[str]) -> None:
        with pipe:
            while line := pipe.readline(LONGEST_LINE):
                self._log.info("%s", line.rstrip())

    def _stop(self, *_: object) -> None:
        self._stopping.set()
        if self._process and sys.platform != "win32":  # there the scene has had the same Ctrl-C, and this would kill it
            self._process.terminate()
