"""Score the studio's judgements on real recordings: python -m tools.benchmark.studio DATA"""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from cave_gestures import GestureLibrary, Recording
from cave_gestures.errors import RecordingError
from cave_gestures.library.catalogue import Review
from cave_gestures.recording.capture import Capture
from cave_gestures.studio.opening import OpeningPose

from .clips import Clip, read, read_depth
from .protocols import HELD_OUT, TAUGHT

WAITING, AFTER = 30, 90  # frames at rest before a clip and after it


def openings(clips: Sequence[Clip]) -> str:
    most = 0.0
    for clip in clips:
        pose = OpeningPose()
        most = max(most, *(pose.held(frame.time, frame.people[0]) for frame in clip.recording() if frame.people))
    return f"held for at most {most:.0%} of the time needed, in {sum(clip.minutes for clip in clips):.0f} minutes"


def captured(clip: Clip) -> Recording | None:
    """The clip as the studio would have recorded it."""
    frames = np.arange(-WAITING, len(clip.times) + AFTER)
    padded = replace(clip.frames(frames.clip(0, len(clip.times) - 1)), times=frames / 30)
    capture = Capture(countdown=WAITING / 30)
    with suppress(RecordingError):
        for frame in padded.recording():
            capture.push(frame.time, frame.people[0] if frame.people else None)
            if capture.phase == "done":
                return Recording(capture.frames.copy)
    return None


def is_whole(clip: Clip) -> bool:
    """Whether the take holds every frame in which a hand is 20 cm above where it rests."""
    lift = np.maximum(*(clip.joints[hand][:, 2] - clip.joints[hand][0, 2] for hand in ("left_hand", "right_hand")))
    raised, times = np.flatnonzero(lift > 0.2) / 30, [frame.time for frame in captured(clip) or ()]
    return bool(times) and times[0] <= raised[0] and raised[-1] <= times[-1]


def reviews(clips: Sequence[Clip]) -> Iterator[tuple[Review, Review, Review]]:
    """For each person and gesture: three takes; those and a take of another; and its fourth take under a new name."""
    for subject in sorted({clip.subject for clip in clips}):
        own = {
            (clip.label, clip.trial): captured(clip) or clip.recording() for clip in clips if clip.subject == subject
        }
        with tempfile.TemporaryDirectory() as folder:
            library = GestureLibrary(folder)
            for label, trial in own:
                if trial <= 3:
                    library.add_take(label, own[label, trial])
            for label, other in zip(TAUGHT, TAUGHT[1:] + TAUGHT[:1], strict=True):
                if (label, 4) not in own or (other, 4) not in own:
                    continue
                plain = library.review(label)
                number = library.store([library.prepare(label, own[other, 4])[0]])[0].number
                with_odd_take = library.review(label)
                library.delete(label, number)
                library.add_take("copy", own[label, 4])
                yield plain, with_odd_take, library.review("copy")
                library.delete("copy")


def hidden_share(clips: Sequence[Clip]) -> float:
    flagged = []
    for clip in clips:
        with tempfile.TemporaryDirectory() as folder:
            library = GestureLibrary(folder)
            library.add_take("x", clip.recording())
            flagged.append(bool(library.review("x").takes[0].flags))
    return float(np.mean(flagged))


def main(data: Path) -> None:
    utd = read(data, "utd")
    taught = [clip for clip in utd if clip.label in TAUGHT]
    print("opening pose:", openings([*utd, *read(data, "talk")]))
    print(f"takes recorded whole, of {len(taught)}: {np.mean(list(map(is_whole, taught))):.1%}")
    plain, odd, copies = zip(*reviews(taught), strict=True)
    for what, cases in {
        "three takes called enough": [review.enough for review in plain],
        "true takes flagged": [bool(take.flags) for review in plain for take in review.takes],
        "gestures called too like another": [any("resting" not in w for w in review.warnings) for review in plain],
        "gestures called too like resting": [any("resting" in w for w in review.warnings) for review in plain],
        "takes of the wrong gesture flagged": [bool(review.takes[-1].flags) for review in odd],
        "copies called too like the original": [
            f"too like {original.name}" in copy.warnings for original, copy in zip(plain, copies, strict=True)
        ],
    }.items():
        print(f"{what}, of {len(cases)}: {np.mean(cases):.1%}")
    in_depth = [clip for clip in read_depth(data) if clip.label in TAUGHT and clip.subject in HELD_OUT]
    print(f"takes in plain view flagged for a hidden hand, of {len(in_depth)}: {hidden_share(in_depth):.1%}")


if __name__ == "__main__":
    typer.run(main)
