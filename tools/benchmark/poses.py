"""Score held poses on real recordings: python -m tools.benchmark.poses DATA"""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import typer

from cave_gestures import GestureLibrary, Pipeline
from cave_gestures.errors import LibraryError
from cave_gestures.spotting import Model

from .clips import Clip, as_stream, read
from .protocols import by_subject, performances

# Each pose's label, and the labels of movements that hold the same pose, which are not scored.
VISITORS = {
    "make_the_letter_y": ("make_the_letter_x", "do_two_jumping_jacks"),
    "raise_your_hand": ("raise_your_other_hand", "wave", "signal_someone_to_stop"),
}
MSRC: dict[str, tuple[str, ...]] = {"goggles": ("had_enough",)}
TAKES, DRAWS = 3, 3


def teach(pool: list[Clip], labels: list[str], rng: np.random.Generator) -> Model:
    """A take in which no pose is found is refused, and another is taken, as a user would."""
    with tempfile.TemporaryDirectory() as folder:
        library = GestureLibrary(folder)
        for label in labels:
            own, added = [clip for clip in pool if clip.label == label], 0
            for clip in (own[n] for n in rng.permutation(len(own))):
                try:
                    library.add_take(label, clip.recording(), "pose")
                except LibraryError:
                    continue
                if (added := added + 1) == TAKES:
                    break
        return library.train()


def holds(model: Model, clip: Clip) -> list[tuple[float, str]]:
    pipeline = Pipeline(model)
    return [
        (each.start, each.name) for frame in clip.recording() for each in pipeline.push(frame) if each.kind == "hold"
    ]


def judge(model: Model, clip: Clip, excused: dict[str, tuple[str, ...]], count: Counter[tuple[str, str]]) -> None:
    unanswered = [mark for mark in clip.marks if mark.label in excused]
    for time, name in holds(model, clip):
        if answered := [mark for mark in unanswered if mark.label == name and mark.start <= time <= mark.end + 1]:
            unanswered.remove(answered[0])
            count[name, "hit"] += 1
        elif clip.label not in excused[name]:
            count[name, "false"] += 1
            count[name, f"in {clip.label}"] += 1
    count.update((mark.label, "missed") for mark in unanswered)


def _after_the_t(clip: Clip) -> Clip:
    """A teacher would not begin in another pose. The T ends when the hands have come in or moved."""
    hands = np.hstack([clip.joints["left_hand"], clip.joints["right_hand"]])
    return clip.frames(slice(int((np.linalg.norm(hands - hands[0], axis=1) > 0.3).argmax()), None))


def main(data: Path) -> None:
    rng, count, models = np.random.default_rng(0), Counter[tuple[str, str]](), list[Model]()
    for name, excused in (("visitors", VISITORS), ("msrc_streams", MSRC)):
        clips = read(data, name)
        for number, theirs in enumerate(by_subject(clips)):
            others = [clip for clip in clips if clip.subject != theirs[0].subject and clip.label in excused]
            pool = [_after_the_t(clip) if name == "visitors" else performances(clip, 1, 2) for clip in others]
            for _ in range(DRAWS if name == "visitors" else 1):
                model = teach(pool, list(excused), rng)
                for clip in theirs:
                    judge(model, as_stream(clip), excused, count)
            models += [model] * (number < 2)
    for label in (*VISITORS, *MSRC):
        own = {kind: times for (pose, kind), times in count.most_common() if pose == label}
        hit, missed, false = (own.get(kind, 0) for kind in ("hit", "missed", "false"))
        print(f"{label:20} F1 {200 * hit / (2 * hit + missed + false):.1f}", own)
    for name in ("idle", "chores"):
        clips = read(data, name)
        found = Counter((pose, clip.label) for model in models for clip in clips for _, pose in holds(model, clip))
        hours = len(models) * sum(clip.minutes for clip in clips) / 60
        print(f"{name:20} {found.total()} false holds in {hours:.2f} hours", dict(found))


if __name__ == "__main__":
    typer.run(main)
