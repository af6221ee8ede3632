"""What every source must do."""

import time
from contextlib import closing
from itertools import islice

import numpy as np
import pytest

from ..frames import Frame
from ..pipeline import Pipeline
from ..room import Room
from ..sources import Source, open_source


def first_frames(source: Source, count: int = 8) -> list[Frame]:
    with closing(source.frames()) as frames:
        return list(islice(frames, count))


class SourceSuite:
    """A subclass sets `name`, as `--source` takes it, or overrides the fixture `source`.

    The source must show somebody who stands at the `eye` of `room`, and faces the front wall.
    """

    name: str
    room = "desktop"

    @pytest.fixture
    def source(self) -> Source:
        return open_source(self.name, Room.load(self.room))

    def test_frames_are_stamped_in_order_on_the_monotonic_clock(self, source: Source) -> None:
        before = time.monotonic()
        times = [frame.time for frame in first_frames(source)]
        assert len(times) == 8
        assert before <= times[0] and times[-1] <= time.monotonic()
        assert (np.diff(times) > 0).all()

    def test_a_frame_has_people_or_a_depth_image_of_its_own(self, source: Source) -> None:
        first, *others = frames = first_frames(source)
        for frame in frames:
            if frame.people is None:
                assert frame.depth is not None and frame.depth.dtype == np.uint16 and frame.camera is not None
                assert 500 < np.median(frame.depth[frame.depth > 0]) < 6000, "depth must be in millimetres"
            else:
                assert frame.people[0].joints
        assert not any(first.depth is not None and np.shares_memory(frame.depth, first.depth) for frame in others)

    def test_the_person_stands_in_the_room_with_their_right_on_the_right(self, source: Source) -> None:
        pipeline = Pipeline(room=(room := Room.load(self.room)))
        for frame in first_frames(source):
            pipeline.push(frame)
        assert pipeline.operator, "nobody was found"
        joints = pipeline.operator.joints
        assert joints.get("head", room.eye) == pytest.approx(room.eye, abs=0.15)
        for part in ("shoulder", "hand"):
            if (right := joints.get(f"right_{part}")) and (left := joints.get(f"left_{part}")):
                assert right[0] - left[0] > 0.25

    def test_it_can_be_opened_again(self, source: Source) -> None:
        assert first_frames(source, 2)[-1].time < first_frames(source, 2)[0].time
