"""`evaluate` and `stages`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import CaveError
from ..gesture_types import GestureType
from .options import Force, RoomName, check_output, say, write_output

SOURCE_HELP = (
    "A library, an .npz of paths or masks, MSRGesture3D's folder, or folders of path files or images by class."
)
RECOGNISER_HELP = "NAME, or NAME:KEY=VALUE,KEY=ONE/ANOTHER. Repeat it to compare. Default: all that suit the input."
STREAM_HELP = "A continuous recording with marks, or a folder of them, to measure the library on. It may be repeated."
PROTOCOL_HELP = "Default: leave out subjects if they are known, and otherwise k-fold."
TUNE_HELP = "Search a grid of settings: within each fold, or once on all the takes, as the trajectory paper does."
Otsu = Annotated[bool, typer.Option(help="Segment 8-bit and colour images; if not, their 0 is the background.")]


def evaluate(
    source: Annotated[str, typer.Argument(help=SOURCE_HELP)],
    recogniser: Annotated[
        list[str] | None, typer.Option("--recogniser", "--recognizer", "-r", help=RECOGNISER_HELP)
    ] = None,
    protocol: Annotated[
        Literal["subjects", "k-fold", "split", "few-takes"] | None, typer.Option(help=PROTOCOL_HELP)
    ] = None,
    folds: Annotated[int, typer.Option(min=2, max=100, help="For k-fold.")] = 5,
    divisions: Annotated[int, typer.Option(min=1, max=1000, help="How often a random protocol is repeated.")] = 5,
    takes: Annotated[int, typer.Option(min=1, help="For few-takes: how many of each class teach.")] = 3,
    seed: Annotated[int, typer.Option(min=0, help="For the divisions.")] = 0,
    tune: Annotated[Literal["nested", "once"] | None, typer.Option(help=TUNE_HELP)] = None,
    grid: Annotated[str | None, typer.Option(help="What to tune, as in C=1/10/100,gamma=0.5/2.")] = None,
    sweep: Annotated[str | None, typer.Option(help="Also try these dimensions, as in 1-49 or 4,8,16.")] = None,
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=1, max=64, help="Processes to work in.")] = 1,
    type: Annotated[GestureType | None, typer.Option(help="Which gestures, if the input could be several.")] = None,
    layout: Annotated[str | None, typer.Option(help="Folders: each level's meaning, as in subject/class.")] = None,
    joint: Annotated[str, typer.Option(help="Paths: the one to follow, if there are several.")] = "right_hand",
    columns: Annotated[str | None, typer.Option(help="Path files: column names, as for import.")] = None,
    units: Annotated[str | None, typer.Option(help="Path files: m, cm or mm.")] = None,
    axes: Annotated[str | None, typer.Option(help="Path files: those that point right, forward and up.")] = None,
    otsu: Otsu = True,
    stream: Annotated[list[Path] | None, typer.Option(exists=True, help=STREAM_HELP)] = None,
    room: RoomName = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="Write NAME.html and NAME.json.")] = Path("evaluation"),
    force: Force = False,
) -> None:
    """Compare recognisers on a library or a data set, or with --stream, measure a library as it runs live."""
    stem = output.with_suffix("") if output.suffix.lower() in (".html", ".json") else output
    if stem.is_dir() and stem.name in ("", ".."):
        stem /= "evaluation"
    page, figures = Path(f"{stem}.html"), Path(f"{stem}.json")
    for file in (page, figures):
        check_output(file, force)
    if stream:
        if recogniser or protocol or tune or grid or sweep or type:
            raise CaveError(
                "--stream measures the whole library as it is; leave out the options that compare recognisers"
            )
        _measure(source, stream, room, page, figures)
        return
    if room:
        raise CaveError("--room says where a --stream was recorded; give a stream, or leave it out")

    from dataclasses import replace

    from ..evaluation import report, terminal
    from ..evaluation.contenders import parse_choices, parse_contenders, parse_sweep
    from ..evaluation.experiment import PATH_SWEEP, Design, Experiment
    from ..evaluation.folders import ReadOptions
    from ..evaluation.protocols import Protocol
    from ..evaluation.reading import read_dataset
    from ..recording.importing.options import ImportOptions

    design = Design(
        Protocol(protocol, folds, divisions, takes, seed),
        tuning=tune or ("nested" if grid else None),
        grid=parse_choices(grid or ""),
        sweep=parse_sweep(sweep) if sweep else (),
        jobs=jobs,
    )
    options = ReadOptions(type, layout, joint, ImportOptions(columns, units, axes=axes), otsu)
    with terminal.progress_bar() as bar:
        data = read_dataset(source, options, lambda files: bar.track(files, description="reading"))
        bar.add_task("preparing", total=None)
        if data.type == "path" and not (recogniser or sweep):
            design = replace(design, sweep=PATH_SWEEP)
        experiment = Experiment(data, parse_contenders(recogniser or (), data.type), design)
    evaluation = terminal.run_watched(experiment)
    terminal.show(evaluation)
    _write(evaluation, figures, partial(report.render, evaluation, data), page)


def _write(evaluation: object, figures: Path, render: Callable[[], str], page: Path) -> None:
    """The figures come first, so that they are kept if the page cannot be drawn."""
    import msgspec

    write_output(figures, msgspec.json.format(msgspec.json.encode(evaluation)) + b"\n")
    write_output(page, render().encode())
    say(f"wrote {page} and {figures}")


def _measure(library: str, streams: list[Path], room: str | None, page: Path, figures: Path) -> None:
    from ..errors import printable
    from ..evaluation import terminal
    from ..evaluation.streams import measuring, report
    from ..library.library import GestureLibrary
    from ..room import Room

    files = [file for each in streams for file in (sorted(each.glob("*.[cC][gG][rR]")) if each.is_dir() else [each])]
    if not files:
        raise CaveError(f"there is no recording in {streams[0]}")
    with terminal.progress_bar() as bar:
        layout = Room.load(room) if room else None
        evaluation, watched = measuring.measure(GestureLibrary.open(library), files, layout, bar.track)
    terminal.show_tables(printable(f"{evaluation.library}: {evaluation.summary}"), evaluation.rows)
    for note in evaluation.notes:
        say(note)
    _write(evaluation, figures, partial(report.render, evaluation, watched), page)


def stages(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="An image, or a .mat of MSRGesture3D.")],
    frame: Annotated[int | None, typer.Option(min=0, help="Of a .mat, counted from 0. Default: the middle.")] = None,
    otsu: Otsu = True,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .svg or .pdf.")] = Path("stages.png"),
    force: Force = False,
) -> None:
    """Draw how HagrD describes one frame."""
    check_output(output, force, [".png", ".svg", ".pdf"], reads=file)

    import io

    from recognizers.hagr_d.picture import draw_stages

    from ..evaluation.archives import read_msr_sign
    from ..evaluation.folders import is_photograph, read_image, without_colour

    try:
        frames = read_msr_sign(file) if file.suffix.lower() == ".mat" else read_image(file)[None]
        if (frame := len(frames) // 2 if frame is None else frame) >= len(frames):
            raise ValueError(f"it has {len(frames)} frames, so there is no frame {frame}")
        image = frames[frame]
        figure = draw_stages(image, "otsu") if otsu and is_photograph(image) else draw_stages(without_colour(image))
    except (OSError, ValueError) as error:
        raise CaveError(f"cannot draw {file}: {error}") from error
    figure.savefig(picture := io.BytesIO(), format=output.suffix[1:])
    write_output(output, picture.getvalue())
    say(f"wrote {output}")
