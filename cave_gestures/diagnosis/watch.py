"""Runs a source and a pipeline on a thread, and keeps the latest of what they see for the monitor to draw."""

import threading
import time
from collections import deque
from contextlib import closing
from dataclasses import dataclass, field, replace
from queue import SimpleQueue

from ..errors import SensorUnavailable
from ..events import GestureEvent, NearMiss
from ..frames import HANDS, Camera, Frame, Person
from ..geometry import Array, Pose
from ..pipeline import Pipeline
from ..sources import Source
from ..sources.network import NetworkSource
from ..tracking.hands import cut_hand

RETRY_SECONDS, CLOSING_SECONDS = 1.0, 2.0
AVERAGED_FRAMES = 30


@dataclass(frozen=True)
class Reading:
    """`crops` are the operator's, with None for a hand that cannot be cut out. `cost` is seconds a frame."""

    frame: Frame | None = None
    pose: Pose = field(default_factory=Pose)
    people: tuple[Person, ...] = ()
    operator: Person | None = None
    crops: dict[str, Array | None] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    near_miss: NearMiss | None = None
    rate: float = 0.0
    cost: float = 0.0
    problem: str | None = None
    view: tuple[Array, Camera] | None = None  # a webcam's picture


class Watch:
    """`reading` is None until the source has given a frame or a problem. `error` is what ended it, if anything did."""

    def __init__(self, source: Source, pipeline: Pipeline) -> None:
        self.reading: Reading | None = None
        self.events = SimpleQueue[GestureEvent]()
        self.frame_count = 0
        self.error: Exception | None = None
        self._source, self._pipeline = source, pipeline
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="cave-monitor", daemon=True)
        self._thread.start()

    @property
    def finished(self) -> bool:
        return not self._thread.is_alive()

    @property
    def dropped(self) -> int | None:
        """The number of malformed datagrams, or None for a source that has no datagrams."""
        return self._source.dropped if isinstance(self._source, NetworkSource) else None

    def close(self) -> None:
        self._closing.set()
        self._thread.join(CLOSING_SECONDS)

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._follow()
                return
            except SensorUnavailable as error:
                self.reading = Reading(problem=str(error))
                self._push(Frame(time.monotonic()))
                self._closing.wait(RETRY_SECONDS)
            except Exception as error:
                self.error = error
                return

    def _follow(self) -> None:
        times, costs = deque[float](maxlen=AVERAGED_FRAMES), deque[float](maxlen=AVERAGED_FRAMES)
        with closing(self._source.frames()) as frames:
            for frame in frames:
                began = time.thread_time()
                self._push(frame)
                times.append(frame.time)
                costs.append(time.thread_time() - began)
                rate = (len(times) - 1) / max(times[-1] - times[0], 1e-9)
                self.frame_count += 1
                cost, view = sorted(costs)[len(costs) // 2], getattr(self._source, "view", None)
                self.reading = replace(read(self._pipeline, frame), rate=rate, cost=cost, view=view)
                if self._closing.is_set():
                    return

    def _push(self, frame: Frame) -> None:
        for event in self._pipeline.push(frame):
            self.events.put(event)


def read(pipeline: Pipeline, frame: Frame) -> Reading:
    """What a pipeline has made of the frame that it was last given."""
    pose, operator, crops = (frame.camera and frame.camera.pose) or pipeline.sensor, pipeline.operator, {}
    if operator and frame.depth is not None and frame.camera is not None:
        for hand in (hand for hand in HANDS if hand in operator.joints):
            elbow = operator.joints.get(hand.replace("hand", "elbow"))
            crops[hand] = cut_hand(frame.depth, frame.camera, pose, operator.joints[hand], elbow, hand == "left_hand")
    return Reading(frame, pose, pipeline.people, operator, crops, dict(pipeline.scores), pipeline.near_miss)
