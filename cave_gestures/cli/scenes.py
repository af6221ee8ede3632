"""`demo`, `studio` and `run`."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CaveError
from .options import (
    LIBRARY_HELP,
    Events,
    ForceEvents,
    KioskMode,
    Library,
    Log,
    Offscreen,
    Replay,
    RoomName,
    Screenshot,
    Seconds,
    Source,
    StudioPose,
    View,
    check_output,
)

HEADLESS_SECONDS, HEADLESS_PICTURE = 8.0, Path("demo.png")


def demo(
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
    force: ForceEvents = False,
) -> None:
    """Run the demo scene. With no display, run offscreen for a few seconds and save demo.png."""
    from ..display.renderers import has_display
    from ..sources.registry import usual_room

    if not (offscreen or has_display()):
        offscreen, screenshot = True, screenshot or HEADLESS_PICTURE
    if offscreen and seconds is None and replay is None and source in (None, "simulator"):
        seconds = HEADLESS_SECONDS
    run(
        shipped_scene("demo.py"),
        room or usual_room(source or "simulator", "three-wall"),
        source,
        library,
        view,
        offscreen,
        seconds,
        screenshot,
        events,
        log,
        replay,
        force,
        True,
    )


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
    run(shipped_scene("studio.py"), room, source, library, view, offscreen, seconds, screenshot, studio_pose=True)


def shipped_scene(scene: str) -> Path:
    return Path(str(files("cave_gestures.scenes") / scene))


def run(
    scene: Annotated[
        Path,
        typer.Argument(
            exists=True,
            dir_okay=False,
            help="A Panda3D program. If it never calls cave_gestures.init(), its camera moves the room.",
        ),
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
    force: ForceEvents = False,
    studio_pose: StudioPose = False,
    kiosk: KioskMode = False,
) -> None:
    """Run your own scene and print its events. These options override the script's settings."""
    from ..cluster.launcher import rank_and_size
    from .kiosk import Kiosk
    from .show import Show

    if scene.suffix.lower() != ".py":
        raise CaveError(f"{scene} is not a Python script; to play a recording, give it as --source")
    rank, ranks = rank_and_size() or (0, 1)
    if screenshot:
        check_output(screenshot, suffixes=(".png", ".jpg"))
    if events:
        check_output(events, force or kiosk or rank > 0, (".jsonl",))
    settings = {"room": room, "source": source, "library": library, "view": view, "log": log, "replay": replay}
    given = {name: str(value) for name, value in settings.items() if value}
    if not kiosk:
        Show(given, offscreen, seconds, screenshot, events, studio_pose).run(scene)
        return
    if ranks > 1:
        raise CaveError("--kiosk cannot restart one node of a cluster; restart the mpirun command instead")
    if log and not log.is_dir():
        raise CaveError(f"with --kiosk, --log must be a folder, so that each start gets a file; {log} is not one")
    options = given | {"seconds": seconds, "screenshot": screenshot, "events": events}
    arguments = [f"--{name}={value}" for name, value in options.items() if value is not None]
    Kiosk(scene, [*arguments, "--force"] + ["--offscreen"] * offscreen + ["--studio-pose"] * studio_pose).run()
