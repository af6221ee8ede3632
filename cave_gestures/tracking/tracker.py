"""Depth images in, people out, each keeping an id from frame to frame."""

import math
from collections.abc import Iterable
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..frames import JOINTS, Camera, Person
from ..geometry import Array, Pose
from .blobs import NO_BONES, Blob, BlobFinder, gap_to
from .head import refine_head
from .net import find_joints
from .track import Body, Track

MOST_PEOPLE = 6
ENTERS_ABOVE, RETURNS_ABOVE, STAYS_ABOVE = 2.0, 0.0, -3.0  # the net's log-odds that a blob is a person
BESIDE, ENTERS_BESIDE_ABOVE = 0.7, 6.0
FRESH_SECONDS = 0.2  # an older skeleton would claim whoever walks through its place
LONGEST_STEP, STRAYING_SPEED, FARTHEST_STRAY = 0.7, 0.7, 1.3  # how far from where it is expected an id is given back
HEADS_APART, HEAD_RADIUS, COMPANY = 0.22, 0.17, 1.3
# Furniture is not shown to the net again until it moves, grows by this share, or this long has passed.
THING_MOVES, THING_GROWS, THING_SECONDS = 0.1, 0.25, 2.0


class BodyTracker:
    def __init__(self) -> None:
        self._finder = BlobFinder()
        self._tracks: list[Track] = []
        self._things: list[tuple[Blob, float]] = []
        self._ids = count(1)
        self._pose, self._axes = Pose(), Pose().axes

    @property
    def planes(self) -> Array:
        """The floor and walls of the latest survey, (n, 4): a unit normal and an offset.

        They are in the sensor's frame (right, forward, up), with the sensor on the positive side.
        """
        return self._finder.planes[:, :4].copy()

    @property
    def unfiltered_heads(self) -> dict[int, Array]:
        """Where each head was last measured, in the sensor's frame: what the filter's lag is judged against."""
        return {track.id: track.body.joints[0] for track in self._tracks}

    def track(self, time: float, depth: Array, camera: Camera, pose: Pose) -> tuple[Person, ...]:
        if pose != self._pose:
            self._pose, self._axes, self._finder = pose, pose.axes, BlobFinder()
        self._forget(time)
        fresh = [track for track in self._tracks if time - track.time <= FRESH_SECONDS]
        bones = np.array([track.bones(time, self._finder.up) for track in fresh]) if fresh else NO_BONES
        blobs = self._finder.find(depth, camera, np.ascontiguousarray(self._axes[2]), bones)

        seen: dict[Track, Body] = {}
        strangers = []
        for body in _distinct([body for blob in blobs if (body := self._examine(blob, fresh, time))]):
            body.joints[0] = refine_head(body.joints[0], depth, camera, self._finder.up)
            if body.blob.person is not None and self._mismatch(fresh[body.blob.person], body, time) < 1:
                seen[fresh[body.blob.person]] = body
            else:
                strangers.append(body)
        returned = self._pair([track for track in self._tracks if track not in seen], strangers, time)
        seen |= {track: strangers[n] for n, track in returned.items()}
        for track, body in seen.items():
            track.see(body, time)
        newcomers = [body for n, body in enumerate(strangers) if n not in returned and _convinces(body, seen.values())]
        newcomers.sort(key=lambda body: math.hypot(*body.joints[0]))
        in_view = [*seen, *(Track(next(self._ids), body, time) for body in newcomers[: MOST_PEOPLE - len(seen)])]
        self._tracks = [*in_view, *(track for track in self._tracks if track not in seen)][: 2 * MOST_PEOPLE]
        return tuple(self._person(track) for track in sorted(in_view, key=lambda track: track.id))

    def _forget(self, time: float) -> None:
        self._things = [(blob, seen) for blob, seen in self._things if 0 <= time - seen < THING_SECONDS]
        heads = {track: (self._axes @ track.steady[0]).tolist() for track in self._tracks}
        in_view = [head for track, head in heads.items() if time - track.time <= FRESH_SECONDS]
        self._tracks = [
            track
            for track, head in heads.items()
            if 0 <= time - track.time <= FRESH_SECONDS or not track.absence.is_final(time, (0, 0), head, in_view)
        ]

    def _examine(self, blob: Blob, fresh: list[Track], time: float) -> Body | None:
        if blob.person is None and any(_is_unchanged(blob, thing) for thing, _ in self._things):
            return None
        previous = None if blob.person is None else fresh[blob.person].body.joints
        body = Body(blob, *find_joints(blob, self._finder.up, previous))
        if body.odds >= STAYS_ABOVE:
            return body
        if blob.person is None:
            self._things.append((blob, time))
        return None

    def _mismatch(self, track: Track, body: Body, time: float) -> float:
        """Below 1 if the body could be this person's."""
        allowed = min(LONGEST_STEP + STRAYING_SPEED * (time - track.time), FARTHEST_STRAY)
        return track.mismatch(body, time, self._finder.up) / allowed

    def _pair(self, missing: list[Track], strangers: list[Body], time: float) -> dict[int, Track]:
        """Which strangers are missing people come back."""
        if not (missing and strangers):
            return {}
        costs = np.ones((len(strangers), len(missing)))
        for (n, m), _ in np.ndenumerate(costs):
            if strangers[n].odds >= (STAYS_ABOVE if time - missing[m].time <= FRESH_SECONDS else RETURNS_ABOVE):
                costs[n, m] = min(self._mismatch(missing[m], strangers[n], time), 1.0)
        return {n: missing[m] for n, m in zip(*linear_sum_assignment(costs), strict=True) if costs[n, m] < 1}

    def _person(self, track: Track) -> Person:
        in_room = track.steady @ self._axes.T + self._pose.position
        joints = {name: (x, y, z) for name, (x, y, z) in zip(JOINTS, in_room.tolist(), strict=True)}
        return Person(track.id, joints, hidden=track.hidden)


def _is_unchanged(blob: Blob, thing: Blob) -> bool:
    return math.dist(blob.centre, thing.centre) < THING_MOVES and blob.area < (1 + THING_GROWS) * thing.area


def _is_beside(body: Body, others: Iterable[Body]) -> bool:
    return any(math.dist(body.blob.centre, other.blob.centre) < BESIDE for other in others)


def _convinces(body: Body, known: Iterable[Body]) -> bool:
    """The leg of somebody who bends double looks a little like a child beside them."""
    return body.odds >= (ENTERS_BESIDE_ABOVE if _is_beside(body, known) else ENTERS_ABOVE)


def _distinct(bodies: list[Body]) -> list[Body]:
    """Without the scraps of other bodies, for which the net borrows or makes up a head."""
    kept: list[Body] = []
    for body in sorted(bodies, key=lambda body: (body.odds < ENTERS_ABOVE, -body.blob.area)):
        if body.odds < ENTERS_ABOVE and _is_beside(body, kept):
            continue
        nearest = min((math.dist(body.joints[0], other.joints[0]) for other in kept), default=math.inf)
        if nearest > COMPANY or (nearest > HEADS_APART and gap_to(body.blob.points, body.joints[0]) < HEAD_RADIUS):
            kept.append(body)
    return kept
