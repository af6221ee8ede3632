"""Draws each miss and false event: the hands from the front, with the stretch in question in bold."""

from pathlib import Path

from matplotlib.figure import Figure

from .changes import HANDS
from .judging import Verdict

COLUMNS, MOST = 8, 64


def draw_errors(errors: list[Verdict], file: Path) -> None:
    rows = -(-min(len(errors), MOST) // COLUMNS)
    figure = Figure(figsize=(2.6 * COLUMNS, 2.5 * rows), layout="constrained")
    for index, (kind, stream, span, _, note) in enumerate(errors[:MOST], 1):
        axes = figure.add_subplot(rows, COLUMNS, index, aspect="equal", adjustable="datalim", xticks=[], yticks=[])
        axes.set_title(f"{kind} {span.label}, {stream.subject}\n{note}", fontsize=9)
        for margin, width in ((1.0, 0.5), (0.0, 2.0)):
            part = stream.frames((stream.times >= span.start - margin) & (stream.times <= span.end + margin))
            for hand, colour in zip(HANDS, ("tab:blue", "tab:red"), strict=True):
                if hand in part.joints:
                    axes.plot(*part.joints[hand][:, [0, 2]].T, color=colour, linewidth=width, marker="o", markevery=[0])
    figure.savefig(file, dpi=80)
