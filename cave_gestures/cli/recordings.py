"""`record`."""

import math
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import RecordingError, SensorUnavailable
from .options import SOURCE_HELP, Force, RoomName, check_output, say

if TYPE_CHECKING:
    from ..frames import Frame
    from ..sources import Source

RETRY_SECONDS = 0.1


@contextmanager
def _noting_ctrl_c(pressed: threading.Event) -> Iterator[None]:
    """Ctrl-C or SIGTERM in the middle of a frame would leave the compressed stream damaged."""
    before = {number: signal.signal(number, lambda *_: pressed.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _outlasting_pauses(source: Source, stop: threading.Event, is_over: Callable[[], bool]) -> Generator[Frame]:
    """Once a source has given a frame, it is opened again whenever it goes quiet."""
    has_begun = is_paused = False
    while True:
        try:
            with closing(source.frames()) as frames:
                for frame in frames:
                    if is_paused:
                        say("recording again", err=True)
                    has_begun, is_paused = True, False
                    yield frame
            return
        except SensorUnavailable as error:
            if not has_begun:
                raise
            if not is_paused:
                say(f"waiting: {error}", err=True)
            is_paused = True
        if is_over() or stop.wait(RETRY_SECONDS):
            return


def record(
    output: Annotated[Path, typer.Argument(help="The recording to write, as NAME.cgr.")],
    source: Annotated[str, typer.Option(help=SOURCE_HELP)] = "kinect2",
    room: RoomName = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long, and not at Ctrl-C.")] = None,
    delay: Annotated[float, typer.Option(min=0, help="Seconds in which to take your place.")] = 0,
    joints: Annotated[
        bool, typer.Option("--joints", help="Keep the tracked joints and hands, and no whole images.")
    ] = False,
    force: Force = False,
) -> None:
    """Record from a source."""
    from msgspec.structs import replace

    from ..frames import TRACKER_NAME
    from ..pipeline import Pipeline
    from ..recording import Header, storage
    from ..recording.checks import check_frame
    from ..room import Room
    from ..sources import open_source
    from ..sources.registry import usual_room

    played = Path(source.removeprefix("replay:"))
    check_output(output, force, [storage.SUFFIX], reads=played / output.name if played.is_dir() else played)
    layout = Room.load(room or usual_room(source))
    pipeline = Pipeline(room=layout)

    def stored(frame: Frame) -> Frame:
        if joints:
            return replace(frame, depth=None, camera=None, people=pipeline.track(frame).people)
        return replace(frame, camera=frame.camera and replace(frame.camera, pose=frame.camera.pose or layout.sensor))

    def wanted(frames: Iterator[Frame], begins: float) -> Iterator[Frame]:
        first, before = None, -math.inf
        for frame in (frame for frame in frames if frame.time >= begins):
            if first is None:
                first = frame.time
            elif seconds is not None and frame.time - first >= seconds:
                return
            with suppress(RecordingError):  # a sensor's glitch costs one frame
                check_frame(kept := replace(stored(frame), time=frame.time - first), before, 0)
                before = kept.time
                yield kept

    opened, stop = open_source(source, layout), threading.Event()
    with closing(_outlasting_pauses(opened, stop, lambda: time.monotonic() > ends)) as frames:
        ends = math.inf
        # A missing sensor fails here, before the output is touched, and the tracker compiles before it is needed.
        if (opening := next(frames, None)) is None:
            raise RecordingError(f"{source} has no frames")
        stored(opening)
        header = Header(placed=True, tracked_by=TRACKER_NAME if joints and opening.people is None else "")
        recorded = wanted(frames, time.monotonic() + delay)
        if (first := next(recorded, None)) is None:
            raise RecordingError("it ended before the first frame, so nothing was written")
        ends = math.inf if seconds is None else time.monotonic() + seconds
        try:
            with _noting_ctrl_c(stop), output.open("wb") as file:  # in place, so that a crash keeps what it has
                say("recording" + ("" if seconds else "; Ctrl-C stops"), err=True)
                count = storage.write(file, header, chain([first], takewhile(lambda _: not stop.is_set(), recorded)))
        except OSError as error:
            raise RecordingError(f"cannot write {output}: {error.strerror}") from error
    say(f"wrote {count} frames to {output}")
