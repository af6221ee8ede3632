"""Where one person's hands have been, indexed by time and by distance travelled."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from recognizers.compiled import compiled

from ..body_frame import MISSING, BodyFrame
from ..events import Hand
from ..geometry import Array, Point

# A channel is a hand, or both as one point in six dimensions.
RIGHT, LEFT, BOTH = 0, 1, 2
HAND_NAMES: tuple[Hand, ...] = ("right", "left", "both")

# The rows of a trail. Hands take three rows each, the right first; TRAVEL takes one for each channel.
TIME, HANDS, TRAVEL, TRUNK, ROOM_HANDS, ROWS = 0, 1, 7, 10, 11, 17

CAPACITY = 4096  # half is kept when it fills: 17 seconds at 120 Hz
SMOOTHING_SECONDS = 0.03
SLACK = 0.01  # a hand drags its trail on a string this long, so that jitter adds no distance
DEPTH_WEIGHT = 0.7  # people repeat a movement least well toward and away from themselves
LONGEST_GAP = 0.4  # seconds for which a hand may be missing in mid-gesture

Moment = tuple[float, Mapping[str, Point]]  # a time and the joints known then


class Trail:
    def __init__(self, capacity: int = CAPACITY) -> None:
        self.body = BodyFrame()
        self.samples = np.zeros((ROWS, capacity))
        self.count = 0
        self.unbroken = np.zeros(3)  # for each channel, the travel since which its hands have been in view
        self.breaks = np.zeros((1, 3))  # in a take, every value that `unbroken` has had
        self.last_seen = np.full(2, -np.inf)
        self._smooth = np.zeros(6)
        self._time = -math.inf

    @classmethod
    def of(cls, moments: Iterable[Moment]) -> "Trail":
        """A whole take, with nothing forgotten."""
        moments = list(moments)
        trail = cls(len(moments) + 1)
        breaks = []
        for time, joints in moments:
            trail.extend(time, joints)
            breaks.append(trail.unbroken.copy())
        trail.breaks = np.unique(breaks, axis=0)
        return trail

    def extend(self, time: float, joints: Mapping[str, Point]) -> None:
        self.body.follow(time, joints)
        self._time = time
        if self.count == self.samples.shape[1]:
            self.count //= 2
            self.samples[:, : self.count] = self.samples[:, -self.count :]
            np.maximum(self.unbroken, self.samples[TRAVEL : TRAVEL + 3, 0], out=self.unbroken)
        right, left = joints.get("right_hand", MISSING), joints.get("left_hand", MISSING)
        seen = (*self.body.local(right), *self.body.local(left), *right, *left, self.body.origin[2])
        _extend(self.samples, self.count, time, np.array(seen), self._smooth, self.last_seen, self.unbroken)
        self.count += 1

    def cut(self) -> None:
        """No stroke may begin before now."""
        self.unbroken[:] = self.samples[TRAVEL : TRAVEL + 3, max(self.count - 1, 0)]

    def travel(self, channel: int) -> float:
        return float(self.samples[TRAVEL + channel, self.count - 1])

    def lost(self, channel: int) -> bool:
        seen = self.last_seen.min() if channel == BOTH else self.last_seen[channel]
        return bool(self._time - seen > LONGEST_GAP)

    def between(self, channel: int, start: float, end: float, count: int) -> Array:
        """(ROWS, count): samples evenly spaced between two distances travelled."""
        spaced = np.empty((ROWS, count))
        resample(self.samples, self.count, TRAVEL + channel, start, end, spaced)
        return spaced

    def during(self, start: float, end: float, count: int) -> Array:
        """(ROWS, count): samples evenly spaced between two times."""
        spaced = np.empty((ROWS, count))
        resample(self.samples, self.count, TIME, start, end, spaced)
        return spaced

    def path(self, channel: int, start: float, end: float) -> Array:
        """(frames, 3): one hand between two times, and at the frame on either side. Of two hands, the right."""
        times, first = self.samples[TIME, : self.count], HANDS + 3 * (channel == LEFT)
        before, after = np.searchsorted(times, (start, end))
        return self.samples[first : first + 3, max(before - 1, 0) : min(after + 1, self.count)].T.copy()


@compiled
def hand_rows(channel: int) -> tuple[int, int]:
    """The first row of a channel's coordinates, and how many there are."""
    return HANDS + 3 * (channel == LEFT), 6 if channel == BOTH else 3


@compiled
def resample(samples: Array, count: int, by: int, start: float, end: float, out: Array) -> None:
    """Fills `out`, (rows, stops), at even steps of row `by`. It leaves out any pause at either end."""
    key, stops = samples[by, :count], out.shape[1]
    after = max(int(np.searchsorted(key, start, side="right")), 1)
    for stop in range(stops):
        wanted = start + (end - start - 1e-9) * stop / max(stops - 1, 1)
        while after < count - 1 and key[after] <= wanted:
            after += 1
        after = min(after, count - 1)
        step = key[after] - key[after - 1]
        share = min(max((wanted - key[after - 1]) / step, 0.0), 1.0) if step > 0 else 1.0
        for row in range(len(out)):
            out[row, stop] = samples[row, after - 1] + share * (samples[row, after] - samples[row, after - 1])


@compiled
def _extend(samples: Array, n: int, time: float, seen: Array, smooth: Array, last_seen: Array, unbroken: Array) -> None:
    if n:
        samples[:, n] = samples[:, n - 1]
    samples[TIME, n], samples[TRUNK, n] = time, seen[12]
    together = 0.0
    for hand in range(2):
        first = 3 * hand
        if math.isnan(seen[first]):
            continue
        seen[first + 1] *= DEPTH_WEIGHT
        gap, last_seen[hand] = time - last_seen[hand], time
        samples[ROOM_HANDS + first : ROOM_HANDS + first + 3, n] = seen[6 + first : 9 + first]
        if gap > LONGEST_GAP:
            smooth[first : first + 3] = samples[HANDS + first : HANDS + first + 3, n] = seen[first : first + 3]
            unbroken[hand], unbroken[BOTH] = samples[TRAVEL + hand, n], samples[TRAVEL + BOTH, n]
            continue
        distance = 0.0
        for axis in range(first, first + 3):
            smooth[axis] += (seen[axis] - smooth[axis]) * (1 - math.exp(-gap / SMOOTHING_SECONDS))
            distance += (smooth[axis] - samples[HANDS + axis, n]) ** 2
        step = math.sqrt(distance) - SLACK
        if step > 1e-5:
            for axis in range(first, first + 3):
                samples[HANDS + axis, n] += (smooth[axis] - samples[HANDS + axis, n]) * step / (step + SLACK)
            samples[TRAVEL + hand, n] += step
            together += step * step / 2
    samples[TRAVEL + BOTH, n] += math.sqrt(together)
