"""Score teaching by correction on MSRC-12: python -m tools.benchmark.corrections DATA

Other people teach. Each person then says after each error what they meant, three times a gesture at most.

`as it comes`: they do so all through their streams. What follows each stream's first error is scored, against the
same performances with no correction. `in practice`: they do so only in each stream's first three performances, and
the rest are scored as `msrc-other` is.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import typer

from cave_gestures import GestureLibrary, Pipeline
from cave_gestures.errors import LibraryError
from cave_gestures.library.catalogue import Attempt
from cave_gestures.library.correcting import RecentMovement
from cave_gestures.worker.corrector import Corrector

from .clips import Clip, read
from .judging import judge_model
from .protocols import Lesson, by_subject, performances, whole_arm

MOST = 3


def practise(library: GestureLibrary, stream: Clip, made: Counter[str], most: int) -> list[int]:
    """Corrects when each performance is over, with the calls that a scene has. Returns the errors of each."""
    pipeline, recent, marks = Pipeline(library.train()), RecentMovement(), list(stream.marks)
    corrector, errors, sent, names = Corrector(recent), [], list[Attempt](), library.names
    for frame in stream.recording():
        events = pipeline.push(frame)
        recent.see(frame.time, pipeline.operator)
        assert pipeline.model
        recent.hear(events, pipeline.near_miss, pipeline.model)
        sent += recent.attempts[len(recent.attempts) - sum(each.kind == "gesture" for each in events) :]
        if not (marks and frame.time >= min(marks[0].end, stream.times[-1])):
            continue
        label, before = marks.pop(0).label, made.total()
        right = sum(each.name == label for each in sent)
        errors.append(len(sent) - bool(right) + (label in names and not right))
        with suppress(LibraryError):  # a refusal uses the correction up
            if label in names and made[label] < most and not right:
                made[label] += 1
                corrector.meant(library, label, None)
            for attempt in (each for each in sent if each.name != label and made[each.name] < most):
                made[attempt.name] += 1
                corrector.not_meant(library, attempt)
        pipeline.model, sent = library.train() if made.total() > before else pipeline.model, []
    return errors


@contextmanager
def taught(lesson: Lesson) -> Iterator[GestureLibrary]:
    with tempfile.TemporaryDirectory() as folder:
        library = GestureLibrary(folder)
        for take in lesson.takes or ():
            library.add_take(take.label, take.recording())
        yield library


def main(data: Path) -> None:
    count = Counter[tuple[str, str]]()
    for lesson, streams in zip(whole_arm(data, by_others=True), by_subject(read(data, "msrc_streams")), strict=True):
        with taught(lesson) as library:
            made, plain = Counter[str](), [practise(library, stream, Counter(), 0) for stream in streams]
            for stream, before in zip(streams, plain, strict=True):
                after = practise(library, stream, made, MOST)
                rest = next((n + 1 for n, pair in enumerate(zip(before, after, strict=True)) if any(pair)), 0)
                count.update(
                    {("as it comes", "before"): sum(before[rest:]), ("as it comes", "after"): sum(after[rest:])}
                )
            count["as it comes", "corrections"] += made.total()
        with taught(lesson) as library:
            made = Counter[str]()
            count["in practice", "before"] += sum(each.kind != "hit" for each in judge_model(library.train(), lesson))
            for stream in streams:
                practise(library, performances(stream, 0, MOST), made, MOST)
            count["in practice", "after"] += sum(each.kind != "hit" for each in judge_model(library.train(), lesson))
            count["in practice", "corrections"] += made.total()
    for way in ("as it comes", "in practice"):
        before_all, after_all, corrections = (count[way, key] for key in ("before", "after", "corrections"))
        print(f"{way}: {before_all} errors before, {after_all} after {corrections} corrections")


if __name__ == "__main__":
    typer.run(main)
