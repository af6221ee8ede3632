"""`example`."""

import ast
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CaveError, nearest_name
from .options import (
    Events,
    ForceEvents,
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
)
from .scenes import run, shipped_scene

EXAMPLES = ("minimal", "viewer", "gallery", "runes", "demo")
TAKES_A_FILE = "viewer"


def example(
    name: Annotated[str | None, typer.Argument(help=f"{', '.join(EXAMPLES)}. Leave it out for a list.")] = None,
    file: Annotated[Path | None, typer.Argument(help=f"For {TAKES_A_FILE}: a .gltf or .glb file.")] = None,
    path: Annotated[
        bool, typer.Option("--path", help="Print where the script is, to copy it, and run nothing.")
    ] = False,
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
) -> None:
    """List the example scenes, run one, or print its path."""
    if name is None:
        for each in EXAMPLES:
            print(f"{each:9}{shipped_scene(f'{each}.py') if path else _summary(each)}")
        return
    if name not in EXAMPLES:
        raise CaveError(f"there is no example {name!r}; the nearest is {nearest_name(name, EXAMPLES)!r}")
    if file is not None and name != TAKES_A_FILE:
        raise CaveError(f"{name} takes no file; only {TAKES_A_FILE} does")
    scene = shipped_scene(f"{name}.py")
    if path:
        print(scene)
        return
    if file is not None:
        from panda3d.core import ConfigVariableString

        ConfigVariableString("cave-viewer-file", "").value = str(file)
    run(
        scene,
        room,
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
        studio_pose or name == "demo",
    )


def _summary(name: str) -> str:
    script = ast.parse(shipped_scene(f"{name}.py").read_text(encoding="utf-8"))
    return (ast.get_docstring(script) or "").partition("\n")[0]
