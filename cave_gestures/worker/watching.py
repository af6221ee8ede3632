"""Keeps a source open for as long as the worker lives."""

import time
from collections.abc import Callable
from typing import NoReturn

from ..errors import SensorUnavailable
from ..frames import Frame
from ..sources import Source
from . import messages as m

BEAT_SECONDS = 0.5
RETRY_BEATS = 3


def watch(source: Source, see: Callable[[Frame], None], idle: Callable[[], None], report: m.Reporter) -> NoReturn:
    """`idle` is called now and then while there are no frames."""

    def beat(problem: str | None) -> None:
        report(m.NoFrames(problem))
        idle()
        time.sleep(BEAT_SECONDS)

    while True:
        report(m.Opening())
        try:
            for frame in source.frames():
                see(frame)
        except SensorUnavailable as error:
            for _ in range(RETRY_BEATS):
                beat(str(error))
        else:
            while True:
                beat(None)


def relay_head(source: Source, report: m.Reporter) -> NoReturn:
    """All that a worker with no library does. It compiles nothing, so it starts at once."""

    def see(frame: Frame) -> None:
        heads = tuple(person for person in frame.people or () if "head" in person.joints)[:1]
        report(
            m.TrackingUpdate(frame.time, heads, heads[0].id if heads else None, None, bool(frame.button), frame.wands)
        )

    watch(source, see, lambda: None, report)
