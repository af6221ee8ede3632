"""Gets frames from the driver's process, with the first packet pipeline that works."""

import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from queue import Empty, SimpleQueue

import numpy as np

from ... import pipes
from ...errors import SensorUnavailable, SourceError
from ...frames import Camera, Frame
from .. import drivers
from ..lens import brown_conrady, straighten
from ..settings import split_settings
from .messages import NO_DISPLAY, PIPELINES, SHAPE, Image, Loaded, Open, Refused, Reply, Started

log = logging.getLogger("cave_gestures")

CHOICE = "LIBFREENECT2_PIPELINE"
LOADING_SECONDS, OPENING_SECONDS, CLOSING_SECONDS = 20.0, 8.0, 2.0
PROVEN_SECONDS = 30.0  # of images, after which a crash is not blamed on the pipeline


class _Failure(Exception):
    """The driver has crashed, or is silent."""


class _Silence(_Failure):
    pass


class _Driver:
    def __init__(self) -> None:
        self._output, self._replies = tempfile.TemporaryFile(), SimpleQueue[Reply | None]()  # noqa: SIM115
        self._process = subprocess.Popen(
            pipes.python(f"{__package__}.driver"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output,
            env=os.environ | {"LIBFREENECT2_LOGGER_LEVEL": "error"},
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def ask(self, order: Open) -> None:
        assert self._process.stdin
        with suppress(OSError):  # `reply` says how it has ended
            pipes.send(self._process.stdin, order)

    def reply(self, seconds: float, silence: str) -> Reply:
        try:
            reply = self._replies.get(timeout=seconds)
        except Empty:
            raise _Silence(silence) from None
        if reply is None:
            code = self._process.wait()
            self._output.seek(0)
            raise _Failure(f"it {pipes.describe_crash(code, self._output.read().decode(errors='replace'))}")
        return reply

    def close(self) -> None:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.stdin.close()
            self._process.wait(CLOSING_SECONDS)
        self._process.kill()
        self._process.wait()
        self._reader.join()
        self._process.stdout.close()
        self._output.close()

    def _read(self) -> None:
        assert self._process.stdout
        for reply in pipes.receive(self._process.stdout, Reply):
            if not isinstance(reply, Image) or self._replies.qsize() < 2:  # nobody wants a backlog
                self._replies.put(reply)
        self._replies.put(None)


class Kinect2:
    """`built` names libfreenect2's pipelines, `pipeline` is the one in use, and `failures` says why others are not."""

    def __init__(self, text: str = "") -> None:
        serial, settings = split_settings(text, ["pipeline"])
        self._serial, self._named = serial or None, settings.get("pipeline")
        if self._named not in (None, *PIPELINES):
            raise ValueError(f"pipeline must be one of {', '.join(PIPELINES)}, not {self._named!r}")
        self.built: list[str] = []
        self.failures: dict[str, str] = {}
        self.pipeline = ""
        self._idle: _Driver | None = None  # kept while the device is absent, so that looking again costs little
        self._logged: set[str] = set()

    def frames(self) -> Generator[Frame]:
        while True:
            driver, self._idle = self._idle or self._load(), None
            try:
                yield from self._stream(driver)
            finally:
                if self._idle is None:
                    driver.close()

    def _load(self) -> _Driver:
        driver = _Driver()
        try:
            reply = driver.reply(LOADING_SECONDS, "it hangs")
        except _Failure as failure:
            reply = Refused(f"pylibfreenect2 does not load: {failure}")
        if isinstance(reply, Loaded) and self._named not in (None, *reply.pipelines):
            reply = Refused(f"libfreenect2 was built without {self._named}; it has {', '.join(reply.pipelines)}")
        if isinstance(reply, Refused):
            driver.close()
            raise SourceError(reply.reason)
        assert isinstance(reply, Loaded)
        self.built = reply.pipelines
        return driver

    def _choose(self) -> str:
        first = self._named or os.environ.get(CHOICE)
        for name in sorted(self.built, key=lambda name: name != first):
            if name == "gl" and sys.platform == "linux" and not os.environ.get("DISPLAY"):
                self.failures[name] = NO_DISPLAY
            if name not in self.failures:
                return name
        reasons, self.failures = "; ".join(f"{name}: {why}" for name, why in self.failures.items()), {}
        raise SensorUnavailable(f"no pipeline gets images from the Kinect ({reasons})")

    def _stream(self, driver: _Driver) -> Generator[Frame]:
        """Returns if the pipeline fails before its first image."""
        self.pipeline, began = self._choose(), None
        driver.ask(Open(self._serial, self.pipeline))
        try:
            if isinstance(started := driver.reply(OPENING_SECONDS, "it hangs"), Refused):
                self._idle, self.failures = driver, {}
                raise SensorUnavailable(started.reason)
            assert isinstance(started, Started)
            camera = Camera(*started.intrinsics, mirrored=True)
            # As in libfreenect2's own registration, the coefficients apply to the image as it comes, mirrored.
            places = brown_conrady(camera, SHAPE, started.distortion)
            for seconds in drivers.patience():
                image = driver.reply(seconds, "it gives no images")
                assert isinstance(image, Image)
                began = began or self._announce()
                yield Frame(
                    image.time, straighten(np.frombuffer(image.millimetres, np.uint16).reshape(SHAPE), places), camera
                )
        except _Failure as failure:
            if began and isinstance(failure, _Silence):
                raise SensorUnavailable("the Kinect has stopped sending images") from None
            if not began or time.monotonic() - began < PROVEN_SECONDS:
                self.failures[self.pipeline] = str(failure)
            if began:
                raise SensorUnavailable(f"the Kinect's {self.pipeline} pipeline has stopped: {failure}") from None

    def _announce(self) -> float:
        for name in sorted(self.failures.keys() - self._logged):
            self._logged.add(name)
            log.warning("the Kinect uses the %s pipeline, and not %s: %s", self.pipeline, name, self.failures[name])
        return time.monotonic()
