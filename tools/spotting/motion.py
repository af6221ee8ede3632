"""Synthetic arm movement: strokes that overlap in time, elbows to suit, and a tracker's noise.

Places are metres from between an adult's shoulders. A pair of hands is (2, 3), with the right first.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from cave_gestures.geometry import Array
from recognizers.spotting.features import ANCHORED, FRAME

RATE = 30
MIRROR = np.array([-1.0, 1.0, 1.0])
SHOULDERS = np.array([(0.175, 0, 0), (-0.175, 0, 0)])
REST = np.array([(0.23, 0.07, -0.56), (-0.23, 0.07, -0.56)])
UPPER_ARM, FOREARM = 0.27, 0.32


class Stroke(NamedTuple):
    """Both hands pass through (points, 2, 3) without stopping."""

    points: Array
    seconds: float


def line(start: Array, end: Array, seconds: float, bulge: Array | float = 0.0) -> Stroke:
    share = np.linspace(0, 1, 9)[:, None, None]
    return Stroke(start + share * (end - start) + 4 * share * (1 - share) * bulge, seconds)


def pause(place: Array, seconds: float) -> Stroke:
    return Stroke(np.stack([place, place]), seconds)


def swing(start: Array, end: Array, seconds: float, outward: float = 0.0) -> Stroke:
    """An arm's way up or down, which curves forward, and also `outward`, as it turns about the shoulder."""
    return line(start, end, seconds, np.abs(end - start)[:, 2:] * np.array([(outward, 0.15, 0), (-outward, 0.15, 0)]))


def played(strokes: Sequence[Stroke], flow: float) -> tuple[Array, Array]:
    """The hands at each frame, and the time at which each stroke ends.

    Each stroke begins `flow` of the one before early, which rounds their corners as a real arm does.
    """
    seconds = np.array([stroke.seconds for stroke in strokes])
    ends = (seconds - flow * np.minimum(seconds, np.r_[0, seconds[:-1]]).clip(max=0.7)).cumsum()
    times = np.arange(0, ends.max() + 1 / RATE, 1 / RATE)
    hands = np.tile(strokes[0].points[0], (len(times), 1, 1))
    for (points, lasts), end in zip(strokes, ends, strict=True):
        share = ((times - end) / lasts + 1).clip(0, 1)
        eased = share * share * (3 - 2 * share)
        along = (eased if lasts < 1 else (eased + (lasts - 1) * share) / lasts) * (len(points) - 1)
        before = along.astype(int).clip(max=len(points) - 2)
        hands += points[before] + (along - before)[:, None, None] * (points[before + 1] - points[before]) - points[0]
    return hands, ends


def with_elbows(hands: Array, out: float = 0.4) -> Array:
    """(frames, 2, 2, 3): each arm's hand, kept within reach, and its elbow, which `out` turns outward."""
    offset = hands - SHOULDERS
    length = np.linalg.norm(offset, axis=2, keepdims=True) + 1e-9
    along, reach = offset / length, length.clip(0.1, UPPER_ARM + FOREARM - 0.002)
    foot = (reach**2 + UPPER_ARM**2 - FOREARM**2) / (2 * reach)
    aside = np.array([(out, -0.35, out - 1.2), (-out, -0.35, out - 1.2)]) + 0 * along
    aside -= along * (aside * along).sum(axis=2, keepdims=True)
    aside *= np.sqrt((UPPER_ARM**2 - foot**2).clip(min=0)) / np.linalg.norm(aside, axis=2, keepdims=True)
    return np.stack([SHOULDERS + along * length.clip(max=0.66), SHOULDERS + along * foot + aside], axis=2)


def wander(rng: np.random.Generator, shape: tuple[int, ...], seconds: float) -> Array:
    """Noise of unit size along the first axis, which changes over about that many seconds."""
    kept = np.exp(-1 / (RATE * seconds))
    noise = lfilter([1], [1, -2 * kept, kept**2], rng.normal(size=(shape[0] + 60, *shape[1:])), axis=0)[60:]
    return np.asarray(noise * np.sqrt((1 - kept**2) ** 3 / (1 + kept**2)))


def as_tracked(arms: Array, noise: float, rng: np.random.Generator) -> Array:
    """With jitter, drift and now and then a wrong joint. A `noise` of 1 is a Kinect on a good day."""
    error = 0.0015 * rng.normal(size=arms.shape) + 0.005 * wander(rng, arms.shape, 0.2)
    raised = arms[:, :, :1, 2:] > -0.35
    spells = (wander(rng, (len(arms), 2, 1, 1), 0.15) > 2.6 - 0.6 * noise) & raised
    return np.asarray(arms + noise * (error + 0.028 * spells * wander(rng, arms.shape, 0.03)))


def as_frames(arms: Array) -> Array:
    """The spotter's frames of a body that stands still."""
    frames = np.zeros((len(arms), FRAME))
    frames[:, :12], frames[:, ANCHORED] = arms.reshape(-1, 12), 1
    return frames
