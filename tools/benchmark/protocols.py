"""What is taught and what is then watched, for each figure."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from . import changes
from .changes import Change
from .clips import Clip, as_stream, read, read_depth

TAUGHT = (
    *("swipe_left", "swipe_right", "wave", "clap", "push"),
    *("draw_circle_cw", "draw_circle_ccw", "draw_triangle", "draw_x", "arm_cross"),
)
SPORTS = (
    "throw",
    "basketball_shoot",
    "boxing",
    "tennis_swing",
    "arm_curl",
    "tennis_serve",
    "knock",
    "catch",
    "baseball_swing",
)
WHOLE_ARM = (
    *("lift_arms", "push_right", "goggles", "wind_up", "shoot", "throw", "had_enough", "change_weapon", "beat_both"),
)
KARD = ("horizontal_arm_wave", "high_arm_wave", "two_hand_wave", "high_throw", "draw_x", "draw_tick", "hand_clap")
# What visitors do that may fairly be taken for a starter gesture, and is not scored.
EXCUSED = dict.fromkeys(("push", "punch", "signal_someone_to_stop", "point_at_the_camera"), "?push")
EXCUSED |= {"draw_a_triangle": "?triangle", "do_two_jumping_jacks": "?clap"}
HELD_OUT = {"s5", "s6"}  # UTD-MHAD's people on whom nothing is fitted


class Lesson(NamedTuple):
    takes: list[Clip] | None  # None for the starter library
    streams: list[Clip]
    either_way: bool = False  # whether a swipe or a circle counts whichever way it goes


def by_subject(clips: list[Clip]) -> list[list[Clip]]:
    return [[clip for clip in clips if clip.subject == subject] for subject in sorted({clip.subject for clip in clips})]


def own(
    data: Path, change: Change = changes.unchanged, taught: tuple[str, ...] = TAUGHT, takes: int = 2, name: str = "utd"
) -> list[Lesson]:
    """People teach their first trials, and their trials after the second of every action are watched."""
    return [
        Lesson(
            [clip for clip in clips if clip.label in taught and clip.trial <= takes],
            [as_stream(change(clip)) for clip in clips if clip.trial > 2],
        )
        for clips in by_subject(read(data, name))
    ]


def draw(pool: list[Clip], labels: list[str], count: int, rng: np.random.Generator) -> list[Clip]:
    pools = [[clip for clip in pool if clip.label == label] for label in labels]
    return [each[n] for each in pools for n in rng.permutation(len(each))[:count]]


def other(
    data: Path, takes: int = 3, draws: int = 5, taught: tuple[str, ...] = TAUGHT, name: str = "utd"
) -> list[Lesson]:
    rng, clips = np.random.default_rng(0), read(data, name)
    return [
        Lesson(draw([clip for clip in clips if clip.subject != streams[0].subject], list(taught), takes, rng), streams)
        for _, streams, _ in own(data, name=name)
        for _ in range(draws)
    ]


def depth(data: Path, by_others: bool) -> list[Lesson]:
    """As `own` and `other`, from images alone, on the people whom the tracker never saw."""
    rng, everyone, lessons = np.random.default_rng(0), read_depth(data), []
    for clips in by_subject([clip for clip in everyone if clip.subject in HELD_OUT]):
        others = [clip for clip in everyone if clip.subject != clips[0].subject]
        first_two = [clip for clip in clips if clip.label in TAUGHT and clip.trial <= 2]
        for takes in [draw(others, list(TAUGHT), 3, rng) for _ in range(5)] if by_others else [first_two]:
            lessons.append(Lesson(takes, [as_stream(clip) for clip in clips if clip.trial > 2]))
    return lessons


def fewer_joints(data: Path, *names: str, taught: tuple[str, ...] = TAUGHT) -> list[Lesson]:
    keep = changes.only(*names)
    return [Lesson(list(map(keep, takes or [])), streams) for takes, streams, _ in own(data, keep, taught)]


def three_joints(data: Path) -> list[Lesson]:
    return fewer_joints(data, "head", *changes.HANDS)


def other_hand(data: Path) -> list[Lesson]:
    """Only gestures whose mirror image is also one of them are taught."""
    return own(
        data, changes.mirrored, tuple(name for name in TAUGHT if name not in ("draw_triangle", "draw_x", "arm_cross"))
    )


def succession(data: Path) -> list[Lesson]:
    rng, lessons = np.random.default_rng(0), []
    for (takes, *_), clips in zip(own(data), by_subject(read(data, "utd")), strict=True):
        later = [clip for clip in clips if clip.label in TAUGHT and clip.trial > 2]
        lessons.append(
            Lesson(takes, [as_stream(changes.in_succession([later[n] for n in rng.permutation(len(later))]))])
        )
    return lessons


def mouse(data: Path) -> list[Lesson]:
    takes = [clip for clip in read(data, "mouse_takes") if clip.trial <= 2]
    return [Lesson([t for t in takes if t.subject == s.subject], [as_stream(s)]) for s in read(data, "mouse_streams")]


def sfinge(data: Path) -> list[Lesson]:
    rng, takes = np.random.default_rng(0), read(data, "sfinge_takes")
    streams, labels = list(map(as_stream, read(data, "sfinge_streams"))), sorted({take.label for take in takes})
    return [Lesson(draw(takes, labels, 3, rng), streams) for _ in range(5)]


def starter(data: Path, change: Change = changes.unchanged) -> list[Lesson]:
    clips = [replace(clip, label=clip.label.removeprefix("draw_").replace("_", "-")) for clip in read(data, "utd")]
    return [Lesson(None, [as_stream(change(clip)) for clip in clips])]


def one_of_ten(data: Path) -> list[Lesson]:
    """One gesture is taught, and all ten are watched."""
    return [
        Lesson([take for take in takes or () if take.label == label], [s for s in streams if s.label in TAUGHT])
        for takes, streams, _ in own(data)
        for label in TAUGHT
    ]


def performances(stream: Clip, first: int, last: int | None = None) -> Clip:
    marks = stream.marks[first:last]
    return replace(stream.frames((stream.times >= marks[0].start) & (stream.times <= marks[-1].end)), marks=marks)


def whole_arm(data: Path, by_others: bool) -> list[Lesson]:
    """Each MSRC-12 stream repeats one action. Its second and third performances teach, and the rest are watched."""
    rng, streams, lessons = np.random.default_rng(0), read(data, "msrc_streams"), []
    for theirs in by_subject(streams):
        others = [performances(stream, 1, 2) for stream in streams if stream.subject != theirs[0].subject]
        two = [performances(stream, n, n + 1) for stream in theirs if stream.label in WHOLE_ARM for n in (1, 2)]
        takes = draw(others, list(WHOLE_ARM), 3, rng) if by_others else two
        lessons.append(Lesson(takes, [as_stream(performances(stream, 3)) for stream in theirs]))
    return lessons


def visitors(data: Path, age: str) -> list[Lesson]:
    clips = [clip for clip in read(data, "visitors") if clip.subject.startswith(age)]
    labels = (EXCUSED.get(clip.label, "swipe" if "swipe" in clip.label else clip.label) for clip in clips)
    return [Lesson(None, [as_stream(replace(c, label=label)) for c, label in zip(clips, labels, strict=True)], True)]


def everyday(data: Path) -> list[Lesson]:
    """People wait and do chores before the starter library, ten drawn gestures, and nine of the whole arms."""
    streams = [*read(data, "idle"), *read(data, "chores")]
    return [Lesson(takes, streams) for takes in (None, own(data)[0].takes, whole_arm(data, False)[0].takes)]


def _altered(change: Change) -> Callable[[Path], list[Lesson]]:
    return lambda data: own(data, change)


PROTOCOLS: dict[str, Callable[[Path], list[Lesson]]] = {
    "msrc-own": lambda data: whole_arm(data, by_others=False),
    "msrc-other": lambda data: whole_arm(data, by_others=True),
    "adults": lambda data: visitors(data, "adult"),
    "children": lambda data: visitors(data, "child"),
    "everyday": everyday,
    "kard-own": lambda data: own(data, taught=KARD, name="kard"),
    "kard-other": lambda data: other(data, draws=2, taught=KARD, name="kard"),
    "own": own,
    "own-1-take": lambda data: own(data, takes=1),
    "other": other,
    "other-1-take": lambda data: other(data, 1, draws=2),
    "other-10-takes": lambda data: other(data, 10, draws=1),
    "one-gesture": lambda data: own(data, taught=("swipe_left",)),
    "one-of-ten": one_of_ten,
    "sports": lambda data: own(data, taught=SPORTS),
    "three-joints": three_joints,
    "lone-hand": lambda data: fewer_joints(
        data, "right_hand", taught=tuple(set(TAUGHT) - {"clap", "push", "arm_cross"})
    ),
    "talk": lambda data: [Lesson(takes, read(data, "talk")) for takes, *_ in three_joints(data)],
    "mouse": mouse,
    "sfinge": sfinge,
    "depth-own": lambda data: depth(data, by_others=False),
    "depth-other": lambda data: depth(data, by_others=True),
    "starter": starter,
    "starter-arm-up": lambda data: starter(data, changes.arm_up),
    "starter-talk": lambda data: [Lesson(None, read(data, "talk"))],
    "arm-up": _altered(changes.arm_up),
    "succession": succession,
    "other-hand": other_hand,
    "elsewhere": _altered(changes.elsewhere),
    "side-wall": _altered(changes.side_wall),
    "walking": _altered(changes.walking),
    "hands-shifted": _altered(changes.hands_shifted),
    "child": _altered(changes.body_size(0.65)),
    "tall": _altered(changes.body_size(1.2)),
    "half-speed": _altered(changes.speed(0.5)),
    "double-speed": _altered(changes.speed(2)),
    "15-hz": _altered(changes.rate(15)),
    "120-hz": _altered(changes.rate(120)),
    "dropped-frames": _altered(changes.dropped_frames),
}
