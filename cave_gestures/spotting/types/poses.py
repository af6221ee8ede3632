"""Poses: ways of holding the arms, judged from the joints alone."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np

from ...body_frame import BodyFrame
from ...errors import LibraryError
from ...frames import Frame
from ...geometry import Array, as_point
from ...poses import BOTH, SETTLING, Arms, Pose, PoseHold, arms_of, distance, mirrored, raised
from ..demonstration import Demonstration, Span, within
from ..trajectory import Trajectory, joints_in
from .learner import Background, GestureModel

RADIUS, ODD = 0.17, 2.5  # metres, and the factor of a take that is like no other
PERFORMED, MARGIN = 0.7, 0.9  # shares: of the radius, within which a hold is meant; and of a look-alike's distance
SAME_HOLD = 0.15  # metres by which a long hold may drift


def _median(several: Sequence[Arms]) -> Arms:
    known = ([at for at in joint if at] for joint in zip(*several, strict=True))
    return tuple(as_point(np.median(each, axis=0)) if each else None for each in known)


def holds_in(frames: Sequence[Frame]) -> Iterator[tuple[tuple[float, float], Arms]]:
    """Each stretch in which raised arms keep still, with its times and their usual place."""
    body, watch, seen = BodyFrame(), PoseHold(), list[tuple[int, float, Arms]]()
    number, first = 0, None
    for frame in frames:
        arms = arms_of(body.see(frame.time, joints_in(frame)))
        if watch.follow(frame.time, arms if body.anchored else None):
            if first is None or distance(first, arms) > SAME_HOLD or frame.time - seen[-1][1] > SETTLING:
                number, first = number + 1, arms
            seen.append((number, frame.time, arms))
    for _, group in groupby(seen, lambda each: each[0]):
        _, times, held = zip(*group, strict=True)
        yield (times[0] - SETTLING, times[-1]), _median(held)


def _examples(takes: list[Arms]) -> list[tuple[Arms, float]]:
    """Three takes or more also give their median, and show which of them is odd."""
    if len(takes) < 3:
        return [(arms, 1.0) for arms in takes]
    alike = [min((arms, mirrored(arms)), key=partial(distance, takes[0])) for arms in takes]
    nearest = [min(distance(arms, other) for other in alike[:n] + alike[n + 1 :]) for n, arms in enumerate(alike)]
    return [
        *((arms, ODD if off > RADIUS else 1.0) for arms, off in zip(takes, nearest, strict=True)),
        (_median(alike), 1.0),
    ]


class PoseLearner:
    def trim(self, frames: Sequence[Frame], span: Span | None = None) -> Demonstration:
        if not (holds := list(holds_in(within(frames, span)))):
            raise LibraryError(
                f"no pose is held in this take; with the head or shoulders in view, keep an arm raised and still for "
                f"{SETTLING} seconds at least"
            )
        seconds, arms = max(holds, key=lambda hold: hold[0][1] - hold[0][0])
        channel = used[0] if len(used := raised(arms)) == 1 else BOTH
        return Demonstration(
            "pose", channel, seconds, None, ([], []), Trajectory.of(frames).in_body_frame(channel, *seconds), arms
        )

    def learn(self, takes: Sequence[Demonstration], background: Background) -> GestureModel:
        pose = Pose.of(_examples([take.arms for take in takes]), RADIUS)
        holds = (arms for frames in background.recordings for _, arms in holds_in(frames))
        near = [
            off
            for arms in holds
            if (off := min(factor * distance(each, arms) for each, _, factor in pose.examples)) < RADIUS
        ]
        doubtful = [off for off in near if off > PERFORMED * RADIUS]
        pose = pose._replace(
            radius=max(MARGIN * min(doubtful, default=math.inf), PERFORMED * RADIUS) if doubtful else RADIUS
        )
        return GestureModel(takes, [], set_aside=len(near) - len(doubtful), like_background=bool(doubtful), pose=pose)

    def corrected(self, gesture: GestureModel, mistakes: Sequence[Sequence[Frame]]) -> GestureModel:
        assert gesture.pose
        held = (arms for frames in mistakes for _, arms in holds_in(frames))
        return gesture._replace(pose=gesture.pose._replace(counter_examples=tuple(held)))

    def sample(self, take: Demonstration) -> Array:
        """Both hands and both elbows, with 0 for a joint that the source lacks."""
        return np.array([at or (0.0, 0.0, 0.0) for at in take.arms])
