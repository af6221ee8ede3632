"""`import`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import RecordingError
from .options import Force, check_output, say, write_output

FILE_HELP = (
    "Joints or paths in CSV, TRC, BVH or C3D; joints or depth in .npz, .npy or .mat; or a folder of 16-bit PNGs."
)


def import_(
    file: Annotated[Path, typer.Argument(exists=True, help=FILE_HELP)],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: the same name, as .cgr, here.")
    ] = None,
    picture: Annotated[Path | None, typer.Option(help="Draw the body and the hands' paths in this .png file.")] = None,
    fps: Annotated[
        float | None, typer.Option(min=1, max=1000, help="The frame rate, in place of stored times.")
    ] = None,
    columns: Annotated[str | None, typer.Option(help="Tables: names for the columns, as in time,x,y,z.")] = None,
    units: Annotated[str | None, typer.Option(help="m, cm, mm or in, or a multiple such as 0.2mm.")] = None,
    time_units: Annotated[str | None, typer.Option(help="s, ms, us, ticks (100 ns) or ns.")] = None,
    axes: Annotated[str | None, typer.Option(help="Joints: the file's axes that point right, forward and up.")] = None,
    body: Annotated[str | None, typer.Option(help="Joints: the one body to keep, by its name or id.")] = None,
    video_size: Annotated[
        tuple[int, int] | None, typer.Option(metavar="WIDTH HEIGHT", min=1, help="For landmarks that run from 0 to 1.")
    ] = None,
    intrinsics: Annotated[
        tuple[float, float, float, float] | None, typer.Option(metavar="FX FY CX CY", help="Depth: in pixels.")
    ] = None,
    mirrored: Annotated[bool | None, typer.Option(help="Depth: whether the images are like a mirror's.")] = None,
    force: Force = False,
) -> None:
    """Convert paths, joints or depth images into a recording. What the file can tell needs no option."""
    from ..recording.importing.formats import read_file
    from ..recording.importing.options import ImportOptions
    from ..recording.storage import SUFFIX

    output = output or Path(f"{file.absolute().name if file.is_dir() else file.stem}{SUFFIX}")
    check_output(output, force, [SUFFIX])
    if picture:
        check_output(picture, force, [".png"])
    options = ImportOptions(columns, units, time_units, fps, axes, body, video_size, intrinsics, mirrored)
    try:
        recording, seconds, notes = read_file(file, options)
        count = recording.save(output)
    except (OSError, ValueError) as error:
        raise RecordingError(f"cannot import {file}: {error}") from error
    say(f"wrote {count} frames, {seconds:.2f} seconds, to {output}")
    for note in notes:
        say(f"  {note}")
    if picture:
        from ..diagnosis.overview import draw

        write_output(picture, draw(recording, file.name))
        say(f"drawn in {picture}")
