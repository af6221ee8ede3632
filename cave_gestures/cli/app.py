"""Assembles the subcommands, and turns the user's mistakes into one line each."""

import io
import logging
import sys

import typer

from ..errors import CaveError
from . import doctor, evaluating, examples, importing, libraries, models, monitor, recordings, rooms, scenes, teaching

app = typer.Typer(
    help="Head-tracked CAVE rendering and teachable Kinect gestures for Panda3D.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(scenes.demo)
app.command()(scenes.run)
app.command()(examples.example)
app.command()(scenes.studio)
app.command()(recordings.record)
app.command("import")(importing.import_)
app.command()(teaching.train)
app.command()(teaching.replay)
app.command()(evaluating.evaluate)
app.command()(evaluating.stages)
app.command()(doctor.doctor)
app.command()(monitor.monitor)
app.command()(models.models)
app.add_typer(libraries.app, name="library")
app.add_typer(rooms.app, name="room")


def main() -> None:
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # into a file or a pipe, Windows writes a code page that lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(name)s: %(message)s")
    try:
        app()
    except (CaveError, OSError) as error:
        sys.exit(f"error: {error}")
