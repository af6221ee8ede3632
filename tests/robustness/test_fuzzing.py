"""Whatever a parser is given, it gives something sound or one of our own errors."""

import gzip
import io
import math
import os
import re
from contextlib import suppress
from functools import reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cave_gestures import CaveError, GestureLibrary, Pipeline, Recording, Room
from cave_gestures.builtin import built_in
from cave_gestures.engine.snapshot import Snapshot
from cave_gestures.engine.sync.clock import Tick
from cave_gestures.engine.sync.messages import FrameState, ManagerState, Start
from cave_gestures.engine.sync.run_log import LogReader, LogWriter
from cave_gestures.events import Controls, status
from cave_gestures.frames import Person
from cave_gestures.recording.importing.formats import read_file
from cave_gestures.recording.importing.images import read_images
from cave_gestures.recording.importing.options import ImportOptions
from cave_gestures.recording.importing.tables import read_table
from cave_gestures.room.checking import survey
from cave_gestures.room.warp import Warp, lattice
from cave_gestures.sources.registry import check_source, parts_of
from tests.recording import bodies
from tests.robustness.forged import CAMERA, HEADER, cgr, exported, records, swipe
from tests.room.formats import zipped

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)))
WORDS = ["", " ", *'0-.,;:=+/#"[]{}\t\n\0é', "-1", "0.0", "1e308", "-1e308", "1e-320", "9" * 400, "nan", "inf", "true"]
SWIPE = swipe()


def mutations(sample):
    """With a few bytes changed, dropped or added, and perhaps cut short."""
    edit = st.tuples(st.integers(0, len(sample)), st.integers(0, 2), st.binary(max_size=2))
    edited = st.lists(edit, min_size=1, max_size=3).map(
        lambda edits: reduce(lambda data, e: data[: e[0]] + e[2] + data[e[0] + e[1] :], edits, sample)
    )
    return edited | st.tuples(st.integers(0, len(sample) - 1), st.integers(0, 255)).map(
        lambda e: sample[: e[0]] + bytes([e[1]]) + sample[e[0] + 1 :] * (e[1] % 8 > 0)
    )


def slips(text):
    """With a few of its words, numbers or marks mistyped."""
    tokens = re.findall(r"[\w.-]+|\W", text)
    edits = st.dictionaries(st.integers(0, len(tokens) - 1), st.sampled_from(WORDS + tokens), min_size=1, max_size=3)
    return edits.map(lambda edits: "".join(edits.get(n, token) for n, token in enumerate(tokens)))


def assert_sound(recording):
    frames = list(recording)
    assert (np.diff([frame.time for frame in frames], prepend=-math.inf) > 0).all()
    assert np.isfinite([at for frame in frames for each in frame.people or () for at in each.joints.values()]).all()
    return frames


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


PERSON = {"id": 1, "joints": {"right_hand": (0.2, 0.3, 1.4)}, "crops": {"right_hand": {"width": 1, "depth": b"ab"}}}
RECORDS = records(
    HEADER,
    {"time": 0.0, "people": [PERSON | {"head_hpr": (1.0, 2.0, 3.0), "hidden": ["left_hand"]}]},
    {"time": 0.1, "people": [PERSON], "camera": CAMERA | {"pose": {"position": (0.0, 1.0, 2.0)}}},
    {"time": 0.2, "people": [], "camera": CAMERA, "width": 16, "depth": b"\1" * 512},
)


@fuzz
@given(mutations(RECORDS).map(gzip.compress) | mutations(gzip.compress(RECORDS, mtime=0)))
def test_recordings(folder, starter, data):
    (folder / "take.cgr").write_bytes(data)
    with suppress(CaveError):
        pipeline = Pipeline(starter)
        for frame in assert_sound(Recording.load(folder / "take.cgr")):
            pipeline.push(frame)


MEMBERS = exported(cgr(*SWIPE))


@fuzz
@given(
    mutations(zipped(MEMBERS))
    | slips(MEMBERS["contents.json"].decode()).map(lambda text: zipped(MEMBERS | {"contents.json": text}))
    | mutations(records(HEADER, *SWIPE)).map(lambda data: zipped(exported(gzip.compress(data, 1))))
)
def test_exported_libraries(tmp_path_factory, folder, data):
    (folder / "in.zip").write_bytes(data)
    library = GestureLibrary(tmp_path_factory.mktemp("library"))
    try:
        added = library.merge(folder / "in.zip")
    except CaveError:
        added = 0
    assert len(list(library.path.rglob("*.cgr"))) == added and not library.catalogue().problems


TABLE = "title\ntime (ms),x,y,z,head x,head y,head z\n0,0.1,0.2,1.5,0,0,1.7\n50,0.2,0.2,1.4,,,\n100,0.3,0.2,1.3,0,0,1.7"


@fuzz
@given(slips(TABLE) | slips("0 1 2 3\n0.1 2 1 3\n") | st.text('0123456789.,;\t -\n"xyzte').map("t,x,y,z\n".__add__))
def test_tables(folder, text):
    (folder / "take.csv").write_bytes(text.encode())
    with suppress(CaveError):
        assert any(frame.people for frame in assert_sound(read_table(folder / "take.csv", ImportOptions()).recording))


def npz():
    depth = np.full((16, 16, 16), 900, np.uint16)
    np.savez_compressed(data := io.BytesIO(), depth=depth, times=np.arange(16) / 30, intrinsics=[9, 9, 8, 8])
    return data.getvalue()


@fuzz
@given(mutations(npz()))
def test_arrays(folder, data):
    (folder / "clip.npz").write_bytes(data)
    with suppress(CaveError):
        assert len(assert_sound(read_images(folder / "clip.npz", ImportOptions()).recording)) == 16


ROOM = re.sub("#.*", "", built_in("rooms")["desktop"].read_text()) + (
    '[[windows]]\nsize = [9, 9]\n[[windows.viewports]]\nscreen = "monitor"\ntile = [0, 0, 1, 1]\ngamma = 2\n'
    "keystone = [[0, 0], [1, 0], [1, 1], [0, 1]]\n[operator]\nzone = [[0, 0], [1, 1]]\n[marks]\na = [0, 1, 1]\n"
)


@fuzz
@given(st.just(ROOM) | slips(ROOM))
def test_rooms(folder, text):
    (file := folder / "room.toml").write_bytes(text.encode())
    with suppress(CaveError):
        found = survey(file)
        assert found.room or (text != ROOM and any(each.level == "error" for each in found.findings))
        assert all(np.isfinite(screen.corners).all() for screen in Room.load(file).screens.values())


@fuzz
@given(slips(Warp.from_grid(lattice(2, 2), lattice(2, 2)).as_obj()))
def test_warp_meshes(text):
    try:
        warp = Warp.from_obj(text.encode())
    except ValueError as error:
        assert re.search(r"line \d+ should|no triangles|shares of the picture", str(error))
    else:
        assert np.isfinite(warp.source(0.3, 0.4) or 0).all() and warp.shown.shape == warp.taken.shape


@pytest.fixture(scope="module")
def run_log(folder):
    writer = LogWriter(folder / "run.cgr")
    writer.put(
        Start(1, (3, (1, 2), None), Tick(0, 0.1, 0), 0, ManagerState(("a",), {}, None, True, False, None, Controls()))
    )
    for time in (0.1, 0.2):
        people = (Person(1, {"head": (0, 0, 1.7)}),)
        writer.put(FrameState(Snapshot(time, (0, 0, 1.7), people, events=(status("operator-entered", time),))))
    writer.close()
    return gzip.decompress(writer.path.read_bytes())


@fuzz
@given(st.data())
def test_run_logs(folder, run_log, data):
    header = 4 + int.from_bytes(run_log[:4], "little")
    (folder / "damaged.cgr").write_bytes(gzip.compress(run_log[:header] + data.draw(mutations(run_log[header:]))))
    with suppress(CaveError):
        reader = LogReader(folder / "damaged.cgr", paced=False)
        assert reader.take(Start)
        turns = list(iter(lambda: reader.take(FrameState), None))
        assert not turns or turns[-1].state.finished


def test_a_run_log_with_a_damaged_header_is_refused(folder, run_log):
    (folder / "damaged.cgr").write_bytes(gzip.compress(run_log.replace(b"\xa6placed\xc3", b"\xa6placed\x07")))
    with pytest.raises(CaveError):
        LogReader(folder / "damaged.cgr")


NAMES = ["osc:localhost:9000:units=mm:axes=x,-z,y", "dtrack:5000:head=1+vrpn:localhost:origin=0,1,0:head=Tracker0/1"]


@fuzz
@given(st.one_of(*map(slips, NAMES)))
def test_source_names(name):
    for part in parts_of(name):
        try:
            check_source(part)
        except CaveError as error:
            assert repr(part) in str(error)


BODIES = [
    "\n".join(text.split("\n")[:16])
    for text in (
        bodies.vicon(bodies.stored(bodies.MARKERS, scale=1000)),
        bodies.motive(bodies.stored(bodies.HEADSET, "x,-z,y", 1000)),
        bodies.long({1: bodies.stored(bodies.OURS, "x,-z,y")}),
        bodies.unity(bodies.stored(bodies.OURS, "x,z,y")),
        bodies.qualisys(bodies.stored(bodies.HEADSET, scale=1000)),
    )
]


@fuzz
@given(
    st.sampled_from(BODIES).flatmap(slips).map(lambda text: ("take.csv", text))
    | slips(bodies.bvh(100, False)).map(lambda text: ("take.bvh", text))
)
def test_bodies(folder, file):
    (folder / file[0]).write_bytes(file[1].encode())
    with suppress(CaveError):
        assert any(frame.people for frame in assert_sound(read_file(folder / file[0], ImportOptions()).recording))
