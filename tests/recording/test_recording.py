import gzip
import zlib

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cave_gestures import Recording
from cave_gestures.errors import RecordingError
from tests.synthetic import performance, recording

LENS = {"intrinsics": (100, 101, 16, 12), "mirrored": False}


@given(arrays(float, (6, 3), elements=st.floats(-50, 50) | st.just(np.nan)))
def test_joints_survive_saving(tmp_path_factory, path):
    made = Recording.from_joints(np.arange(6) / 7, {"left_hand": path, "hips": path[::-1]})
    made.save(file := tmp_path_factory.mktemp("saved") / "take.cgr")
    assert list(Recording.load(file)) == list(made)


def test_depth_survives_saving(tmp_path):
    images = np.random.default_rng(0).integers(0, 65535, (3, 24, 32), dtype=np.uint16)
    Recording.from_depth([0, 1, 2], images, **LENS).save(tmp_path / "depth.cgr")
    frames = list(Recording.load(tmp_path / "depth.cgr"))
    assert np.array_equal([frame.depth for frame in frames], images)
    assert (frames[0].camera.fy, frames[0].camera.mirrored) == (101, False)


def complete_frames(packed):
    data, records = zlib.decompressobj(wbits=31).decompress(packed), 0
    while len(data) >= (end := 4 + int.from_bytes(data[:4], "little")):
        data, records = data[end:], records + 1
    return records - 1


def test_a_recording_cut_anywhere_opens_up_to_the_cut(tmp_path, caplog):
    whole = list(made := recording(performance("wave")))
    made.save(file := tmp_path / "take.cgr")
    packed = file.read_bytes()
    for cut in (*range(120, len(packed), 97), *range(len(packed) - 30, len(packed))):
        file.write_bytes(packed[:cut])
        caplog.clear()
        assert list(Recording.load(file)) == whole[: complete_frames(packed[:cut])]
        assert "cut short" in caplog.text
    assert complete_frames(packed[:-10]) == len(whole)
    file.write_bytes(packed[:30])
    with pytest.raises(RecordingError, match="cut short before its first frame"):
        Recording.load(file)


@pytest.mark.parametrize(
    "content", [b"", b"x,y,z", gzip.compress(b"\xff\xff\xff\xff", mtime=0), gzip.compress(b"\x01\0\0\0\x90", mtime=0)]
)
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "x.cgr").write_bytes(content)
    with pytest.raises(RecordingError, match="not a recording"):
        Recording.load(tmp_path / "x.cgr")


def test_a_newer_format_is_refused(tmp_path):
    header = msgspec.msgpack.encode({"kind": "cave-gestures recording", "version": 2, "placed": "differently"})
    (tmp_path / "x.cgr").write_bytes(gzip.compress(len(header).to_bytes(4, "little") + header))
    with pytest.raises(RecordingError, match="version 2"):
        Recording.load(tmp_path / "x.cgr")


@pytest.mark.parametrize(
    ("times", "joints", "why"),
    [
        ([], {"head": np.empty((0, 3))}, "one number for each frame"),
        ([0, np.nan], {"head": np.eye(2, 3)}, "frame 1 is nan"),
        ([1, 0], {"head": np.eye(2, 3)}, "backward at frame 1"),
        ([1, 1], {"head": np.eye(2, 3)}, "repeats at frame 1"),
        ([0, 1], {"head": np.eye(3)}, r"shape \(2, 3\)"),
        ([0, 1], {"head": 1700 * np.eye(2, 3)}, "in metres"),
        ([0, 1], {"head": [[0, 0, np.inf]] * 2}, "in metres"),
        ([0, 1], {"rigth_hand": np.eye(2, 3)}, "'right_hand'"),
    ],
)
def test_bad_joints_are_named(times, joints, why):
    with pytest.raises(RecordingError, match=why):
        Recording.from_joints(times, joints)


@pytest.mark.parametrize(
    ("images", "why"),
    [
        (np.ones((2, 24, 32)), "1 times and 2"),
        (np.full((1, 24, 32), 2.5), "millimetres"),
        (np.ones((1, 24, 32, 3)), "each side"),
    ],
)
def test_bad_depth_is_named(images, why):
    with pytest.raises(RecordingError, match=why):
        Recording.from_depth([0], images, **LENS)
