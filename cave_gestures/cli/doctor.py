"""`doctor`."""

from typing import Annotated

import typer

from .options import Library, RoomName, Source, say


def doctor(
    room: RoomName = None,
    source: Source = None,
    library: Library = None,
    node: Annotated[str | None, typer.Option(help="Which of a cluster's machines this is. Default: the first.")] = None,
    offscreen: Annotated[bool, typer.Option("--offscreen", help="Leave out the displays and stereo.")] = False,
    seconds: Annotated[float, typer.Option(min=0, max=3600, help="How long to watch the source.")] = 3,
    patience: Annotated[float, typer.Option(min=1, max=3600, help="Seconds after which a driver has hung.")] = 30,
) -> None:
    """Check drivers, USB, frame rate, displays, stereo and the library, and say how to mend what fails."""
    from ..diagnosis.examination import Examination
    from ..engine.launch import room_setting, setting

    names = room_setting(room, source), setting("source", source), setting("library", library)
    verdicts = []
    for finding in Examination(*names, node, offscreen, seconds, patience).findings():
        say(finding)
        verdicts.append(finding.verdict)
    say(f"\nfailures: {verdicts.count('failed')}, warnings: {verdicts.count('warning')}")
    raise typer.Exit(int("failed" in verdicts))
