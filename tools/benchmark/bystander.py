"""Real people restaged in a room, beside a bystander who gestures: python -m tools.benchmark.bystander DATA"""

import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from cave_gestures import Frame, Pipeline, Recording
from cave_gestures.geometry import Array
from cave_gestures.spotting import Model

from .changes import HANDS
from .clips import Clip
from .judging import judge, teach
from .protocols import TAUGHT, Lesson, depth
from .restaging import film


@dataclass(frozen=True, eq=False)
class Tracked(Clip):
    """Everybody whom the tracker found in a clip, so that it need not run again for each figure."""

    found: tuple[Frame, ...] = ()

    def recording(self) -> Recording:
        return Recording(lambda: iter(self.found))


def watch(clip: Clip, bystander: Clip, apart: float, model: Model, tally: Counter[str]) -> Tracked:
    pipeline, found, ids = Pipeline(model), [], set()
    for frame, (own, other) in film(clip, bystander, apart, side=1 if clip.trial % 2 else -1):
        events = [event for event in pipeline.push(frame) if event.kind == "gesture"]
        found.append(Frame(frame.time, people=pipeline.people))
        joints = pipeline.operator.joints if pipeline.operator else {}
        off = {name: math.dist(joints[name], own[name]) if joints else math.inf for name in own}
        raised = [off[hand] for hand in HANDS if _is_raised(own, hand)]
        usurped = bool(joints) and math.dist(joints["head"], other["head"]) < off["head"]
        tally.update(
            frames=1,
            heads=int(off["head"] < 0.1),
            raised=len(raised),
            hands=sum(distance < 0.15 for distance in raised),
            pairs=int(len(pipeline.people) == 2),
            usurped=int(usurped),
            # An event is the bystander's if they are in control, or if their gesture shows up as the operator's.
            sandboxed=sum(usurped or event.name == bystander.label for event in events),
        )
        ids |= {person.id for person in pipeline.people}
    tally.update(extra_ids=max(len(ids) - 2, 0))
    return Tracked(**vars(clip), found=tuple(found))


def _is_raised(joints: dict[str, Array], hand: str) -> bool:
    return bool(joints[hand][2] > joints[hand.replace("hand", "shoulder")][2] - 0.35)


def _f1(lessons: list[Lesson]) -> str:
    count = Counter(verdict.kind for lesson in lessons for verdict in judge(lesson))
    return (
        f"{200 * count['hit'] / (count['hit'] + count.total()):.1f} ({count['missed']} missed, {count['false']} false)"
    )


def main(data: Path, apart: Annotated[float, typer.Option(help="Metres between the two people's hips.")] = 0.9) -> None:
    clean, rng, tally, restaged = depth(data, by_others=False), np.random.default_rng(0), Counter[str](), []
    for (takes, streams, _), (_, others, _) in zip(clean, reversed(clean), strict=True):
        model, tracked = teach(takes), []
        for clip in streams:
            gestures = [other for other in others if other.label in TAUGHT and other.label != clip.label]
            tracked.append(watch(clip, gestures[rng.integers(len(gestures))], apart, model, tally))
        restaged.append(Lesson(takes, list(tracked)))
    print(f"F1, clean                        {_f1(clean)}")
    print(f"F1, restaged                     {_f1(restaged)}")
    print(f"events from the bystander        {tally['borrowed']}")
    print(f"frames with them in control      {tally['usurped']} of {tally['frames']}")
    print(f"frames with exactly two people   {tally['pairs'] / tally['frames']:.1%}")
    print(f"ids beyond two in a clip         {tally['extra_ids']}")
    print(f"head within 10 cm                {tally['heads'] / tally['frames']:.1%}")
    print(f"raised hand within 15 cm         {tally['hands'] / tally['raised']:.1%}")


if __name__ == "__main__":
    typer.run(main)
