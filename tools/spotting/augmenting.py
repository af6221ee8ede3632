"""Clips of real or synthetic movement as the spotter's frames, and the changes that make more of them."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from cave_gestures.geometry import Array
from cave_gestures.spotting.trajectory import Trajectory
from recognizers.spotting.features import ANCHORED, ARM, ELBOW, TRUNK
from tools.benchmark import clips

from .motion import MIRROR, RATE, REST, SHOULDERS
from .vocabulary import Random

UTD_SUBJECTS = ("s1", "s2", "s3", "s4")  # the others are kept for scoring


class Clip(NamedTuple):
    """The spotter's frames at `RATE`. It holds one performance of `label`, or with none, ordinary movement."""

    frames: Array
    label: str
    subject: str = ""
    during: tuple[float, float] = (-np.inf, np.inf)  # the seconds in which it is performed
    begins: float = 0.0  # seconds; what comes before is only there to lead up to it

    @property
    def arms(self) -> Array:
        """(frames, 2, 2, 3), as a view."""
        return self.frames[:, : 2 * ARM].reshape(-1, 2, 2, 3)

    def moved(self, arms: Array) -> Clip:
        return self._replace(frames=np.hstack([arms.reshape(-1, 2 * ARM), self.frames[:, 2 * ARM :]]))


class Recordings(NamedTuple):
    """The folder of real recordings, and the sets in it that are left out."""

    folder: Path
    without: frozenset[str] = frozenset()


def _at(frames: Array, places: Array) -> Array:
    before = places.astype(int).clip(0, len(frames) - 2)
    return np.asarray(frames[before] + (places - before)[:, None] * (frames[before + 1] - frames[before]))


@cache
def recorded(data: Recordings, name: str) -> list[Clip]:
    found = []
    for clip in clips.read(data.folder, name) if name not in data.without else ():
        if name != "utd" or clip.subject in UTD_SUBJECTS:
            times, frames = Trajectory.of(clip.recording()).arrays()
            places = np.interp(np.arange(times[0], times[-1], 1 / RATE), times, range(len(times)))
            whole = Clip(_at(frames, places), clip.label, clip.subject)
            cuts = [(round(RATE * (a - times[0])), round(RATE * (b - times[0])), label) for a, b, label in clip.marks]
            parts = [Clip(whole.frames[max(a - 3, 0) : b + 4], label, clip.subject) for a, b, label in cuts]
            found += parts if name == "precog_streams" else [whole]
    return found


def mirrored(clip: Clip) -> Clip:
    return clip.moved(clip.arms[:, ::-1] * MIRROR)


def with_arm_up(clip: Clip, rng: Random) -> Clip:
    """Without the raising and lowering, or with only the last of the one and the first of the other."""
    lift = (clip.arms[:, :, 0, 2] - clip.arms[0, :, 0, 2]).max(axis=1)
    raised = np.flatnonzero(lift > rng.uniform(0.15, max(0.25, 0.55 * lift.max())))
    return clip._replace(frames=clip.frames[raised[0] : raised[-1] + 1]) if len(raised) > 8 else clip


def distortion(amount: float, rng: Random) -> Callable[[Clip], Clip]:
    """Turns, stretches and shifts raised arms about their shoulders, and changes the tempo."""
    shaping = Rotation.from_rotvec(amount * rng.normal(0, 0.1, 3)).as_matrix()
    shaping = shaping * np.exp(amount * (rng.normal(0, 0.08, 3) + rng.normal(0, 0.08)))
    shift, tempo, sides = (
        amount * rng.normal(0, 0.04, 3),
        np.exp(amount * rng.normal(0, 0.25)),
        np.stack([np.ones(3), MIRROR]),
    )

    def distorted(clip: Clip) -> Clip:
        arms = (clip.arms - SHOULDERS[:, None]) * sides[:, None]
        lift = ((arms[:, :, :1, 2:] - REST[0, 2]) / 0.35).clip(0, 1)
        arms = arms + lift * (arms @ shaping - arms + shift * np.array([[1], [0.5]]))
        frames = clip.moved(arms * sides[:, None] + SHOULDERS[:, None]).frames
        during = clip.during[0] / tempo, clip.during[1] / tempo
        return clip._replace(frames=_at(frames, np.arange(0, len(frames) - 1, tempo)), during=during)

    return distorted


def with_joints(clip: Clip, joints: int) -> Clip:
    """With all of them (0), with no elbows (1), or with the right hand alone (2)."""
    frames = clip.frames.copy()
    for arm in (0, ARM) if joints else ():
        frames[:, arm + ELBOW : arm + ARM] = np.nan
    if joints == 2:
        frames[:, ARM : 2 * ARM], frames[:, TRUNK], frames[:, ANCHORED] = np.nan, 0, 0
    return clip._replace(frames=frames)


def led_up_to(streams: list[Clip], chance: float, rng: Random) -> list[Clip]:
    """Some come straight after another performance or after fidgeting, as they do in a real stream."""
    joined = []
    for clip in streams:
        if clip.label and rng.random() < chance:
            before = clip if rng.random() < 0.25 else streams[rng.integers(len(streams))]
            lead = before.frames[: len(before.frames) - rng.integers(12) * (len(before.frames) > 30)][
                -RATE * 2 :
            ].copy()
            lead[:, TRUNK] += clip.frames[0, TRUNK] - lead[-1, TRUNK]
            way = np.linalg.norm((clip.frames[0] - lead[-1])[[0, 1, 2, 6, 7, 8]]) ** 0.5 * rng.uniform(0.6, 1) + 0.1
            share = np.linspace(0, 1, round(RATE * way))[:, None]
            lead = np.vstack([lead, lead[-1] + share * share * (3 - 2 * share) * (clip.frames[0] - lead[-1])])
            shift = len(lead) / RATE
            during = clip.during[0] + shift, clip.during[1] + shift
            clip = clip._replace(frames=np.vstack([lead, clip.frames]), during=during, begins=shift - 0.2)
        joined.append(clip)
    return joined


def sloppy(clip: Clip, rng: Random) -> Clip:
    """A take that began late or ended early."""
    first, last = (rng.uniform(0, 0.35, 2) * len(clip.frames) * (rng.random(2) < 0.06)).astype(int)
    return clip._replace(frames=clip.frames[first : len(clip.frames) - last])
