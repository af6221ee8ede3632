"""What the score is learnt from: libraries of every size, each with streams in which its gestures are marked."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cave_gestures.geometry import Array

from ..chance import one_of
from . import motion, starter, vocabulary
from .augmenting import Clip, Recordings, distortion, led_up_to, mirrored, recorded, sloppy, with_arm_up, with_joints
from .motion import RATE, REST, Stroke
from .vocabulary import Gesture, Random

NOT_OF_THE_ARMS = {"jog", "walk", "sit_to_stand", "stand_to_sit", "lunge", "squat", "sit_down", "stand_up", "bend"}
MIRROR_IMAGES = {"swipe_left": "swipe_right", "draw_circle_cw": "draw_circle_ccw"}
MIRROR_IMAGES |= {image: name for name, image in MIRROR_IMAGES.items()}
MIRROR_IMAGES |= {name: name for name in ("wave", "knock", "catch", "throw", "high_throw", "high_arm_wave", "drink")}
STARTER_NAMES = {
    name: name.removeprefix("draw_").replace("_", "-") for name in (*MIRROR_IMAGES, "draw_triangle", "push", "clap")
}
STARTER_NAMES |= {"horizontal_arm_wave": "swipe-right", "high_arm_wave": "wave", "hand_clap": "clap"}
LIKE_THE_STARTER = {"circle", "triangle", "left-swipe", "right-swipe", "arc3Dleft", "arc3Dright"}
STARTER_IMAGES = {STARTER_NAMES[name]: STARTER_NAMES[image] for name, image in MIRROR_IMAGES.items()}


class Lesson(NamedTuple):
    takes: list[Clip]
    streams: list[Clip]


def _seen_with(lesson: Lesson, rng: Random, lone: float = 0.08) -> Lesson:
    joints = 2 if rng.random() < lone else int(rng.random() < 0.2)
    return Lesson(*([with_joints(clip, joints) for clip in each] for each in lesson))


def _drawn(pool: list[Clip], count: int, rng: Random) -> list[Clip]:
    return [pool[n] for n in rng.permutation(len(pool))[:count]]


def _divided(pool: list[Clip], labels: list[str], own: bool, rng: Random) -> Lesson:
    """One person's clips to watch, and takes of each label by them or by others."""
    subject = rng.choice(sorted({clip.subject for clip in pool}))
    count = one_of(rng, [1, 2, 2, 2, 3] if own else [1, 2, 3, 3, 3, 5, 8])
    teaching = [clip for clip in pool if (clip.subject == subject) == own]
    takes = []
    for label in labels:
        made = [clip for clip in teaching if clip.label == label]
        takes += _drawn(made, min(count, len(made) - own), rng)
    return Lesson(takes, [clip for clip in pool if clip.subject == subject and all(clip is not take for take in takes)])


def real(name: str, data: Recordings, rng: Random) -> Lesson:
    """People's actions, made into a new vocabulary by changing them all alike, and then each a little more."""
    pool = recorded(data, name)
    labels = sorted({clip.label for clip in pool if "kick" not in clip.label} - NOT_OF_THE_ARMS)
    other_hand, backward = rng.random() < 0.3, rng.random() < 0.3
    labels = sorted(rng.permutation(labels).tolist(), key=lambda label: other_hand and label not in MIRROR_IMAGES)
    takes, streams = _divided(pool, labels[:12], rng.random() < 0.5, rng)
    streams = sorted(_drawn(streams, 100, rng), key=lambda clip: other_hand and clip.label not in MIRROR_IMAGES)[:36]
    if other_hand:
        streams = [
            mirrored(c)._replace(label=MIRROR_IMAGES[c.label]) if c.label in MIRROR_IMAGES else c for c in streams
        ]
    alike, noise = distortion(one_of(rng, [0, 1, 1.6]), rng), one_of(rng, [0, 0, 0.6, 1.2])

    def changed(clip: Clip, amount: float, arm_up: float) -> Clip:
        clip = with_arm_up(clip, rng) if rng.random() < arm_up else clip
        clip = distortion(amount, rng)(alike(clip._replace(frames=clip.frames[:: -1 if backward else 1])))
        return clip.moved(motion.as_tracked(clip.arms, noise, rng))

    looser = one_of(rng, [0, 0.2, 0.5])
    takes = [sloppy(changed(clip, looser, 0.05), rng) for clip in takes]
    streams = [changed(clip, looser + one_of(rng, [0, 0, 0.4, 1.0]), 0.25) for clip in streams]
    return _seen_with(Lesson(takes, led_up_to([*streams, *ordinary(data, rng)], 0.4, rng)), rng)


def ordinary(data: Recordings, rng: Random, fidgets: int = 3) -> Iterator[Clip]:
    """Stretches of waiting and of dancing."""
    for name, seconds in (("idle", 10), ("dance", 7)):
        (clip,) = _drawn(recorded(data, name), 1, rng)
        start = rng.integers(max(len(clip.frames) - seconds * RATE, 1))
        clip = Clip(clip.frames[start : start + seconds * RATE], "")
        yield distortion(0.7, rng)(mirrored(clip) if rng.random() < 0.5 else clip)
    for _ in range(fidgets):
        arms = motion.with_elbows(vocabulary.fidgeting(9, rng), rng.uniform(0.1, 0.8))
        yield Clip(motion.as_frames(motion.as_tracked(arms, rng.uniform(0.3, 2), rng)), "")


class _Setting(NamedTuple):
    """How a whole synthetic session goes."""

    noise: float
    arm_up: float
    busy: float
    home: bool = False


def _performed(strokes: list[Stroke], gesture: Gesture, label: str, flow: float, how: _Setting, rng: Random) -> Clip:
    arrives = not gesture.strokes and not gesture.cycle
    if how.home and not arrives:
        before, after = vocabulary.from_home(strokes, gesture.used, rng)
    elif rng.random() < how.arm_up and not arrives:
        before, after = vocabulary.in_the_air(strokes, gesture.used, how.busy, rng)
    else:
        before, after = vocabulary.from_rest(strokes, gesture.outward, rng)
    hands, ends = motion.played([*before, *strokes, *after], flow * rng.uniform(0.6, 1.4))
    hands += (1 - gesture.used) * rng.normal(0, 0.06, 3) * (hands - hands[0])[:, ::-1]  # an idle arm moves a little
    arms = motion.as_tracked(motion.with_elbows(hands, gesture.elbows), how.noise, rng)
    return Clip(motion.as_frames(arms), label, during=(ends[len(before) - 1] - 0.6, ends[-len(after) - 1] + 1.0))


def _another_day(style: Gesture, lone: bool, rng: Random) -> Gesture:
    """Smaller and quicker, as people are once they no longer teach."""
    winding = sum(each.seconds for each in style.strokes) > 1.35
    size = np.exp(rng.normal(-0.3, 0.5) if winding and lone else rng.normal(0, 0.2))
    return vocabulary.resized(style, size, np.exp(rng.normal(0.1, 0.3)))


def synthetic(data: Recordings, rng: Random) -> Lesson:
    """A made-up vocabulary, of which about half is taught."""
    drawn, gestures = one_of(rng, [0.1, 0.5, 1]), list[Gesture]()
    while len(gestures) < 14:
        gestures.append(vocabulary.invented(rng, drawn))
        gestures += filter(None, [vocabulary.neighbour(gestures[-1], rng)])
    arm_up, lone = one_of(rng, [0.1, 0.5, 1]) if drawn == 1 else 0.15, drawn == 1 and rng.random() < 0.6
    busy, home = one_of(rng, [0, 0.3, 0.9]) * (drawn == 1), drawn == 1 and rng.random() < 0.35
    how, other_hand = _Setting(one_of(rng, [0.1, 0.5, 1, 1.8]), arm_up, busy, home), not lone and rng.random() < 0.2
    own, loose, apart = (
        rng.random() < 0.5,
        one_of(rng, [0.15, 0.25, 0.4, 0.55 if drawn == 1 else 0.9]),
        rng.uniform(0.7, 1.6),
    )
    count, flow = one_of(rng, [1, 2, 2, 2, 3, 6] if own else [1, 2, 3, 3, 3, 5, 8]), rng.uniform(0.05, 0.35)
    size, tempo = np.exp(rng.normal(-0.1, 0.2) * lone), np.exp(rng.normal(0, 0.2))
    takes, streams = list[Clip](), list[Clip]()
    for number, gesture in enumerate(vocabulary.resized(each, size, tempo) for each in gestures):
        theirs, repeats, taught = vocabulary.varied(gesture, apart, rng), int(rng.integers(2, 6)), rng.random() < 0.65
        for trial in range(count + 2 if taught else 1):
            is_take, style = taught and trial < count, theirs
            if is_take and not own:  # now and then somebody understands it quite otherwise
                style = vocabulary.invented(rng, drawn) if trial and rng.random() < 0.1 else gesture
                style = vocabulary.varied(style, apart, rng)
            style = vocabulary.varied(style, loose * (1 if is_take else one_of(rng, [1, 1, 1.4, 2])), rng)
            if not is_take and rng.random() < 0.5:
                style = _another_day(style, lone, rng)
            if other_hand and not is_take and not style.used.all() and style.strokes and style.place[0, 0] < 0.3:
                style = vocabulary.varied(vocabulary.left_handed(style), 0.8, rng)
            strokes = vocabulary.made(
                style, max(repeats + int(rng.integers(-1, 2)) * (1 if own else 2), 2), rng, max(loose, 0.3)
            )
            if _is_straight(style) and rng.random() < (0.4 if home else 0.1 if is_take else 0.25):
                strokes = vocabulary.with_run_up(strokes, rng)
            setting = how._replace(busy=0, arm_up=arm_up**2) if is_take else how
            clip = _performed(strokes, style, str(number), flow if own else rng.uniform(0.05, 0.35), setting, rng)
            (takes if is_take else streams).append(sloppy(clip, rng) if is_take else clip)
        streams += _out_of_scale(theirs, how, rng) if taught and _is_straight(gesture) else ()
    return _seen_with(
        Lesson(takes, led_up_to([*streams, *ordinary(data, rng, 8 if lone else 3)], 0.4, rng)), rng, lone=lone
    )


def simple(data: Recordings, rng: Random) -> Lesson:
    """A few plain strokes and loops by a hand that stays up, as with a wand, among much fidgeting."""
    gestures = list[Gesture]()
    while len(gestures) < 4:
        gesture = vocabulary.invented(rng, 1)
        if (
            len(gesture.strokes) < 3
            and not gesture.used.all()
            and np.ptp(gesture.strokes[0].points, axis=0).max() > 0.25
        ):
            gestures += [gesture] if sum(stroke.seconds for stroke in gesture.strokes) < 1.3 else []
    how, own = _Setting(rng.uniform(0, 0.8), 1, 0, home=True), rng.random() < 0.3
    takes, streams, count = list[Clip](), list[Clip](), one_of(rng, [2, 3, 3, 5])
    for number, gesture in enumerate(gestures):
        for trial in range(count + 4):
            style = vocabulary.varied(gesture, 0.5 if own else 1.3, rng)
            strokes = vocabulary.made(style, 0, rng)
            strokes = vocabulary.with_run_up(strokes, rng) if _is_straight(style) and rng.random() < 0.5 else strokes
            (takes if trial < count else streams).append(
                _performed(strokes, style, str(number), rng.uniform(0.1, 0.4), how, rng)
            )
        streams += _out_of_scale(gesture, how, rng) if _is_straight(gesture) else ()
    return _seen_with(Lesson(takes, led_up_to([*streams, *ordinary(data, rng, 14)], 0.7, rng)), rng, lone=0.8)


def _out_of_scale(gesture: Gesture, how: _Setting, rng: Random) -> Iterator[Clip]:
    """A plain stroke that is far too small or too slow is only a hand that happens to go the same way."""
    for size, tempo in ((rng.uniform(0.25, 0.42), 1), (rng.uniform(0.25, 0.42), 1.3), (1, rng.uniform(0.18, 0.3))):
        style = vocabulary.resized(vocabulary.varied(gesture, 0.2, rng), size, tempo)
        yield _performed(vocabulary.made(style, 0, rng), style, "", 0.1, how, rng)


def _is_straight(gesture: Gesture) -> bool:
    if len(gesture.strokes) != 1 or gesture.cycle:
        return False
    path = gesture.strokes[0].points[:, gesture.used.argmax()]
    return bool(np.linalg.norm(path[-1] - path[0]) > 0.8 * np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def untaught(data: Recordings, rng: Random) -> Lesson:
    """Synthetic takes like the starter library's, with real people and other synthetic ones to watch."""
    takes = [Clip(motion.as_frames(arms), name) for name, arms in starter.takes(int(rng.integers(1, 2**30)))]
    people = [*_drawn(recorded(data, "utd"), 60, rng), *_drawn(recorded(data, "kard"), 20, rng)]
    streams = [clip._replace(label=STARTER_NAMES.get(clip.label, "untaught")) for clip in people]
    streams = [with_arm_up(clip, rng) if rng.random() < 0.25 else clip for clip in streams]
    streams += [*_starter_performances(rng), *_other_movements(data, rng)]
    streams = [distortion(one_of(rng, [0, 0.7, 1.4]), rng)(clip) for clip in streams]
    for n in np.flatnonzero(rng.random(len(streams)) < 0.3):
        if (label := streams[n].label) != "triangle":
            streams[n] = mirrored(streams[n])._replace(label=STARTER_IMAGES.get(label, label))
    streams += [clip for _ in range(4) for clip in ordinary(data, rng, 7)]
    return Lesson(takes, [with_joints(clip, int(rng.random() < 0.2)) for clip in led_up_to(streams, 0.3, rng)])


def _starter_performances(rng: Random) -> Iterator[Clip]:
    for name, strokes, both, flow, _ in starter.ways(int(rng.integers(1, 2**30))):
        gesture = Gesture(REST, strokes, [], np.array([[1], [both]]), 0, one_of(rng, [0, 0.2]), rng.uniform(0.2, 0.9))
        strokes = vocabulary.with_run_up(strokes, rng) if name.startswith("swipe") and rng.random() < 0.5 else strokes
        strokes = strokes * one_of(rng, [1, 1, 1, 1, 3]) if name.startswith("circle") else strokes
        yield _performed(strokes, gesture, name, flow, _Setting(rng.uniform(0, 1.4), 0.4, 0), rng)


def _other_movements(data: Recordings, rng: Random) -> Iterator[Clip]:
    """Reaching, pointing, and drawing things that are no starter gesture."""
    for _ in range(20):
        pose = vocabulary.invented(rng, 0)._replace(strokes=[], cycle=[], hold=rng.uniform(0, 2))
        yield _performed(vocabulary.made(pose, 0, rng), pose, "untaught", 0.1, _Setting(rng.uniform(0, 1.8), 0, 0), rng)
    for _ in range(100):
        other = vocabulary.varied(vocabulary.invented(rng, 0.7), 1, rng)
        path = np.concatenate([other.place[None], *(stroke.points for stroke in other.strokes)])[1:, 0]
        closed = len(path) and np.linalg.norm(path[-1] - path[0]) < 0.4 * np.ptp(path, axis=0).max()
        doubtful = not other.strokes or _is_straight(other) or (closed and len(other.strokes) in (1, 3))
        if not doubtful or (other.used.all() and other.cycle and rng.random() < 0.3):
            strokes = vocabulary.made(other, 3, rng)
            yield _performed(strokes, other, "untaught", rng.uniform(0, 0.3), _Setting(1, 0.2, 0), rng)
    for clip in _drawn([clip for clip in recorded(data, "3cent") if clip.label not in LIKE_THE_STARTER], 30, rng):
        yield _on_an_arm(clip, rng.uniform(1.2, 2.4) * np.eye(3), rng.uniform(1, 2), _Setting(0.7, 0.1, 0), rng)


def _on_an_arm(clip: Clip, shaping: Array, tempo: float, how: _Setting, rng: Random) -> Clip:
    """A real drawing by a lone fingertip, given a synthetic arm and synthetic movement before and after."""
    path, place = clip.arms[:, 0, 0], rng.normal((0.17, 0.38, 0.08), 0.04)
    strokes = [
        Stroke(
            np.stack([(path - path.mean(axis=0)) @ shaping + place, 0 * path + REST[1]], axis=1),
            len(path) / RATE / tempo,
        )
    ]
    return _performed(strokes, Gesture(REST, strokes, [], np.array([[1], [0]]), 0, 0, 0.4), clip.label, 0.1, how, rng)


def symbols(data: Recordings, rng: Random) -> Lesson:
    """Drawn symbols, taught by other people."""
    pool = recorded(data, "3cent")
    lesson = _divided(pool, rng.permutation(sorted({clip.label for clip in pool}))[:13].tolist(), False, rng)
    shaping = rng.uniform(1, 2.2) * rng.choice([-1, 1], 3) * np.eye(3)[[0, 1, 2] if rng.random() < 0.6 else [2, 1, 0]]
    tempo, arm_up = rng.uniform(1, 2.2), one_of(rng, [0.2, 1, 1])
    how = _Setting(one_of(rng, [0, 0.4]), arm_up, one_of(rng, [0, 0.3, 0.9]), arm_up == 1 and rng.random() < 0.4)
    takes = [_on_an_arm(clip, shaping, tempo, how._replace(busy=0), rng) for clip in lesson.takes]
    streams = [*(_on_an_arm(clip, shaping, tempo, how, rng) for clip in lesson.streams), *ordinary(data, rng)]
    return _seen_with(Lesson(takes, led_up_to(streams, 0.4, rng)), rng, lone=0.7 * (arm_up == 1))
