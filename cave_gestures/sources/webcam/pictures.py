"""Pictures from a camera or a video file, as they happen. Those that nobody is ready for are dropped."""

import math
import sys
import threading
import time
from collections import deque
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path

import cv2

from ...errors import SensorUnavailable, SourceError
from ...geometry import Array
from .. import drivers

SIZE, RATE = (640, 480), 30  # that a camera is asked for
LONGEST_SIDE = 960  # pixels; a larger picture is shrunk, as the models would only sample it coarsely
LONGEST_GAP, CLOSING_SECONDS = 0.5, 1.0
# On Windows, OpenCV's usual choice can take half a minute to open a camera.
BACKEND = {"win32": cv2.CAP_DSHOW, "linux": cv2.CAP_V4L2}.get(sys.platform, cv2.CAP_ANY)

Picture = tuple[float, Array]  # a time, and blue, green and red bytes


def _small(picture: Array) -> Array:
    while max(picture.shape) > LONGEST_SIDE:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return picture


def from_camera(number: int) -> Generator[Picture]:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # or it complains at every try
    camera = cv2.VideoCapture(number, BACKEND)
    if not camera.isOpened():
        raise SensorUnavailable(
            f"webcam {number} cannot be opened; it is absent, in use, or not allowed to this program"
        )
    for setting, value in zip(
        (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS), (*SIZE, RATE), strict=True
    ):
        camera.set(setting, value)
    newest, arrived, stopping = deque[Picture](maxlen=1), threading.Condition(), threading.Event()

    def read() -> None:
        """The camera queues its pictures, so they would grow stale if they were read only when wanted."""
        while not stopping.is_set() and (got := camera.read())[0]:
            with arrived:
                newest.append((time.monotonic(), got[1]))
                arrived.notify()
        camera.release()

    (reader := threading.Thread(target=read, daemon=True)).start()
    try:
        for seconds in drivers.patience():
            with arrived:
                if not arrived.wait_for(lambda: newest, seconds):
                    raise SensorUnavailable(f"webcam {number} has stopped sending pictures")
                moment, picture = newest.pop()
            yield moment, _small(picture)
    finally:
        stopping.set()
        reader.join(CLOSING_SECONDS)


def from_video(file: Path, real_time: bool = True) -> Generator[Picture]:
    with ExitStack() as cleanup:
        video = cv2.VideoCapture(str(file.absolute()), cv2.CAP_FFMPEG)
        cleanup.callback(video.release)
        rate, due, before, sent = video.get(cv2.CAP_PROP_FPS), math.nan, math.nan, -math.inf
        step = 1 / (rate if 1 <= rate <= 1000 else RATE)
        while video.grab():
            at = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
            due = (
                time.monotonic() if math.isnan(due) else due + (min(at - before, LONGEST_GAP) if at > before else step)
            )
            before, late = at, time.monotonic() - due
            if real_time and late > step and time.monotonic() - sent < LONGEST_GAP:
                continue
            if (got := video.retrieve())[0]:
                time.sleep(max(-late, 0) * real_time)
                sent = time.monotonic()
                yield due, _small(got[1])
    if sent == -math.inf:
        raise SourceError(f"{file} is not a video that OpenCV can read")
