"""Writes depth images as libfreenect's recorder does, and plays them through its fakenect and our source."""

import os
import subprocess
import sys

import numpy as np

SHIFT, BASE, DISTANCE, PIXEL = 200.0, 7.5, 120.0, 0.1042  # a usual device's, with lengths in centimetres
PLAY = """
import ctypes, os, sys
from itertools import islice
for library in (sys.argv[1], sys.argv[1].replace("fakenect/", "")):  # the player lacks some of the real one's names
    ctypes.CDLL(library, os.RTLD_LAZY | os.RTLD_GLOBAL)
import numpy as np
from cave_gestures import Room
from cave_gestures.sources import drivers, open_source
drivers.FIRST_IMAGE_SECONDS = drivers.QUIET_SECONDS = 240
frames = open_source("kinect1", Room.load("desktop")).frames()
np.save(sys.argv[2], [frame.depth for frame in islice(frames, int(sys.argv[3]))])
frames.close()
"""


def write(folder, images, seconds=1 / 30):
    """The recorder stores the 11-bit disparity, which grows with the inverse of the distance."""
    names = []
    for number, millimetres in enumerate(images):
        offset = BASE * (1 - 10 * DISTANCE / np.maximum(millimetres, 1))
        raw = np.where(millimetres > 300, np.rint(4 * (offset / PIXEL + 0.375 + SHIFT)), 2047).clip(0, 2047)
        names.append(f"d-{1 + number * seconds:f}-{number}.pgm")
        (folder / names[-1]).write_bytes(b"P5 640 480 65535\n" + raw.astype("<u2").tobytes())
    (folder / "INDEX.txt").write_text("".join(f"{name}\n" for name in names))


def play(library, folder, count):
    command = [sys.executable, "-c", PLAY, library, folder / "played.npy", str(count)]
    subprocess.run(command, env=os.environ | {"FAKENECT_PATH": str(folder)}, check=True, timeout=300)
    return np.load(folder / "played.npy")
