"""Plays recordings as if they were happening in the room."""

import math
import time
from collections.abc import Generator, Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace

from ..frames import Frame, Person, Wand
from ..geometry import Array, Pose, as_point
from ..recording import Recording
from ..room import Room
from .source import wait_until

LONGEST_PAUSE = 0.5  # a longer gap in a recording is shortened to this
HELD_FRAMES, RATE = 15, 30  # a recording's last frame is held, so that a gesture at its very end is still decided
SEARCHED_FRAMES = 300
HAND_TO_HEAD = (-0.15, -0.4, 0.3)


class Replay:
    def __init__(self, recordings: Sequence[Recording], room: Room | None = None, real_time: bool = True) -> None:
        self._recordings, self._room, self._real_time = recordings, room, real_time

    def frames(self) -> Generator[Frame]:
        """In real time they are stamped anew. Flat out, the first recording keeps its own clock."""
        clock = -math.inf
        for recording in self._recordings:
            before = None
            for frame in _held(place(recording, self._room) if self._room else recording):
                if before is None:
                    clock = max(clock + LONGEST_PAUSE, time.monotonic() if self._real_time else frame.time)
                else:
                    clock += min(frame.time - before, LONGEST_PAUSE if self._real_time else math.inf)
                before = frame.time
                if not self._real_time or wait_until(clock):
                    yield replace(frame, time=clock)


def _held(recording: Recording) -> Iterator[Frame]:
    frame = None
    for frame in recording:
        yield frame
    if frame is not None:
        wands = tuple(Wand(wand.position, wand.hpr) for wand in frame.wands)
        frame = replace(frame, button=frame.button and False, wands=wands)  # whatever is still down is let go
        yield from (replace(frame, time=frame.time + (n + 1) / RATE) for n in range(HELD_FRAMES))


def place(recording: Recording, room: Room) -> Recording:
    """A recording made elsewhere is moved so that its first head is at the room's `eye`."""
    if recording.header.placed:
        return recording
    head = _first_head(recording)
    shift = np.subtract(room.eye, head) if head is not None else np.zeros(3)

    def moved(frame: Frame) -> Frame:
        people = frame.people and tuple(_shifted(person, shift) for person in frame.people)
        wands = tuple(replace(wand, position=wand.position and as_point(wand.position + shift)) for wand in frame.wands)
        camera = frame.camera and replace(frame.camera, pose=Pose(as_point(shift)))
        return replace(frame, people=people, camera=camera, wands=wands)

    return Recording(lambda: map(moved, recording), replace(recording.header, placed=True))


def _shifted(person: Person, shift: Array) -> Person:
    return replace(person, joints={name: as_point(at + shift) for name, at in person.joints.items()})


def _first_head(recording: Recording) -> Array | None:
    tracker = None
    for frame in islice(recording, SEARCHED_FRAMES):
        people = frame.people
        if people is None and frame.depth is not None and frame.camera is not None:
            from ..tracking.tracker import BodyTracker  # slow to load, and joints never need it

            tracker = tracker or BodyTracker()
            people = tracker.track(frame.time, frame.depth, frame.camera, Pose())
        for joints in (person.joints for person in people or () if person.joints):
            return (
                np.array(joints["head"]) if "head" in joints else np.mean(list(joints.values()), axis=0) + HAND_TO_HEAD
            )
    return None
