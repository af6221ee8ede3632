"""Score spotting on real recordings: python -m tools.benchmark DATA [PROTOCOL...]"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from recognizers.spotting import scoring

from .judging import Verdict, judge
from .pictures import draw_errors
from .protocols import HELD_OUT, PROTOCOLS


def _f1(verdicts: list[Verdict]) -> str:
    count = Counter(verdict.kind for verdict in verdicts)
    return f"{200 * count['hit'] / (count['hit'] + count.total()):.1f}" if count["hit"] + count["missed"] else "-"


def main(
    data: Path,
    protocols: Annotated[list[str] | None, typer.Argument(help=", ".join(PROTOCOLS))] = None,
    pictures: Annotated[Path | None, typer.Option(help="A folder for pictures of the errors.")] = None,
    weights: Annotated[
        Path, typer.Option(help="The spotter's, as `tools.spotting.fit` wrote them.")
    ] = scoring.WEIGHTS_FILE,
) -> None:
    scoring.WEIGHTS_FILE = weights
    print(f"{'':16}{'F1':>6}{'held out':>10}{'missed':>8}{'false':>7}{'a minute':>10}  delay in ms (median, 90%)")
    for name in protocols or PROTOCOLS:
        lessons = PROTOCOLS[name](data)
        verdicts = [verdict for lesson in lessons for verdict in judge(lesson)]
        count, minutes = Counter(v.kind for v in verdicts), sum(s.minutes for lesson in lessons for s in lesson.streams)
        held_out = _f1([verdict for verdict in verdicts if verdict.stream.subject in HELD_OUT])
        # Only the mouse streams mark the moment at which a gesture really ends.
        delay = (
            np.percentile([1000 * v.delay for v in verdicts if v.kind == "hit"], [50, 90]).round()
            if name == "mouse"
            else ""
        )
        errors_made = f"{count['missed']:8}{count['false']:7}{count['false'] / minutes:10.2f}"
        print(f"{name:16}{_f1(verdicts):>6}{held_out:>10}{errors_made}  {delay}", flush=True)
        if pictures and (errors := [verdict for verdict in verdicts if verdict.kind != "hit"]):
            pictures.mkdir(parents=True, exist_ok=True)
            draw_errors(errors, pictures / f"{name}.png")


if __name__ == "__main__":
    typer.run(main)
