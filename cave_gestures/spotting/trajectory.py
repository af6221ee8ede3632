"""Where one person's hands have been, in the room and as the arrays that the spotter reads."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from recognizers.spotting.features import BOTH, LONGEST_GAP
from recognizers.spotting.segmentation import hand_path

from ..body_frame import MISSING, BodyFrame
from ..events import Hand
from ..frames import HANDS, Frame
from ..geometry import Array, Point

HAND_NAMES: tuple[Hand, ...] = ("right", "left", "both")  # for each channel
MEMORY = 2048  # frames

Joints = Mapping[str, Point]


class _Moment(NamedTuple):
    time: float
    joints: Joints
    frame: Array


def hands_of[Each](channel: int, hands: Iterable[Each]) -> list[Each]:
    """Picks, from something for the right hand and something for the left, what concerns a channel."""
    return [each for hand, each in enumerate(hands) if channel in (hand, BOTH)]


def as_sample(path: Array) -> Array:
    """Turns a (frames, hands, 3) path into what a classifier takes: the right hand's frames, and then the left's."""
    return np.concatenate(path.swapaxes(0, 1))


def joints_in(frame: Frame) -> Joints:
    """The performer's joints in a frame of a take."""
    return frame.people[0].joints if frame.people else {}


class Trajectory:
    """The latest frames, or with no `memory`, all of them."""

    def __init__(self, memory: int | None = MEMORY) -> None:
        self.body = BodyFrame()
        self._moments = deque[_Moment](maxlen=memory)

    @classmethod
    def of(cls, frames: Iterable[Frame]) -> Trajectory:
        whole = cls(None)
        for frame in frames:
            whole.extend(frame.time, joints_in(frame))
        return whole

    def extend(self, time: float, joints: Joints) -> Array:
        """Returns the frame as `recognizers.spotting.features` describes it."""
        body, at, local = self.body, joints.get, self.body.local
        body.follow(time, joints)
        right = *local(at("right_hand", MISSING)), *local(at("right_elbow", MISSING))
        left = *local(at("left_hand", MISSING)), *local(at("left_elbow", MISSING))
        frame = np.array((*right, *left, body.origin[2], float(body.anchored)))
        self._moments.append(_Moment(time, joints, frame))
        return frame

    def arrays(self) -> tuple[Array, Array]:
        """Returns all of the trajectory's times and frames."""
        return np.array([each.time for each in self._moments]), np.array([each.frame for each in self._moments])

    def lost(self, channel: int) -> bool:
        """Whether a hand of the channel has been out of sight for longer than a gesture may lack it."""
        now = self._moments[-1].time
        return all(now - each.time > LONGEST_GAP for each in self._seen(channel, now, now))

    def in_room(self, channel: int, start: float, end: float) -> Array:
        """(frames, hands, 3): a channel's hands between two times."""
        hands = hands_of(channel, HANDS)
        return np.array([[each.joints[hand] for hand in hands] for each in self._seen(channel, start, end)])

    def in_body_frame(self, channel: int, start: float, end: float) -> Array:
        """(frames, hands, 3): a channel's hands between two times."""
        return hand_path(np.array([each.frame for each in self._seen(channel, start, end)]), channel)

    def _seen(self, channel: int, start: float, end: float) -> list[_Moment]:
        """The frames that have a channel's hands between two times, and the one on either side."""
        first, last = HANDS[channel % 2], HANDS[min(channel, 1)]
        before, inside, after = list[_Moment](), list[_Moment](), list[_Moment]()
        for each in reversed(self._moments):
            if first in each.joints and last in each.joints:
                (before if each.time < start else after if each.time > end else inside).append(each)
                if before:
                    break
        return before + inside[::-1] + after[-1:]
