"""`demo`, `studio` and `run`."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CaveError
from .options import LIBRARY_HELP, SOURCE_HELP, RoomName, check_output

HEADLESS_SECONDS, HEADLESS_PICTURE = 8.0, Path("demo.png")

Source = Annotated[str | None, typer.Option(help=SOURCE_HELP)]
Library = Annotated[str | None, typer.Option(help=LIBRARY_HELP)]
View = Annotated[str | None, typer.Option(help="walls, or a preview of the room: unfolded or model.")]
Offscreen = Annotated[bool, typer.Option("--offscreen", help="Open no window.")]
Seconds = Annotated[float | None, typer.Option(min=0, help="Stop this long after the first frame from the source.")]
Screenshot = Annotated[Path | None, typer.Option(help="Save a picture of the last frame.")]
Events = Annotated[Path | None, typer.Option(help="Write every event to this .jsonl file.")]
Log = Annotated[Path | None, typer.Option(help="Store the run's joints and events in this new .cgr file, or folder.")]
Replay = Annotated[Path | None, typer.Option(help="Run such a log again, frame for frame, with no sensor.")]


def demo(
    room: RoomName = "three-wall",
    source: Source = None,
    library: Library = None,
    view: View = None,
    offscreen: Offscreen = False,
    seconds: Seconds = None,
    screenshot: Screenshot = None,
    events: Events = None,
    log: Log = None,
    replay: Replay = None,
) -> None:
    """Run the demo scene. With no display, run offscreen for a few seconds and save demo.png."""
    from ..display.renderers import has_display

    if not (offscreen or has_display()):
        offscreen, screenshot = True, screenshot or HEADLESS_PICTURE
    if offscreen and seconds is None and replay is None and source in (None, "simulator"):
        seconds = HEADLESS_SECONDS
    run(shipped_scene("demo.py"), room, source, library, view, offscreen, seconds, screenshot, events, log, replay)


def studio(
    room: RoomName = None,
    source: Source = None,
    library: Annotated[str | None, typer.Option(help=f"{LIBRARY_HELP} A missing folder is made.")] = None,
    view: View = None,
    offscreen: Offscreen = False,
    seconds: Seconds = None,
    screenshot: Screenshot = None,
) -> None:
    """Teach, try and manage gestures, with no other scene."""
    from ..library.folder import LibraryFolder
    from ..library.location import find_library

    if library is not None:
        LibraryFolder(find_library(library), create=True)
    run(shipped_scene("studio.py"), room, source, library, view, offscreen, seconds, screenshot)


def shipped_scene(scene: str) -> Path:
    return Path(str(files("cave_gestures.scenes") / scene))


def run(
    scene: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A script that calls cave_gestures.init().")
    ],
    room: RoomName = None,
    source: Source = None,
    library: Library = None,
    view: View = None,
    offscreen: Offscreen = False,
    seconds: Seconds = None,
    screenshot: Screenshot = None,
    events: Events = None,
    log: Log = None,
    replay: Replay = None,
) -> None:
    """Run your own scene and print its events. These options override the script's settings."""
    from .show import Show

    if scene.suffix.lower() != ".py":
        raise CaveError(f"{scene} is not a Python script; to play a recording, give it as --source")
    for output, suffixes in ((screenshot, (".png", ".jpg")), (events, (".jsonl",))):
        if output:
            check_output(output, suffixes=suffixes)
    settings = {"room": room, "source": source, "library": library, "view": view, "log": log, "replay": replay}
    given = {name: str(value) for name, value in settings.items() if value}
    Show(given, offscreen, seconds, screenshot, events).run(scene)
