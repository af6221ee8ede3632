"""Synthetic movement for the tests."""

from itertools import pairwise

import numpy as np

from cave_gestures import Pipeline, Recording
from cave_gestures.frames import JOINTS
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.gestures import Style, perform

CHEST = np.array([0.0, 0.0, 1.38])
REST = (0.22, 0.06, -0.57)


def performance(name, hand="right", style=None, rate=30, build=None, **stance):
    """(times, joints) of a whole body that goes from rest, through a starter gesture, to rest."""
    made = perform(name, hand, style or Style(size=1.05, tempo=1.05))
    times = np.arange(0, made.seconds + 1, 1 / rate)
    stances = [Stance(left_hand=made.left.at(t - 0.3), right_hand=made.right.at(t - 0.3), **stance) for t in times]
    bodies = [figure(build or Build(), each).joints for each in stances]
    return times, {joint: np.array([body[joint] for body in bodies]) for joint in JOINTS}


def strokes(*points, seconds=0.5, rate=30):
    """A hand's path through points that are measured from the chest. Repeat a point for a pause."""
    share = np.arange(round(seconds * rate))[:, None] / round(seconds * rate)
    share = share * share * (3 - 2 * share)
    points = [points[0], *points, points[-1], points[-1]]
    return np.concatenate([np.array(a) * (1 - share) + np.array(b) * share for a, b in pairwise(points)])


def body(right=None, left=None, rate=30):
    """(times, joints) of a head, shoulders and hands, with a hand that is not given hanging still."""
    count = len(right if right is not None else left)
    at = {
        "head": (0, 0, 0.26),
        "left_shoulder": (-0.175, 0, 0),
        "right_shoulder": (0.175, 0, 0),
        "right_hand": REST if right is None else right,
        "left_hand": np.multiply(REST, (-1, 1, 1)) if left is None else left,
    }
    return np.arange(count) / rate, {name: np.broadcast_to(CHEST + p, (count, 3)).copy() for name, p in at.items()}


def recording(movement):
    return Recording.from_joints(*movement)


def events(pipeline, movement):
    pipeline = pipeline if isinstance(pipeline, Pipeline) else Pipeline(pipeline)
    return [event for frame in recording(movement) for event in pipeline.push(frame)]


def gestures(pipeline, movement):
    return [(event.name, event.hand) for event in events(pipeline, movement) if event.kind == "gesture"]


def one_after_another(*movements):
    joints = {name: np.concatenate([each[1][name] for each in movements]) for name in movements[0][1]}
    return np.arange(sum(len(each[0]) for each in movements)) / 30, joints
