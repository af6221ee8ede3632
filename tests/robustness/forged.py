"""Files that were written by other means than ours."""

import gzip
import json

import msgspec

from tests.room.formats import zipped
from tests.synthetic import performance, recording

HEADER = {"kind": "cave-gestures recording", "version": 1}
CAMERA = {"fx": 20, "fy": 20, "cx": 8, "cy": 8, "mirrored": True}


def records(*values):
    packed = (value if isinstance(value, bytes) else msgspec.msgpack.encode(value) for value in values)
    return b"".join(len(each).to_bytes(4, "little") + each for each in packed)


def cgr(*frames):
    return gzip.compress(records(HEADER, *frames), compresslevel=1, mtime=0)


def swipe():
    """A take's frames, as plain maps."""
    return [
        {"time": frame.time, "people": [{"id": 1, "joints": dict(frame.people[0].joints)}]}
        for frame in recording(performance("swipe-left", rate=15))
    ]


def exported(take, type="path"):
    takes = [{"name": "forged", "type": type, "file": "take.cgr"}]
    return {"contents.json": json.dumps({"version": 1, "recognisers": {}, "takes": takes}).encode(), "take.cgr": take}


def library_zip(take, type="path"):
    return zipped(exported(take, type))
