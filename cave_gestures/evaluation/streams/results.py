"""What a stream evaluation finds, as it is written to JSON. Times are seconds from a recording's first frame."""

from typing import Literal

from msgspec import Struct

from ..intervals import Interval


class Verdict(Struct):
    """`detail` is what a false event happened during, or why a miss was not sent. `delay` is that of a hit."""

    kind: Literal["hit", "missed", "false"]
    name: str
    start: float
    end: float
    score: float | None = None
    delay: float | None = None
    detail: str = ""


class Figures(Struct):
    """`caught` is the percentage of marks that were hit, and `delay` the median. Each interval is of 95%."""

    hits: int
    misses: int
    false_events: int
    caught: float | None
    caught_interval: Interval
    false_an_hour: float
    false_interval: Interval
    delay: float | None


class GestureResult(Struct):
    """`figures` are at its own `sensitivity`, and `trade` at each of the evaluation's `sensitivities`."""

    name: str
    sensitivity: float
    figures: Figures
    trade: list[Figures]


class StreamResult(Struct):
    file: str
    performer: str
    seconds: float
    verdicts: list[Verdict]


class StreamEvaluation(Struct, kw_only=True):
    version: int = 1
    library: str
    minutes: float
    sensitivities: list[float]
    total: GestureResult
    gestures: list[GestureResult]
    streams: list[StreamResult]
    notes: list[str]

    @property
    def summary(self) -> str:
        count, marks = len(self.streams), self.total.figures.hits + self.total.figures.misses
        return f"{count} recording{'s' * (count > 1)}, {self.minutes:.1f} minutes, with {marks} marked performances."

    @property
    def rows(self) -> list[list[str]]:
        """The first holds the headings."""
        rows = [["Gesture", "Hits", "Misses", "Caught (95% interval)", "False", "An hour (95% interval)", "Delay"]]
        for result in (*self.gestures, self.total):
            each = result.figures
            caught = (
                "" if each.caught is None else "{:.0f}% ({:.0f} to {:.0f})".format(each.caught, *each.caught_interval)
            )
            rate = "{:.0f} ({:.0f} to {:.0f})".format(each.false_an_hour, *each.false_interval)
            delay = "" if each.delay is None else f"{each.delay:.2f} s"
            rows.append([result.name, str(each.hits), str(each.misses), caught, str(each.false_events), rate, delay])
        return rows
