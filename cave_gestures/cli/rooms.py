"""`room` and its subcommands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import CaveError
from .options import ROOM_HELP, Force, check_output, say, write_output

if TYPE_CHECKING:
    from ..room import Room

app = typer.Typer(help="Import, check and align a room.", no_args_is_help=True, rich_markup_mode=None)

RoomArgument = Annotated[str, typer.Argument(help=ROOM_HELP)]


def _summary(room: Room) -> str:
    counts = {kind: len(getattr(room, f"{kind}s")) for kind in ("screen", "viewport", "window", "node")}
    counts["screen"] = len(room.surfaces)
    return ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items() if count)


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="An nDisplay or SGCT file in JSON, or an MPCDI archive.")],
    output: Annotated[Path, typer.Option(help="ROOM.toml. Any warp meshes and masks are written beside it.")],
    force: Force = False,
) -> None:
    """Turn another tool's room into a room file, and list what could not be carried over."""
    from ..room.importing import import_room

    check_output(output, force, [".toml"], reads=file)
    imported = import_room(file, output)
    for path in imported.files:
        check_output(path, force)
    for path, data in imported.files.items():
        write_output(path, data)
    say(f"wrote {', '.join(map(str, reversed(imported.files)))}: {_summary(imported.room)}")
    say("\n".join(imported.report))


@app.command()
def check(
    room: RoomArgument,
    picture: Annotated[Path | None, typer.Option(help="A PNG file to draw in. Default: NAME.check.png, here.")] = None,
) -> None:
    """Draw a room, and name the key behind each likely mistake. Exits with 1 if there is an error or a warning."""
    from ..room.checking import survey
    from ..room.coverage import coverage
    from ..room.drawing import draw

    found = survey(room)
    picture = picture or Path(f"{found.file.stem}.check.png")
    check_output(picture, suffixes=[".png"])
    for finding in found.findings:
        say(finding)
    seen = coverage(found.room) if found.room and not found.room.desk else None  # a desk has no Kinect
    for line in seen.lines() if seen else ():
        say(line)
    write_output(picture, draw(found, seen))
    mistakes = sum(finding.level != "note" for finding in found.findings)
    verdict = f"{mistakes} to fix" if mistakes else "no mistakes found"
    say(f"{_summary(found.room) if found.room else 'it cannot be loaded'}: {verdict}; drawn in {picture}")
    raise typer.Exit(bool(mistakes))


@app.command()
def pattern(
    room: RoomArgument,
    node: Annotated[str | None, typer.Option(help="Open only this node's windows.")] = None,
    view: Annotated[str, typer.Option(help="walls, or a preview of the room: unfolded or model.")] = "walls",
    screenshot: Annotated[Path | None, typer.Option(help="Open no window, and save a picture instead.")] = None,
) -> None:
    """Show the test pattern, with no sensor or scene. S swaps the eyes, M switches to mono, and Escape ends it."""
    from direct.showbase.ShowBase import ShowBase
    from panda3d.core import AsyncTask, load_prc_file_data

    from ..display import open_display, window_sizes
    from ..display.renderers import QUIET, configure_offscreen, has_display
    from ..room import Room

    layout = Room.load(room)
    size = window_sizes(layout, view, node)[0]
    if screenshot:
        check_output(screenshot, suffixes=[".png", ".jpg"])
        configure_offscreen(size)
    elif not has_display():
        raise CaveError("there is no display to open a window on; add --screenshot FILE")
    load_prc_file_data("", QUIET)
    base = ShowBase()
    base.set_background_color(0, 0, 0)
    display = open_display(base, layout, base.render, view, node)
    display.test_pattern = True
    if screenshot:
        display.show(layout.eye, ())
        display.screenshot(screenshot)
        say(f"saved {screenshot}")
        return

    def show(_: object) -> int:
        display.show(layout.eye, ())
        return AsyncTask.DS_cont

    for key, setting in (("s", "swap_eyes"), ("m", "mono")):
        base.accept(key, lambda name: setattr(display, name, not getattr(display, name)), [setting])
    base.accept("escape", base.userExit)
    base.taskMgr.add(show, "cave-pattern")
    base.run()
