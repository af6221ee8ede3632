"""Depth images in, people out, each keeping an id from frame to frame."""

import math
from dataclasses import dataclass
from itertools import count

import numpy as np

from ..frames import HANDS, JOINTS, Camera, Person
from ..geometry import Array, Pose
from .blobs import Blob, BlobFinder, gap_to
from .net import find_joints
from .steadying import Steadier

MOST_PEOPLE = 6
ENTERS_ABOVE, STAYS_ABOVE = 2.0, -3.0  # the net's log-odds that a blob is a person
LONGEST_STEP, LONGEST_ABSENCE = 0.6, 1.0  # metres and seconds over which an id survives
HIDDEN_BEYOND = 0.12  # metres from a hand to the nearest thing that the sensor sees of its owner
SHRUNKEN = 0.62  # a forearm this short, against its upper arm, ends where the arm goes out of sight
# Furniture is not shown to the net again until it moves or this long has passed.
THING_MOVES, THING_SECONDS = 0.04, 0.5


@dataclass(slots=True)
class _Track:
    id: int
    centre: Array
    time: float
    joints: Array
    steadier: Steadier
    hidden: tuple[str, ...] = ()


class BodyTracker:
    def __init__(self) -> None:
        self._finder = BlobFinder()
        self._tracks: list[_Track] = []
        self._things: list[tuple[Array, float]] = []
        self._ids = count(1)
        self._pose, self._axes = Pose(), Pose().axes

    @property
    def planes(self) -> Array:
        """The floor and walls of the latest survey, (n, 4): a unit normal and an offset.

        They are in the sensor's frame (right, forward, up), with the sensor on the positive side.
        """
        return self._finder.planes[:, :4].copy()

    def track(self, time: float, depth: Array, camera: Camera, pose: Pose) -> tuple[Person, ...]:
        if pose != self._pose:
            self._pose, self._axes, self._finder = pose, pose.axes, BlobFinder()
        self._tracks = [track for track in self._tracks if 0 <= time - track.time <= LONGEST_ABSENCE]
        self._things = [(centre, seen) for centre, seen in self._things if 0 <= time - seen < THING_SECONDS]
        blobs = self._finder.find(depth, camera, np.ascontiguousarray(self._axes[2]))
        known = self._pair(blobs)
        tracks = [
            self._follow(known[n], blob, time) if n in known else self._greet(blob, time)
            for n, blob in enumerate(blobs)
        ]
        return tuple(self._person(track) for track in tracks if track is not None)

    def _pair(self, blobs: list[Blob]) -> dict[int, _Track]:
        """Which blob continues which track: the closest pairs first."""
        steps = sorted(
            (math.dist(blob.centre, track.centre), n, m)
            for n, blob in enumerate(blobs)
            for m, track in enumerate(self._tracks)
        )
        pairs: dict[int, int] = {}
        for step, n, m in steps:
            if step < LONGEST_STEP and n not in pairs and m not in pairs.values():
                pairs[n] = m
        return {n: self._tracks[m] for n, m in pairs.items()}

    def _follow(self, track: _Track, blob: Blob, time: float) -> _Track | None:
        odds, joints = find_joints(blob, self._finder.up, track.joints)
        if odds < STAYS_ABOVE:
            return None
        track.centre, track.time, track.joints = blob.centre, time, joints
        track.hidden = tuple(hand for hand in HANDS if _is_hidden(hand, joints, blob))
        return track

    def _greet(self, blob: Blob, time: float) -> _Track | None:
        if len(self._tracks) == MOST_PEOPLE or any(math.dist(blob.centre, at) < THING_MOVES for at, _ in self._things):
            return None
        odds, joints = find_joints(blob, self._finder.up, None)
        if odds < STAYS_ABOVE:
            self._things.append((blob.centre, time))
        if odds < ENTERS_ABOVE:
            return None
        self._tracks.append(_Track(next(self._ids), blob.centre, time, joints, Steadier(joints, time)))
        return self._tracks[-1]

    def _person(self, track: _Track) -> Person:
        in_room = track.steadier.follow(track.joints, track.time) @ self._axes.T + self._pose.position
        return Person(
            track.id,
            {name: (x, y, z) for name, (x, y, z) in zip(JOINTS, in_room.tolist(), strict=True)},
            hidden=track.hidden,
        )


def _is_hidden(hand: str, joints: Array, blob: Blob) -> bool:
    """The net always names a place for a hand, whether it sees one or not."""
    index = JOINTS.index(hand)
    shoulder, elbow, tip = joints[index - 2 : index + 1].tolist()
    shrunken = math.dist(elbow, tip) < SHRUNKEN * math.dist(shoulder, elbow)
    return shrunken or gap_to(blob.points, joints[index]) > HIDDEN_BEYOND
