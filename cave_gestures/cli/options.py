"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import CaveError

ROOM_HELP = "A room file, or desktop, corner, three-wall or four-sided."
SOURCE_HELP = (
    "simulator, kinect2[:SERIAL], realsense[:SERIAL], osc[:PORT], dtrack[:PORT], vrpn[:HOST], or a recording or folder "
    "of them."
)
LIBRARY_HELP = "A library's folder, or starter or symbols."

RoomName = Annotated[str | None, typer.Option(help=ROOM_HELP)]
Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]


def check_output(file: Path, replace: bool = True) -> None:
    """Before the work that would fill it is done."""
    if file.is_dir() or not file.absolute().parent.is_dir():
        raise CaveError(f"cannot write {file}: " + ("it is a folder" if file.is_dir() else "its folder does not exist"))
    if file.exists() and not replace:
        raise CaveError(f"{file} exists; choose another name, or replace it with --force")
