"""Whatever is past a limit is refused before it fills the memory."""

import gzip
import io
import json
import resource
import struct
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from cave_gestures import CaveError, GestureLibrary, Recording, Room
from cave_gestures.builtin import built_in
from cave_gestures.recording.importing.images import read_images
from cave_gestures.recording.importing.options import ImportOptions
from cave_gestures.recording.importing.tables import read_table
from cave_gestures.room.importing import import_room
from cave_gestures.room.mask import load_mask
from cave_gestures.room.warp import load_warp
from cave_gestures.room.window import Viewport
from tests.library.test_safety import exit_code, in_child
from tests.robustness.forged import HEADER, cgr, exported, library_zip, records
from tests.room.formats import zipped

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]
MB = 2**20
CAP = 384 * MB  # beyond what the process already has
SPARSE = 8192 * MB


def beside_a_room(file):
    (room := file.with_name("lab.toml")).write_text(built_in("rooms")["desktop"].read_text())
    return Room.load(room)


READERS = {
    "take.cgr": lambda file: list(Recording.load(file)),
    "take.csv": lambda file: read_table(file, ImportOptions()),
    "clip.npz": lambda file: read_images(file, ImportOptions()),
    "0.png": lambda file: read_images(file.parent, ImportOptions()),
    "in.zip": lambda file: GestureLibrary(file.with_name("library")).merge(file),
    "library.json": lambda file: GestureLibrary(file.parent),
    "lab.calibration.json": beside_a_room,
    "room.toml": Room.load,
    "theirs.json": lambda file: import_room(file, file.with_name("room.toml")),
    "warp.obj": lambda file: load_warp(beside_a_room(file), Viewport("front", warp=file.name)),
    "mask.png": lambda file: load_mask(beside_a_room(file), file.name),
}


def png(side):
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sIIB", 13, b"IHDR", side, side, 16) + bytes(8)


def npz_that_claims(shape):
    np.lib.format.write_array_header_1_0(data := io.BytesIO(), {"descr": "<u2", "fortran_order": False, "shape": shape})
    return zipped({"depth.npy": data.getvalue()})


def flood(step):
    return cgr(*({"time": n * step} for n in range(3000))) + gzip.compress(bytes(MB)) * 64


def nested(key):
    return f'{{"version": 1, "{key}": {"[" * 10**5}{"]" * 10**5}}}'.encode()


def many(key, entry, count):
    """A MessagePack frame with one huge array."""
    return b"\x82\xa4time\x00" + bytes([0xA0 + len(key)]) + key + struct.pack(">BI", 0xDD, count) + entry * count


def listing(count):
    contents = json.loads(exported(b"")["contents.json"])
    return zipped({"contents.json": json.dumps(contents | {"takes": contents["takes"] * count})})


CASES = [
    ("take.cgr", "a record claims", lambda: gzip.compress(records(HEADER) + b"\xff" * 4)),
    ("take.cgr", "length <= 64", lambda: cgr(many(b"people", b"\x82\xa2id\x01\xa6joints\x80", 2 * 10**6))),
    ("take.cgr", "damaged after frame 0", lambda: cgr(many(b"other", b"\x91" * 10**6 + b"\0", 1))),
    ("take.csv", "64 MB", SPARSE),
    ("take.csv", "500000 lines", lambda: b"\n" * 30 * MB),
    ("clip.npz", "not a readable", lambda: npz_that_claims((10**6, 424, 512))),
    ("0.png", "2048 pixels", lambda: png(30000)),
    ("in.zip", "4 GB", SPARSE),
    ("in.zip", "is not a recording", lambda: library_zip(gzip.compress(bytes(4 * MB)) * 1000)),
    ("in.zip", "length <= 10000", lambda: listing(10_001)),
    ("in.zip", "60 seconds", lambda: library_zip(flood(0.03))),
    ("in.zip", "1000 frames a second", lambda: library_zip(flood(1e-6))),
    ("in.zip", "cannot merge", lambda: zipped({"contents.json": nested("other")}, zipfile.ZIP_STORED)),
    ("library.json", "cannot read", lambda: nested("other")),
    ("lab.calibration.json", "cannot use", lambda: nested("other")),
    ("room.toml", "1 MB", SPARSE),
    ("room.toml", "recursion", lambda: b"eye = " + b"[" * 10**5),
    ("theirs.json", "4 MB", SPARSE),
    ("theirs.json", "nested too deeply", lambda: nested("nodes")),
    ("warp.obj", "16 MB", SPARSE),
    ("warp.obj", "300000 triangles", lambda: b"v 0 0\nvt 0 0\nf" + b" 1" * 7 * MB),
    ("mask.png", "128 MB", SPARSE),
    ("mask.png", "8192 pixels", lambda: png(30000)),
]


@pytest.mark.parametrize(("name", "why", "content"), CASES, ids=[f"{name}: {why}" for name, why, _ in CASES])
def test_it_is_refused_under_a_memory_cap(tmp_path, name, why, content):
    def read():
        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (held + CAP, held + CAP))
        with pytest.raises(CaveError, match=why):
            READERS[name](tmp_path / name)

    with (tmp_path / name).open("wb") as file:
        file.truncate(SPARSE) if content is SPARSE else file.write(content())
    code = exit_code(in_child(read))
    (tmp_path / name).unlink()
    assert code == 0
