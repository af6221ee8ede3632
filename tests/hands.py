"""Takes of hand shapes, tracked in synthetic depth images of a person with fingers."""

from functools import cache
from itertools import pairwise

import numpy as np

from cave_gestures import Frame, Pipeline, Recording, Room
from cave_gestures.sources.simulator.actor import SHOWING
from cave_gestures.sources.simulator.body import HANGING, Stance
from cave_gestures.sources.simulator.fingers import SHAPES, blend
from cave_gestures.sources.simulator.gestures import Style, perform
from cave_gestures.sources.simulator.simulator import Simulator

ROOM = Room.load("desktop")


def tracked(stances, seed):
    simulator, pipeline = Simulator(ROOM, seed=seed), Pipeline(room=ROOM)
    frames = [
        Frame(n / 30, people=pipeline.track(simulator.photograph(n / 30, each)).people)
        for n, each in enumerate(stances)
    ]
    return Recording(lambda: frames)


def stance(place, shape, hands, seed, away):
    mirrored = (-place[0], place[1], place[2])
    sides = {"right": {"right_hand": place, "right_shape": shape}, "left": {"left_hand": mirrored, "left_shape": shape}}
    return Stance((0.03 * seed, -0.3 - away), 4.0 * seed, **{k: v for side in hands for k, v in sides[side].items()})


@cache
def showing(*shapes, hands=("right",), seconds=0.7, seed=0, away=0.0):
    """The arm comes up in the first shape, goes through the others, and drops."""
    frames, up, down = round(30 * seconds), np.add(SHOWING, 0.02 * seed), np.array(HANGING)
    poses = [(down + (up - down) * min(n / 12, 1), SHAPES[shapes[0]]) for n in range(12 + frames)]
    for a, b in pairwise(shapes):
        poses += [(up, blend(SHAPES[a], SHAPES[b], n / 6)) for n in range(frames)]
    poses += [(up + (down - up) * min(n / 12, 1), SHAPES[shapes[-1]]) for n in range(34)]
    return tracked([stance(tuple(place), shape, hands, seed, away) for place, shape in poses], seed)


@cache
def drawing(name, shape, seed=0, away=0.0):
    arm = perform(name, "right", Style(size=1 + 0.04 * seed, tempo=1 - 0.04 * seed)).right
    times = np.arange(-0.1, arm.seconds + 0.3, 1 / 30)
    return tracked([stance(arm.at(time), SHAPES[shape], ["right"], seed, away) for time in times], seed)
