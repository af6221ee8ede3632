"""The head's jitter at rest, and the lag that filtering adds: python -m tools.benchmark.head DATA"""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from scipy.signal import detrend, savgol_filter

from cave_gestures import Frame, Room
from cave_gestures.engine.backend.viewpoint import Viewpoint
from cave_gestures.geometry import Array, Pose
from cave_gestures.sources.simulator.body import Stance
from cave_gestures.sources.simulator.simulator import RATE, Simulator
from cave_gestures.tracking.tracker import BodyTracker

from .clips import read_depth
from .protocols import HELD_OUT

DRAWN_AFTER = 1 / RATE  # seconds from a frame to the picture that uses it
WINDOW, SETTLING = 15, 5  # frames
STILL_WITHIN, MOVING_FROM = 0.01, 0.1  # metres, and metres a second


class Heads(NamedTuple):
    """Each is (frames, 3). `drawn` is the viewpoint, `DRAWN_AFTER` each frame."""

    unfiltered: Array
    filtered: Array
    drawn: Array


def follow(frames: Iterable[Frame], pose: Pose) -> Heads:
    """Of the one person in the frames. NaN where they were not found."""
    tracker, viewpoint, rows = BodyTracker(), None, []
    for frame in frames:
        assert frame.depth is not None and frame.camera
        if not (people := tracker.track(frame.time, frame.depth, frame.camera, pose)):
            rows.append(np.full((3, 3), np.nan))
            continue
        head, unfiltered = people[0].joints["head"], pose.axes @ tracker.unfiltered_heads[people[0].id] + pose.position
        viewpoint = viewpoint or Viewpoint(head)
        viewpoint.see(frame.time, head)
        rows.append(np.array([unfiltered, head, viewpoint.at(frame.time + DRAWN_AFTER)]))
    return Heads(*np.swapaxes(rows, 0, 1))


def lag(late: Array, reference: Array, velocity: Array) -> float:
    """Seconds: the delay that best explains the difference, by least squares."""
    difference = reference - late
    return float(np.nansum((difference - np.nanmean(difference, axis=0)) * velocity) / np.square(velocity).sum())


def swaying(metres: float, hertz: float, seconds: float) -> tuple[Heads, Array]:
    """A synthetic person in the three-wall room, after two seconds, and the head's true velocity."""
    room = Room.load("three-wall")
    simulator, times = Simulator(room), np.arange(0, 2 + seconds, 1 / RATE)
    turns = 2 * math.pi * hertz * times
    stances = (Stance(place=(metres * math.sin(turn), -0.3)) for turn in turns)
    heads = follow(map(simulator.photograph, times.tolist(), stances, strict=True), room.sensor)
    velocity = np.outer(2 * math.pi * hertz * metres * np.cos(turns), (1, 0, 0))
    return Heads(*(path[2 * RATE :] for path in heads)), velocity[2 * RATE :]


def _report_real(data: Path) -> None:
    shakes, moving = [], []
    for clip in (clip for clip in read_depth(data) if clip.subject in HELD_OUT and clip.trial <= 2):
        heads = np.array(follow(clip.recording(), Pose()))
        smooth = savgol_filter(clip.joints["head"], 9, 2, axis=0)  # the Kinect SDK says when a head is at rest
        for window in (slice(first, first + WINDOW) for first in range(SETTLING, len(smooth) - WINDOW, WINDOW)):
            if np.linalg.norm(smooth[window] - smooth[window].mean(axis=0), axis=1).max() < STILL_WITHIN:
                shakes.append(np.square(detrend(heads[:, window], axis=1)).sum(axis=2).mean(axis=1))
        velocity = savgol_filter(heads[0], 9, 2, deriv=1, delta=1 / RATE, axis=0)
        moving.append(np.array([*heads[:2], velocity])[:, np.linalg.norm(velocity, axis=1) > MOVING_FROM])
    for name, squares in (("all", np.mean(shakes, axis=0)), ("median", np.median(shakes, axis=0))):
        _print_jitter(f"real, {name} of {len(shakes)} rests", np.sqrt(squares))
    unfiltered, filtered, velocity = np.concatenate(moving, axis=1)
    print(f"real, above {MOVING_FROM} m/s: lag {1000 * lag(filtered, unfiltered, velocity):.1f} ms")


def _print_jitter(name: str, metres: Array) -> None:
    print("{}: jitter {:.2f} mm unfiltered, {:.2f} filtered, {:.2f} drawn".format(name, *1000 * metres))


def main(data: Path) -> None:
    _report_real(data)
    _print_jitter("synthetic, still", np.linalg.norm(np.std(swaying(0, 0, 10)[0], axis=1), axis=1))
    for metres, hertz in ((0.05, 0.25), (0.25, 0.5)):
        heads, velocity = swaying(metres, hertz, 8)
        delay = lag(heads.filtered, heads.unfiltered, velocity)
        print(f"synthetic, swaying {metres} m at {hertz} Hz: lag {1000 * delay:.1f} ms")


if __name__ == "__main__":
    typer.run(main)
