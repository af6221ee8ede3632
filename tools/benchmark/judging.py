"""Runs a lesson through the product and judges each event."""

import tempfile
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cave_gestures import GestureLibrary, Pipeline
from cave_gestures.spotting import Model

from .clips import Clip, Mark
from .protocols import Lesson

LATEST = 1.0  # seconds after a mark by which its event must be sent


class Verdict(NamedTuple):
    kind: Literal["hit", "false", "missed"]
    stream: Clip
    span: Mark
    delay: float = 0.0
    note: str = ""


def teach(takes: list[Clip] | None) -> Model:
    if takes is None:
        return GestureLibrary.starter().train()
    with tempfile.TemporaryDirectory() as folder:
        library = GestureLibrary(folder)
        for take in takes:
            library.add_take(take.label, take.recording())
        return library.train()


def judge(lesson: Lesson) -> Iterator[Verdict]:
    return judge_model(teach(lesson.takes), lesson)


def judge_model(model: Model, lesson: Lesson) -> Iterator[Verdict]:
    """A mark is hit once, by an event of its name that overlaps it. A repeat is false."""
    names = {name: name.split("-")[0] if lesson.either_way else name for name in model.names}
    for stream in lesson.streams:
        pipeline, unanswered = Pipeline(model), [mark for mark in stream.marks if mark.label.lower() in names.values()]
        for frame in stream.recording():
            for event in (event for event in pipeline.push(frame) if event.kind == "gesture"):
                during = [
                    m
                    for m in stream.marks
                    if event.start <= m.end and m.start <= event.end and frame.time <= m.end + LATEST
                ]
                span = Mark(event.start, event.end, names[event.name])
                if answered := [mark for mark in during if mark in unanswered and mark.label.lower() == span.label]:
                    unanswered.remove(answered[0])
                    yield Verdict("hit", stream, span, frame.time - answered[0].end)
                elif all(mark.label.lower() != f"?{span.label}" for mark in during):
                    yield Verdict(
                        "false", stream, span, note=f"{event.score:.2f} in {' '.join(m.label for m in during)}"
                    )
        yield from (Verdict("missed", stream, mark, note=str(pipeline.near_miss or "")) for mark in unanswered)
