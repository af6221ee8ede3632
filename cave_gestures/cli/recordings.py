"""`record` and `import`."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, takewhile
from pathlib import Path
from typing import Annotated

import typer

from ..errors import RecordingError
from .options import ROOM_HELP, SOURCE_HELP, Force, check_output

TABLE_SUFFIXES, IMAGE_SUFFIXES = (".csv", ".tsv", ".txt"), (".npz", ".mat")


@contextmanager
def _noting_ctrl_c() -> Iterator[threading.Event]:
    """Ctrl-C or SIGTERM in the middle of a frame would leave the compressed stream damaged."""
    pressed = threading.Event()
    before = {number: signal.signal(number, lambda *_: pressed.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield pressed
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def record(
    output: Annotated[Path, typer.Argument(help="The recording to write, as NAME.cgr.")],
    source: Annotated[str, typer.Option(help=SOURCE_HELP)] = "kinect2",
    room: Annotated[str, typer.Option(help=ROOM_HELP)] = "desktop",
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long, and not at Ctrl-C.")] = None,
    delay: Annotated[float, typer.Option(min=0, help="Seconds in which to take your place.")] = 0,
    joints: Annotated[
        bool, typer.Option("--joints", help="Keep the tracked joints and hands, and no whole images.")
    ] = False,
    force: Force = False,
) -> None:
    """Record from a source."""
    from msgspec.structs import replace

    from ..frames import TRACKER_NAME, Frame
    from ..pipeline import Pipeline
    from ..recording import Header, storage
    from ..recording.checks import check_frame
    from ..room import Room
    from ..sources import open_source

    played = Path(source.removeprefix("replay:"))
    check_output(output, force, [storage.SUFFIX], reads=played / output.name if played.is_dir() else played)
    layout = Room.load(room)
    pipeline = Pipeline(room=layout)

    def stored(frame: Frame) -> Frame:
        if joints:
            return Frame(frame.time, people=pipeline.track(frame).people, button=frame.button)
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

    opened = open_source(source, layout)
    with closing(opened.frames()) as frames:
        # A missing sensor fails here, before the output is touched, and the tracker compiles before it is needed.
        if (opening := next(frames, None)) is None:
            raise RecordingError(f"{source} has no frames")
        stored(opening)
        header = Header(placed=True, tracked_by=TRACKER_NAME if joints and opening.people is None else "")
        recorded = wanted(frames, time.monotonic() + delay)
        if (first := next(recorded, None)) is None:
            raise RecordingError("it ended before the first frame, so nothing was written")
        try:
            with _noting_ctrl_c() as stop, output.open("wb") as file:  # in place, so that a crash keeps what it has
                typer.echo("recording" + ("" if seconds else "; Ctrl-C stops"), err=True)
                count = storage.write(file, header, chain([first], takewhile(lambda _: not stop.is_set(), recorded)))
        except OSError as error:
            raise RecordingError(f"cannot write {output}: {error.strerror}") from error
    typer.echo(f"wrote {count} frames to {output}")


def import_(
    file: Annotated[Path, typer.Argument(exists=True, help="CSV, .npz, .mat, or a folder of 16-bit PNGs.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: the same name, as .cgr, here.")
    ] = None,
    fps: Annotated[
        float | None, typer.Option(min=1, max=1000, help="The frame rate, in place of stored times.")
    ] = None,
    columns: Annotated[str | None, typer.Option(help="CSV: names for the columns, as in time,x,y,z.")] = None,
    units: Annotated[str | None, typer.Option(help="CSV: m, cm or mm.")] = None,
    time_units: Annotated[str | None, typer.Option(help="CSV: s, ms or us.")] = None,
    axes: Annotated[str, typer.Option(help="CSV: the file's axes that point right, forward and up.")] = "x,y,z",
    intrinsics: Annotated[
        tuple[float, float, float, float] | None, typer.Option(metavar="FX FY CX CY", help="Depth: in pixels.")
    ] = None,
    mirrored: Annotated[bool | None, typer.Option(help="Depth: whether the images are like a mirror's.")] = None,
    force: Force = False,
) -> None:
    """Convert paths, joints or depth images into a recording."""
    from ..recording.storage import SUFFIX

    output = output or Path(f"{file.absolute().name if file.is_dir() else file.stem}{SUFFIX}")
    check_output(output, force, [SUFFIX])
    try:
        if file.is_dir() or file.suffix.lower() in IMAGE_SUFFIXES:
            from ..recording.images import ImageOptions, read_images

            recording = read_images(file, ImageOptions(intrinsics, mirrored, fps))
        elif file.suffix.lower() in TABLE_SUFFIXES:
            from ..recording.tables import TableOptions, read_table

            recording = read_table(file, TableOptions(columns, units, time_units, fps, axes))
        else:
            raise RecordingError(f"its name must end in one of {', '.join(TABLE_SUFFIXES + IMAGE_SUFFIXES)}")
        count = recording.save(output)
    except (OSError, ValueError) as error:
        raise RecordingError(f"cannot import {file}: {error}") from error
    first = next(frame for frame in recording if frame.camera or frame.people)
    if camera := first.camera:
        content = f"depth (focal length {camera.fx:g} px, {'' if camera.mirrored else 'not '}mirrored)"
    else:
        content = ", ".join(name for person in first.people or () for name in person.joints)
    typer.echo(f"wrote {count} frames of {content} to {output}")
