"""The report's charts, as SVG. They hold the names of recognisers, and never a user's labels."""

import io
import textwrap
from collections.abc import Callable

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from .results import Result
from .table import duration, short_names

ACCENT, PALE = "#2166ac", "#d6e4f4"
STYLE = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#9aa5b1",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9.5,
    "grid.color": "#e4e8ec",
    "legend.frameon": False,
    "svg.hashsalt": "report",
    "text.parse_math": False,
}
WIDTH = 10  # inches


def svg(draw: Callable[[Figure, list[Result]], None], results: list[Result]) -> bytes:
    with mpl.rc_context(STYLE):  # type: ignore[arg-type]
        draw(figure := Figure(layout="constrained"), results)
        figure.savefig(file := io.BytesIO(), format="svg", metadata={"Date": None})
    return file.getvalue()


def _a_row_each(figure: Figure, results: list[Result], columns: int) -> list[Axes]:
    names = [textwrap.wrap(name, 40) for name in short_names(results)]
    figure.set_size_inches(WIDTH, 0.8 + (0.15 + 0.17 * max(map(len, names))) * len(results))
    panels = list(figure.subplots(1, columns, sharey=True, squeeze=False)[0])
    for panel in panels:
        panel.set_yticks(range(len(results)), ["\n".join(lines) for lines in names])
        panel.set_ylim(len(results) - 0.4, -0.6)
        panel.grid(axis="x")
    return panels


def boxes(figure: Figure, results: list[Result]) -> None:
    (panel,) = _a_row_each(figure, results, 1)
    scores = [list(result.scores.values()) for result in results]
    panel.boxplot(
        scores,
        positions=range(len(results)),
        widths=0.6,
        manage_ticks=False,
        showfliers=False,
        patch_artist=True,
        boxprops={"facecolor": PALE, "edgecolor": ACCENT},
        medianprops={"color": ACCENT, "linewidth": 2},
        whiskerprops={"color": ACCENT},
        capprops={"color": ACCENT},
        orientation="horizontal",
    )
    for row, values in enumerate(scores):
        panel.plot(values, row + np.linspace(-0.15, 0.15, len(values)), ".", color="#222b36", alpha=0.45, zorder=3)
    lowest, highest = min(map(min, scores)), max(map(max, scores))
    panel.set(xlabel="accuracy, %", xlim=(max(lowest - 2, -0.5), min(highest + 2, 100.5)))


def timings(figure: Figure, results: list[Result]) -> None:
    times = {"training": [each.fit_seconds for each in results], "one query": [each.query_seconds for each in results]}
    for panel, (name, seconds) in zip(_a_row_each(figure, results, 2), times.items(), strict=True):
        bars = panel.barh(range(len(results)), seconds, 0.6, color=ACCENT)
        panel.bar_label(bars, list(map(duration, seconds)), padding=4)
        panel.set(xlabel=name, xlim=(0, 1.2 * max(seconds)))
        panel.xaxis.set_major_formatter(NullFormatter())
        panel.tick_params(length=0)
        panel.grid(False)


def sweep(figure: Figure, results: list[Result]) -> None:
    tuned = any(result.sweep[0].search for result in results)
    figure.set_size_inches(WIDTH, 3.8 + 2.6 * tuned + 0.1 * len(results))
    panels = figure.subplot_mosaic("AA;BC" if tuned else "A", height_ratios=[3, *[2] * tuned])
    for n, (result, name) in enumerate(zip(results, short_names(results), strict=True)):
        curves = {"A": [point.accuracy for point in result.sweep]}
        if searches := [point.search for point in result.sweep if point.search]:
            curves |= {"B": [each.accuracy for each in searches], "C": [each.gap for each in searches]}
        for key, values in curves.items():
            sizes = [point.dimensions for point in result.sweep]
            panels[key].plot(sizes, values, ".-", color=f"C{n}", linewidth=1.2, markersize=4, label=name)
    titles = {"A": "test accuracy, %", "B": "accuracy while tuning, %", "C": "tuning less test, points"}
    for key, panel in panels.items():
        panel.set(xlabel="dimensions", ylabel=titles[key])
        panel.locator_params(axis="x", integer=True)
        panel.grid()
    panels["A"].legend()
