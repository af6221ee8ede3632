"""Runs recordings through the live pipeline, at the library's sensitivities and at others, and judges each event."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from recognizers.spotting.selection import Candidate
from recognizers.spotting.spotter import Spotter

from ...events import GestureEvent, NearMiss
from ...frames import HANDS, Frame
from ...geometry import Array
from ...library.library import GestureLibrary
from ...pipeline import Pipeline, Sighting
from ...recording import Recording
from ...recording.storage import Mark
from ...room import Room
from ...spotting import Model, PersonSpotter
from .. import intervals
from ..dataset import EvaluationError, listing
from .marks import read_marks
from .results import Figures, GestureResult, StreamEvaluation, StreamResult, Verdict

SENSITIVITIES = [-1.0, -0.6, -0.3, 0.0, 0.3, 0.6, 1.0]
LATEST, LONGEST_GAP = 1.0, 0.5  # seconds: after a mark by which its event must come; of a gap that counts as watched
SETTLING = np.arange(1, 25) / 30  # seconds for which the last frame is held, so that a gesture at the end is decided

Sent = tuple[float, GestureEvent]  # with the time at which it was sent


class Watched(NamedTuple):
    """`sent` has a list for each model. `hands` is (frames, 2, 3), from the head, at `times`."""

    sent: list[list[Sent]]
    misses: list[NearMiss]
    first: float
    times: Array
    hands: Array

    @property
    def hours(self) -> float:
        return float(np.diff(self.times).clip(max=LONGEST_GAP).sum()) / 3600


class _SharedSearch(Spotter):
    """Searches each frame once, however many ask. What it finds does not depend on a sensitivity."""

    _found: tuple[float, list[Candidate]] = math.nan, []

    def push(self, time: float, frame: Array) -> list[Candidate]:
        if time != self._found[0]:
            self._found = time, super().push(time, frame)
        return self._found[1]


def watch(frames: Iterable[Frame], models: Sequence[Model], room: Room | None) -> Watched:
    """The frames are tracked and searched once, and recognised by each model. These may differ only in tuning."""
    pipelines, sent = [Pipeline(model, room) for model in models], [list[Sent]() for _ in models]
    times, hands, misses, nowhere = list[float](), [], dict[NearMiss | None, None](), (math.nan,) * 3

    searches: dict[int, Spotter] = {}

    def new_spotter(model: Model, person: int) -> PersonSpotter:
        if model is models[0]:
            searches[person] = _SharedSearch(model.templates, model.surely_meant)
        return PersonSpotter(model, person, searches.pop(person) if model is models[-1] else searches[person])

    for pipeline in pipelines:
        pipeline.new_spotter = new_spotter

    def sightings() -> Iterator[Sighting]:
        for frame in frames:
            yield (sighting := pipelines[0].track(frame))
            joints = sighting.operator.joints if sighting.operator else {}
            times.append(frame.time)
            hands.append(np.subtract([joints.get(hand, nowhere) for hand in HANDS], joints.get("head", (0, 0, 0))))
        yield from (sighting._replace(time=sighting.time + after, events=[]) for after in SETTLING.tolist())

    for sighting in sightings():
        for pipeline, own, model in zip(pipelines, sent, models, strict=True):
            events = pipeline.recognise(sighting)
            own += [
                (sighting.time, each)
                for each in events
                if each.kind in ("gesture", "hold") and each.name in model.names
            ]
        misses[pipelines[0].near_miss] = None
    return Watched(sent, list(filter(None, misses)), times[0], np.subtract(times, times[0]), np.array(hands))


def judge(sent: Sequence[Sent], marks: Sequence[Mark], names: Sequence[str], watched: Watched) -> list[Verdict]:
    """A mark is hit once, by an event of its name that overlaps it. Every other event is false, a repeat too."""
    starts, longest = [mark.start for mark in marks], max((mark.end - mark.start for mark in marks), default=0)
    verdicts, answered = [], set[int]()
    for time, event in sent:
        start, end, time = event.start - watched.first, event.end - watched.first, time - watched.first
        near = range(bisect_right(starts, start - longest - 1), bisect_right(starts, end))
        during = [n for n in near if start <= marks[n].end and time <= marks[n].end + LATEST]
        if own := [n for n in during if marks[n].name == event.name and n not in answered]:
            answered.add(own[0])
            verdicts.append(
                Verdict("hit", event.name, start, end, event.score, time - end if event.kind == "gesture" else None)
            )
        else:
            others = ", ".join(dict.fromkeys(marks[n].name for n in during))
            verdicts.append(Verdict("false", event.name, start, end, event.score, detail=others and f"during {others}"))
    for mark in (mark for n, mark in enumerate(marks) if n not in answered and mark.name in names):
        begins, ends = mark.start + watched.first, mark.end + watched.first
        close = (each for each in watched.misses if each.name == mark.name and each.start < ends and begins < each.end)
        miss = max(close, key=lambda each: each.score, default=None)
        verdicts.append(
            Verdict(
                "missed",
                mark.name,
                mark.start,
                mark.end,
                miss.score if miss else None,
                detail=miss.reason if miss else "",
            )
        )
    return sorted(verdicts, key=lambda each: each.start)


def _figures(verdicts: Sequence[Verdict], hours: float) -> Figures:
    count, delays = Counter(each.kind for each in verdicts), [each.delay for each in verdicts if each.delay is not None]
    hits, marks, false = count["hit"], count["hit"] + count["missed"], count["false"]
    caught, within = 100 * hits / marks if marks else None, intervals.of_share(hits / max(marks, 1), marks)
    return Figures(
        hits,
        marks - hits,
        false,
        caught,
        within,
        false / hours,
        intervals.of_rate(false, hours),
        median(delays) if delays else None,
    )


def measure(
    library: GestureLibrary,
    files: Sequence[Path],
    room: Room | None,
    track: Callable[[Sequence[Path]], Iterable[Path]] = iter,
) -> tuple[StreamEvaluation, list[Watched]]:
    recordings = {file: Recording.load(file) for file in files}
    marks, model = {file: read_marks(file, recording) for file, recording in recordings.items()}, library.train()
    levels = [model.with_sensitivity(each) for each in SENSITIVITIES]
    models = [model, *(each for each in levels if each.tunings != model.tunings)]
    watched, judged, streams = list[Watched](), [list[Verdict]() for _ in models], []
    for file in track(list(recordings)):
        watched.append(seen := watch(recordings[file], models, room))
        if late := [mark for mark in marks[file] if mark.start > seen.times[-1]]:
            raise EvaluationError(
                f"{file} lasts {seen.times[-1]:.1f} seconds, and a mark starts at {late[0].start:g}; "
                "marks are in seconds from its first frame"
            )
        verdicts = [judge(each, marks[file], model.names, seen) for each in seen.sent]
        for everything, own in zip(judged, verdicts, strict=True):
            everything += own
        streams.append(StreamResult(str(file), recordings[file].header.performer, float(seen.times[-1]), verdicts[0]))
    if not (hours := sum(each.hours for each in watched)):
        raise EvaluationError("a recording of one frame cannot be measured")
    order = [0, *([each.tunings for each in models].index(level.tunings) for level in levels)]

    def result(name: str, names: Sequence[str], sensitivity: float) -> GestureResult:
        figures, *trade = (_figures([each for each in judged[n] if each.name in names], hours) for n in order)
        return GestureResult(name, sensitivity, figures, trade)

    evaluation = StreamEvaluation(
        library=library.path.name,
        minutes=60 * hours,
        sensitivities=SENSITIVITIES,
        total=result("All", model.names, 0.0),
        gestures=[
            result(name, [name], tuning.sensitivity) for name, tuning in zip(model.names, model.tunings, strict=True)
        ],
        streams=streams,
        notes=list(_notes(marks, model, set(library.catalogue().performers) & {each.performer for each in streams})),
    )
    return evaluation, watched


def _notes(marks: dict[Path, list[Mark]], model: Model, teachers: set[str]) -> Iterator[str]:
    if unmarked := [file.name for file, own in marks.items() if not own]:
        yield f"Every event counts as false in {listing(unmarked)}: no performance is marked there."
    if unknown := sorted({mark.name for own in marks.values() for mark in own} - set(model.names)):
        yield f"Marked, but not in the library, and so taken for ordinary movement: {listing(unknown)}."
    if teachers:
        yield f"Takes by {listing(sorted(teachers))} are in the library, so a newcomer will do worse."
