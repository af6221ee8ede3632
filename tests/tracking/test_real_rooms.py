"""On ITOP's frames (Haque et al., 2016), each of one person in a cluttered room."""

import os
from pathlib import Path

import numpy as np
import pytest

from cave_gestures import Pipeline, Recording


def test_exactly_one_person_is_found_in_each_real_room():
    data = os.environ.get("CAVE_GESTURES_DATA")
    if not (files := data and sorted(Path(data, "rooms_depth").glob("*.npz"))):
        pytest.skip("CAVE_GESTURES_DATA does not name a folder of recordings that holds rooms_depth")
    for file in map(np.load, files):
        (frame,) = Recording.from_depth([0], file["depth"], intrinsics=file["intrinsics"], mirrored=False)
        pipeline = Pipeline()
        pipeline.push(frame)
        (person,) = pipeline.people
        head, left, right = (person.joints[name] for name in ("head", "left_hand", "right_hand"))
        assert left[0] < head[0] < right[0] and head[2] > max(left[2], right[2]) + 0.4
