"""Options that several subcommands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..atomic import replacing
from ..errors import CaveError, printable_lines

ROOM_HELP = "A room file, or desktop, laptop, corner, three-wall or four-sided."
SOURCE_HELP = (
    "simulator, webcam, kinect2, kinect1, kinect-sdk, realsense, orbbec, osc, dtrack, vrpn, natnet, a video, a "
    "recording or folder of them, or a plug-in's name or module:Class."
)
LIBRARY_HELP = "A library's folder, or starter or symbols."

RoomName = Annotated[str | None, typer.Option(help=ROOM_HELP)]
Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]
Source = Annotated[str | None, typer.Option(help=SOURCE_HELP)]
Library = Annotated[str | None, typer.Option(help=LIBRARY_HELP)]
View = Annotated[str | None, typer.Option(help="walls, or a preview of the room: unfolded or model.")]
Offscreen = Annotated[bool, typer.Option("--offscreen", help="Open no window.")]
Seconds = Annotated[float | None, typer.Option(min=0, help="Stop this long after the first frame from the source.")]
Screenshot = Annotated[Path | None, typer.Option(help="Save a picture of the last frame.")]
Events = Annotated[Path | None, typer.Option(help="Write every event to this new .jsonl file.")]
Log = Annotated[Path | None, typer.Option(help="Store the run's joints and events in this new .cgr file, or folder.")]
Replay = Annotated[Path | None, typer.Option(help="Run such a log again, frame for frame, with no sensor.")]
ForceEvents = Annotated[bool, typer.Option("--force", help="Replace the file of --events if it exists.")]
StudioPose = Annotated[bool, typer.Option("--studio-pose", help="Let the operator open the studio with the L pose.")]
KioskMode = Annotated[
    bool, typer.Option("--kiosk", help="Hide the cursor, restart the scene if it crashes, and keep a bounded log.")
]


def say(line: object, err: bool = False) -> None:
    """Prints a line. Names that come from files cannot send codes to the terminal."""
    typer.echo(printable_lines(str(line)), err=err)


def check_output(file: Path, replace: bool = True, suffixes: Sequence[str] = (), reads: Path | None = None) -> None:
    """Before the work that would fill it is done. A wrong suffix is most often a sign of arguments out of order."""
    try:
        if file.is_dir() or not file.absolute().parent.is_dir():
            why = "it is a folder" if file.is_dir() else "its folder does not exist"
            raise CaveError(f"cannot write {file}: {why}")
        if reads and file.resolve() == reads.resolve():
            raise CaveError(f"{file} is the file to read; choose another name")
        if suffixes and file.suffix.lower() not in suffixes:
            raise CaveError(f"cannot write {file}: its name must end in {' or '.join(suffixes)}")
        if file.exists() and not replace:
            raise CaveError(f"{file} exists; choose another name, or replace it with --force")
    except OSError as error:
        raise CaveError(f"cannot write {file}: {error.strerror}") from error


def write_output(file: Path, content: bytes) -> None:
    try:
        with replacing(file) as output:
            output.write(content)
    except OSError as error:
        raise CaveError(f"cannot write {file}: {error.strerror}") from error
