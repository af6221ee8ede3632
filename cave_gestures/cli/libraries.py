"""`library` and its subcommands."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import LIBRARY_HELP, Force, check_output, say

if TYPE_CHECKING:
    from ..library.catalogue import Entry
    from ..library.library import GestureLibrary
    from ..tuning import Tuning

app = typer.Typer(help="Browse, check, change and share a library.", no_args_is_help=True, rich_markup_mode=None)

RECOGNISER_HELP = (
    "Spotter, PathClassifier, TrajectorySVM, SignClassifier, PostureClassifier, HagrD, a plug-in's name or "
    "module:Class. Parameters may follow, as in TrajectorySVM:C=10,kernel=rbf."
)
Library = Annotated[str, typer.Argument(help=LIBRARY_HELP)]
Gesture = Annotated[str, typer.Argument(help="A gesture's name.")]
GestureOrBackground = Annotated[str | None, typer.Argument(help="A gesture's name; leave it out for the background.")]
Take = Annotated[int | None, typer.Option(help="Only this take, by its number.")]


def _open(library: str) -> GestureLibrary:
    from ..library.library import GestureLibrary

    return GestureLibrary.open(library)


def _warn_of_look_alikes(library: GestureLibrary) -> None:
    if library.teaches:
        library.train()


def _takes(entry: Entry) -> str:
    groups = {
        "takes": entry.takes,
        "damaged": entry.damaged_takes,
        "deleted": entry.deleted_takes,
        "not meant": entry.mistakes,
    }
    return (
        "; ".join(f"{kind} {' '.join(map(str, numbers))}" for kind, numbers in groups.items() if numbers) or "no takes"
    )


def _tuning(tuning: Tuning) -> str:
    return f"sensitivity {tuning.sensitivity:g}, {tuning.hand} hand"


def _what(gesture: str | None, take: int | None) -> str:
    return (f"take {take} of " if take is not None else "") + (gesture or "the background")


@app.command("list")
def list_(library: Library) -> None:
    """List the gestures and their takes, and what is deleted."""
    catalogue = _open(library).catalogue()
    say(catalogue.path + " (built in)" * catalogue.built_in + " (locked)" * catalogue.locked)
    for name, entry in catalogue.gestures.items():
        tuned = f"; {_tuning(entry.tuning)}" * (entry.tuning != type(entry.tuning)())
        say(f"{name} ({entry.type}): {_takes(entry)}{tuned}")
    say(f"(background): {_takes(catalogue.background)}")
    for name, entry in catalogue.deleted.items():
        say(f"{name} (deleted): {_takes(entry)}")
    say("recognisers: " + ", ".join(f"{name} for a {type}" for type, name in catalogue.recognisers.items()))


@app.command()
def check(library: Library, gesture: Annotated[str | None, typer.Argument(help="Default: all.")] = None) -> None:
    """Test each take against a model trained without it, and say what to do next."""
    opened = _open(library)
    for review in map(opened.review, opened.train().names if gesture is None else [gesture]):
        say(f"{review.name}: {'; '.join((review.quality, *review.warnings))}. {review.advice}")
        for take in review.takes:
            if notes := ([] if take.score is None else [f"{take.score:.2f}"]) + list(take.flags):
                say(f"  take {take.number}: {', '.join(notes)}")


@app.command()
def replay(library: Library, gesture: Gesture, take: Take = None) -> None:
    """Print the events that a gesture's takes give, and the files that hold them."""
    from . import teaching

    teaching.replay(_open(library).files(gesture, take), library, why=True)


@app.command()
def rename(library: Library, gesture: Gesture, new_name: str) -> None:
    """Give a gesture another name."""
    from ..library.names import fold

    _open(library).rename(gesture, new_name)
    say(f"renamed; scenes that listen for gesture-{fold(gesture)} must now listen for gesture-{fold(new_name)}")


@app.command()
def mirror(
    library: Library,
    gesture: Gesture,
    new_name: Annotated[
        str | None, typer.Argument(help="Default: the opposite gesture, made if it is missing.")
    ] = None,
    take: Take = None,
) -> None:
    """Add the mirror image of a gesture's takes to another gesture, or to itself."""
    opened = _open(library)
    say(f"mirrored {_what(gesture, take)} into {opened.mirror(gesture, new_name, take)}")
    _warn_of_look_alikes(opened)


@app.command()
def delete(library: Library, gesture: GestureOrBackground = None, take: Take = None) -> None:
    """Delete a gesture or a take. It can be restored."""
    _open(library).delete(gesture, take)
    say(f"deleted {_what(gesture, take)}; `cave-gestures library restore` brings it back")


@app.command()
def restore(library: Library, gesture: GestureOrBackground = None, take: Take = None) -> None:
    """Bring back a deleted gesture or take."""
    opened = _open(library)
    say(f"restored {_what(opened.restore(gesture, take), take)}")
    _warn_of_look_alikes(opened)


@app.command()
def tune(
    library: Library,
    gesture: Gesture,
    sensitivity: Annotated[
        float | None, typer.Option(help="From -1, which fires seldom, to 1. It is 0 at first.")
    ] = None,
    hand: Annotated[str | None, typer.Option(help="right, left or either.")] = None,
) -> None:
    """Set how readily a gesture fires, or tie it to one hand. With no option, show them."""
    opened = _open(library)
    if (sensitivity, hand) != (None, None):
        opened.tune(gesture, sensitivity, hand)
    say(f"{gesture}: {_tuning(opened.tuning(gesture))}")


@app.command()
def trim(
    library: Library,
    gesture: Gesture,
    take: int,
    start: Annotated[float | None, typer.Option(help="Seconds from the take's first frame.")] = None,
    end: float | None = None,
    automatic: Annotated[bool, typer.Option("--automatic", help="Let them be found again.")] = False,
) -> None:
    """Set where a take's gesture starts and ends. With no option, show them."""
    opened = _open(library)
    first, last = opened.playback(gesture, take).span
    if automatic or (start, end) != (None, None):
        opened.trim(
            gesture,
            take,
            None if automatic else (max(first, 0) if start is None else start, last if end is None else end),
        )
    shown = opened.playback(gesture, take)
    how = "set by hand" if shown.is_trimmed else "found"
    say(f"take {take} of {gesture}: {shown.span[0]:.2f} to {shown.span[1]:.2f} of {shown.length:.2f} seconds, {how}")


@app.command()
def delete_counter_example(
    library: Library,
    gesture: Gesture,
    number: Annotated[int, typer.Argument(help="As `list` shows it, after `not meant`.")],
    back: Annotated[bool, typer.Option("--back", help="Restore it instead.")] = False,
) -> None:
    """Delete a counter-example, so that its movement may be sent as the gesture again."""
    _open(library).delete_mistake(gesture, number, back)
    say(f"{'restored' if back else 'deleted'} counter-example {number} of {gesture}")


@app.command()
def export(library: Library, file: Annotated[Path, typer.Argument(help="NAME.zip")], force: Force = False) -> None:
    """Write the library as one file."""
    check_output(file, force, [".zip"])
    say(f"takes written to {file}: {_open(library).export(file)}")


@app.command()
def merge(library: Library, file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Add the takes of an exported library. The library is made if it is missing."""
    from ..library.archive import unpack
    from ..library.library import GestureLibrary
    from ..library.location import find_library

    if not find_library(library).exists():
        with tempfile.TemporaryDirectory() as scratch:
            unpack(file, Path(scratch))  # a wrong file must not leave an empty library behind
    opened = GestureLibrary(find_library(library))
    say(f"new takes merged: {opened.merge(file)}")
    _warn_of_look_alikes(opened)


@app.command()
def recogniser(
    library: Library,
    type: Annotated[str, typer.Argument(help="path, sign or posture.")],
    name: Annotated[str, typer.Argument(help=RECOGNISER_HELP)],
) -> None:
    """Choose what names the gestures of one type."""
    _open(library).choose_recogniser(type, name)
    say(f"each {type} is now named by {name}")


@app.command()
def lock(library: Library) -> None:
    """Refuse all changes, from the studio or elsewhere."""
    opened = _open(library)
    opened.locked = True
    say(f"locked {opened.path}")


@app.command()
def unlock(library: Library) -> None:
    """Allow changes again."""
    opened = _open(library)
    opened.locked = False
    say(f"unlocked {opened.path}")
