"""`train` and `replay`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import LibraryError
from .options import LIBRARY_HELP, RoomName, say


def train(
    library: Annotated[str, typer.Argument(help="A library's folder. It is made if takes are given.")],
    gesture: Annotated[str | None, typer.Argument(help="The gesture that the takes show.")] = None,
    takes: Annotated[list[Path] | None, typer.Argument(help="Recordings of one performance each, untrimmed.")] = None,
    background: Annotated[list[Path] | None, typer.Option(help="A recording of ordinary movement.")] = None,
    type: Annotated[
        str | None, typer.Option(help="For a new gesture: path (the default), sign, posture or pose.")
    ] = None,
    performer: Annotated[str, typer.Option(help="Who made the takes, so that `evaluate` can leave people out.")] = "",
) -> None:
    """Add takes to a library, train it, and list its gestures."""
    from ..library.layout import check_type
    from ..library.library import GestureLibrary
    from ..library.location import find_library
    from ..recording import Recording, storage

    if gesture is not None and gesture.lower().endswith(storage.SUFFIX):
        raise LibraryError(f"{gesture} stands where a gesture's name should; the order is LIBRARY GESTURE TAKE...")
    type = type and check_type(type)
    if gesture is not None and not takes:
        raise LibraryError(f"name at least one recording after the gesture {gesture!r}")
    additions = [(gesture, file) for file in takes or ()] + [(None, file) for file in background or ()]
    recordings = [Recording.load(file) for _, file in additions]
    opened = GestureLibrary(find_library(library)) if additions else GestureLibrary.open(library)
    prepared = []
    for (name, file), recording in zip(additions, recordings, strict=True):
        try:
            prepared.append(opened.prepare(name, recording, type if name else None, performer))
        except LibraryError as error:
            raise LibraryError(f"nothing was added, because of {file}: {error}") from error
    places = opened.store([new for new, _ in prepared]) if prepared else []
    for (_, file), (_, hand), (name, number, is_new) in zip(additions, prepared, places, strict=True):
        if not is_new:
            say(f"skipped {file}: it is already take {number} of {name or 'the background'}")
        else:
            say(f"added {file} to {name} (hand: {hand})" if name else f"added {file} as background")
    model = opened.train() if opened.names else None
    gestures = opened.catalogue().gestures
    for name in model.names if model else ():
        count = len(gestures[name].takes) - len(gestures[name].damaged_takes)
        say(f"{name}: {count} take{'s' * (count != 1)}")
    if model and model.background_note:
        say(model.background_note)


def replay(
    recordings: Annotated[list[Path], typer.Argument(help="Played one after another, as fast as possible.")],
    library: Annotated[str, typer.Option(help=LIBRARY_HELP)] = "starter",
    room: RoomName = None,
    json: Annotated[bool, typer.Option("--json", help="Print every event, as JSON Lines.")] = False,
    why: Annotated[bool, typer.Option("--why", help="Also print each near miss and its reason.")] = False,
    push_to_gesture: Annotated[
        bool, typer.Option("--push-to-gesture", help="Hear only what the recording's button marks.")
    ] = False,
) -> None:
    """Print the events that recordings give."""
    import msgspec

    from ..events import Controls, as_line
    from ..library.library import GestureLibrary
    from ..pipeline import Pipeline
    from ..recording import Recording
    from ..room import Room
    from ..sources.replay import Replay

    layout, opened = Room.load(room) if room else None, list(map(Recording.load, recordings))
    model = GestureLibrary.open(library).train()
    for file, recording in zip(recordings, opened, strict=True):
        if len(recordings) > 1 and not json:
            say(f"{file}:")
        pipeline, miss = Pipeline(model, layout), None
        pipeline.controls = Controls(push_to_gesture=push_to_gesture)
        for frame in Replay([recording], layout, real_time=False).frames():
            for event in pipeline.push(frame):
                if json:
                    typer.echo(msgspec.json.encode(msgspec.structs.asdict(event) | {"file": str(file)}))
                elif event.kind not in ("progress", "cancel"):
                    say(f"{frame.time:7.2f}  {as_line(event)}")
            if why and miss and pipeline.near_miss and pipeline.near_miss.start > miss.end:
                say(f"{miss.end:7.2f}  {miss}", err=json)
            miss = pipeline.near_miss
        if why and miss:
            say(f"{miss.end:7.2f}  {miss}", err=json)
