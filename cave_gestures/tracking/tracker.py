"""Depth images in, people out, each keeping an id from frame to frame."""

import math
from collections.abc import Iterable
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..frames import JOINTS, Camera, Person
from ..geometry import Array, Pose
from .belief import LIKELY, MOVING_AREA, SURE, implausibility
from .blobs import NO_BONES, Blob, BlobFinder, gap_to
from .head import refine_head
from .net import find_joints
from .scenery import Scenery
from .track import Body, Track

MOST_PEOPLE = 6
ENTERS_ABOVE, RETURNS_ABOVE, STAYS_ABOVE = LIKELY, 0.0, -3.0  # log-odds that a blob is a person
BESIDE, ENTERS_BESIDE_ABOVE = 0.7, 6.0
FRESH_SECONDS = 0.25  # an older skeleton would claim whoever walks through its place
LONGEST_STEP, STRAYING_SPEED, FARTHEST_STRAY = 0.7, 0.7, 1.3  # how far from where it is expected an id is given back
HEADS_APART, HEAD_RADIUS, COMPANY = 0.22, 0.17, 1.3
# Furniture is not shown to the net again until it moves, grows by this share, or this long has passed.
THING_MOVES, THING_GROWS, THING_SECONDS = 0.1, 0.25, 2.0
EDGE_METRES, EDGE_DOUBT = 0.04, 4.0  # an arm that ends so near the edge of the image probably goes on beyond it
SWEEP_SECONDS = 0.5  # how often the scenery is searched for somebody who was taken for a part of it, and has stirred


class BodyTracker:
    """`doubtful` has the ids of those in the last frame who have never moved, and look only somewhat like people."""

    def __init__(self) -> None:
        self.doubtful: frozenset[int] = frozenset()
        self._finder = BlobFinder()
        self._scenery: Scenery | None = None
        self._swept = -math.inf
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
        return {track.id: track.body.joints[0] for track in self._tracks if track.id}

    def track(self, time: float, depth: Array, camera: Camera, pose: Pose) -> tuple[Person, ...]:
        if pose != self._pose:
            self._pose, self._axes, self._finder = pose, pose.axes, BlobFinder()
        if self._scenery is None or (self._scenery.camera, self._scenery.shape) != (camera, depth.shape):
            self._scenery = Scenery(camera, depth.shape)
        scenery = self._scenery
        scenery.learn(time, depth)
        self._forget(time)
        fresh = [track for track in self._tracks if time - track.time <= FRESH_SECONDS]
        bodies = self._bodies(time, depth, scenery, fresh)
        for body in bodies:
            body.joints[0] = refine_head(body.joints[0], depth, camera, self._finder.up)
            body.in_view[:] -= EDGE_DOUBT * _at_edge(body.joints, camera, depth.shape)

        seen = self._follow(bodies, fresh, time)
        for track, body in seen.items():
            moving = 0.0 if track.belief.is_proved else scenery.moving_area(body.blob)
            track.belief.weigh(body.log_odds, moving, min(time - track.time, FRESH_SECONDS))
            if track.body is not body:
                track.see(body, time)
        people = [track for track in seen if track.belief.is_person][:MOST_PEOPLE]
        for track in people:
            track.id = track.id or next(self._ids)
            scenery.release(track.body.blob)
        self._tracks = [*seen, *(track for track in self._tracks if track not in seen)][: 3 * MOST_PEOPLE]
        self.doubtful = frozenset(track.id for track in people if track.belief.is_doubtful)
        return tuple(self._person(track) for track in sorted(people, key=lambda track: track.id))

    def _bodies(self, time: float, depth: Array, scenery: Scenery, fresh: list[Track]) -> list[Body]:
        """Whatever in the image could be a person."""
        bones = np.array([track.bones(time, self._finder.up) for track in fresh]) if fresh else NO_BONES
        view = depth, scenery.camera, np.ascontiguousarray(self._axes[2]), bones
        bodies = [body for blob in self._finder.find(*view, scenery.mask) if (body := self._examine(blob, fresh, time))]
        if not 0 <= time - self._swept < SWEEP_SECONDS and scenery.mask.any():
            self._swept = time
            for blob in self._finder.find(*view):
                if blob.person is None and scenery.moving_area(blob) > MOVING_AREA / 2:
                    stirring = self._judge(blob, None)
                    if stirring.log_odds > SURE and not _is_beside(stirring, _likely(bodies)):
                        bodies.append(stirring)
        return _distinct(bodies)

    def _follow(self, bodies: list[Body], fresh: list[Track], time: float) -> dict[Track, Body]:
        """The track of each body that has or deserves one: those with an id first, and then the nearest."""
        seen: dict[Track, Body] = {}
        strangers = []
        for body in bodies:
            if body.blob.person is not None and self._mismatch(fresh[body.blob.person], body, time) < 1:
                seen[fresh[body.blob.person]] = body
            else:
                strangers.append(body)
        returned = self._pair([track for track in self._tracks if track not in seen], strangers, time)
        seen |= {track: strangers[n] for n, track in returned.items()}
        known = [body for track, body in seen.items() if track.belief.is_person]
        seen |= {
            Track(body, time): body for n, body in enumerate(strangers) if n not in returned and _convinces(body, known)
        }
        return dict(sorted(seen.items(), key=lambda pair: (not pair[0].id, math.hypot(*pair[1].joints[0]))))

    def _forget(self, time: float) -> None:
        self._things = [(blob, seen) for blob, seen in self._things if 0 <= time - seen < THING_SECONDS]
        heads = {track: (self._axes @ track.steady[0]).tolist() for track in self._tracks}
        in_view = [head for track, head in heads.items() if time - track.time <= FRESH_SECONDS]
        self._tracks = [
            track
            for track, head in heads.items()
            if 0 <= time - track.time <= FRESH_SECONDS
            or (track.id and not track.absence.is_final(time, (0, 0), head, in_view))
        ]

    def _examine(self, blob: Blob, fresh: list[Track], time: float) -> Body | None:
        if blob.person is None and any(_is_unchanged(blob, thing) for thing, _ in self._things):
            return None
        body = self._judge(blob, None if blob.person is None else fresh[blob.person].body.joints)
        if body.log_odds >= STAYS_ABOVE:
            return body
        if blob.person is None:
            self._things.append((blob, time))
        return None

    def _judge(self, blob: Blob, previous: Array | None) -> Body:
        log_odds, joints, in_view = find_joints(blob, self._finder.up, previous)
        return Body(blob, log_odds - implausibility(blob, joints), joints, in_view)

    def _mismatch(self, track: Track, body: Body, time: float) -> float:
        """Returns a cost that is below 1 if the body could be this person's."""
        allowed = min(LONGEST_STEP + STRAYING_SPEED * (time - track.time), FARTHEST_STRAY)
        return track.mismatch(body, time, self._finder.up) / allowed

    def _pair(self, missing: list[Track], strangers: list[Body], time: float) -> dict[int, Track]:
        """Finds which of the strangers are missing people who have come back."""
        if not (missing and strangers):
            return {}
        costs = np.ones((len(strangers), len(missing)))
        for (n, m), _ in np.ndenumerate(costs):
            if strangers[n].log_odds >= (STAYS_ABOVE if time - missing[m].time <= FRESH_SECONDS else RETURNS_ABOVE):
                costs[n, m] = min(self._mismatch(missing[m], strangers[n], time), 1.0)
        return {n: missing[m] for n, m in zip(*linear_sum_assignment(costs), strict=True) if costs[n, m] < 1}

    def _person(self, track: Track) -> Person:
        in_room = track.steady @ self._axes.T + self._pose.position
        joints = {name: (x, y, z) for name, (x, y, z) in zip(JOINTS, in_room.tolist(), strict=True)}
        return Person(track.id, joints, hidden=track.hidden)


def _is_unchanged(blob: Blob, thing: Blob) -> bool:
    return math.dist(blob.centre, thing.centre) < THING_MOVES and blob.area < (1 + THING_GROWS) * thing.area


def _at_edge(joints: Array, camera: Camera, shape: tuple[int, ...]) -> Array:
    """Whether each joint is where the image ends, which the net cannot know."""
    right, depth, up = joints.T
    columns = camera.cx + (-camera.fx if camera.mirrored else camera.fx) * right / depth
    rows = camera.cy - camera.fy * up / depth
    margin = np.minimum(np.minimum(columns, shape[1] - columns), np.minimum(rows, shape[0] - rows))
    return np.asarray(margin * depth / camera.fx < EDGE_METRES)


def _likely(bodies: list[Body]) -> list[Body]:
    return [body for body in bodies if body.log_odds >= LIKELY]


def _is_beside(body: Body, others: Iterable[Body]) -> bool:
    return any(math.dist(body.blob.centre, other.blob.centre) < BESIDE for other in others)


def _convinces(body: Body, known: Iterable[Body]) -> bool:
    """The leg of somebody who bends double looks a little like a child beside them."""
    return body.log_odds >= (ENTERS_BESIDE_ABOVE if _is_beside(body, known) else ENTERS_ABOVE)


def _distinct(bodies: list[Body]) -> list[Body]:
    """Without the scraps of other bodies, for which the net borrows or makes up a head."""
    kept: list[Body] = []
    for body in sorted(bodies, key=lambda body: (body.log_odds < ENTERS_ABOVE, -body.blob.area)):
        if body.log_odds < ENTERS_ABOVE and _is_beside(body, kept):
            continue
        nearest = min((math.dist(body.joints[0], other.joints[0]) for other in kept), default=math.inf)
        if nearest > COMPANY or (nearest > HEADS_APART and gap_to(body.blob.points, body.joints[0]) < HEAD_RADIUS):
            kept.append(body)
    return kept
