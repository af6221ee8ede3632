"""Progress and results, for whoever is watching the command."""

import shlex
import sys

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

from .experiment import Experiment
from .results import Evaluation
from .table import Rows, result_rows, sweep_rows

UNWRAPPED = 400  # columns, when the output goes to a file


def progress_bar() -> Progress:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def run_watched(experiment: Experiment) -> Evaluation:
    """Where no bar can be drawn, a line is logged for each recogniser."""
    with progress_bar() as bar:
        task = bar.add_task("", total=(total := experiment.fits))

        def announce(name: str) -> None:
            bar.update(task, description=name)
            if bar.disable:
                print(f"{bar.tasks[0].completed:.0f} of {total} fits done; now {name}", file=sys.stderr)

        return experiment.run(announce, lambda: bar.advance(task))


def show_tables(title: str, *tables: Rows) -> Console:
    console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else UNWRAPPED)
    console.print(title)
    for headings, *rows in filter(None, tables):
        columns = (Column(each, justify="right" if n else "left", overflow="fold") for n, each in enumerate(headings))
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for row in rows:
            table.add_row(*row)
        console.print("", table)
    return console


def show(evaluation: Evaluation) -> None:
    console = show_tables(
        f"{evaluation.dataset}: {evaluation.summary}", result_rows(evaluation), sweep_rows(evaluation)
    )
    console.print("", *filter(None, (*evaluation.notes, evaluation.search_summary)), sep="\n")
    best = shlex.quote(max(evaluation.results, key=lambda result: result.accuracy).choice)
    console.print(
        f"To use the best live: cave-gestures library recogniser LIBRARY {evaluation.type} {best}", soft_wrap=True
    )
