"""The stream evaluation's page. Its drawings are SVG in the template, and here are their coordinates."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..report import templates
from .measuring import Watched
from .results import GestureResult, StreamEvaluation, StreamResult, Verdict

ROW_SECONDS, MOST_DRAWN, MOST_POINTS = 120, 120, 60
REACH, BELOW_HEAD = 0.85, 0.15  # metres that a sketch shows about its middle, and where that is


class Mistake(NamedTuple):
    """`paths` are SVG points of the right hand and the left, in a square of 100 that has the head near its middle."""

    number: int
    file: str
    verdict: Verdict
    paths: list[str]


def _paths(verdict: Verdict, watched: Watched) -> list[str]:
    first, last = np.searchsorted(watched.times, (verdict.start - 0.1, verdict.end + 0.1))
    hands = watched.hands[first : last + 1 : max((last - first) // MOST_POINTS, 1)].swapaxes(0, 1)
    spots = (
        50 + 50 * (hand[np.isfinite(hand).all(axis=1)][:, ::2] + (0, BELOW_HEAD)) * (1, -1) / REACH for hand in hands
    )
    return [" ".join(f"{x:.1f},{y:.1f}" for x, y in each.clip(0, 100)) for each in spots if len(each)]


def _rows(stream: StreamResult) -> list[tuple[int, list[Verdict]]]:
    """The timeline's rows, each with its first second. One in which nothing happens is left out of a long stream."""
    rows = {n * ROW_SECONDS: list[Verdict]() for n in range(min(math.ceil(stream.seconds / ROW_SECONDS), 5))}
    for verdict in stream.verdicts:
        rows.setdefault(int(max(verdict.start, 0) // ROW_SECONDS) * ROW_SECONDS, []).append(verdict)
    return sorted(rows.items())


def _best(result: GestureResult) -> int | None:
    """The level with fewest errors, if it has fewer than the gesture's own."""
    errors = [each.misses + each.false_events for each in result.trade]
    best = min(range(len(errors)), key=lambda n: (errors[n], abs(2 * n + 1 - len(errors))))
    return best if errors[best] < result.figures.misses + result.figures.false_events else None


def render(evaluation: StreamEvaluation, watched: Sequence[Watched]) -> str:
    wrong = [
        (stream.file, verdict, seen)
        for stream, seen in zip(evaluation.streams, watched, strict=True)
        for verdict in stream.verdicts
        if verdict.kind != "hit"
    ]
    drawn = [
        Mistake(n, file, verdict, _paths(verdict, seen))
        for n, (file, verdict, seen) in enumerate(wrong[:MOST_DRAWN], 1)
    ]
    numbers = {id(each.verdict): each.number for each in drawn}
    return (
        templates()
        .get_template("streams.html")
        .render(
            evaluation=evaluation,
            mistakes=drawn,
            undrawn=len(wrong) - len(drawn),
            number_of=lambda verdict: numbers.get(id(verdict)),
            rows_of=_rows,
            best_of=_best,
            row_seconds=min(max(max(each.seconds for each in evaluation.streams), 1), ROW_SECONDS),
            clock=lambda seconds: f"{int(max(seconds, 0)) // 60}:{int(max(seconds, 0)) % 60:02}",
        )
    )
