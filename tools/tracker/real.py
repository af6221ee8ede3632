"""Real people from UTD-MHAD's depth clips, as they were seen or as solids that can be filmed from elsewhere."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cave_gestures.frames import Camera
from cave_gestures.geometry import UP, Array, Pose
from cave_gestures.recording.importing.images import KINECTS
from cave_gestures.tracking.blobs import BlobFinder

from .clouds import HANDS, Cloud, levelled
from .furniture import Solid
from .people import TRAINING_SUBJECTS, Extra

UTD_CAMERA = Camera(*KINECTS[240, 320], mirrored=True)
UTD_JOINTS = [0, 4, 5, 7, 8, 9, 11]
OFF_SURFACE = 0.13  # a label this far from every point is the SDK's guess, and is not learnt
RADIUS = 0.008  # of the capsules that stand for rows of pixels, which lie about a centimetre apart
STEEPEST = 60  # millimetres between neighbouring pixels of one surface


def training_clips(data: Path) -> list[Path]:
    files = sorted(file for subject in TRAINING_SUBJECTS for file in (data / "utd_depth").glob(f"*-{subject}-*.npz"))
    if not files:
        raise SystemExit(f"{data / 'utd_depth'} holds no UTD-MHAD clips named ACTION-SUBJECT-TRIAL.npz")
    return files


def people_in(file: Path) -> Iterator[tuple[Cloud, Extra]]:
    """Each frame's cloud, and the same person as a hollow shell. Few frames are given in which both arms hang."""
    clip, finder = np.load(file), BlobFinder()
    images, skeletons = clip["depth"], clip["skeleton"]
    feet = feet_of(images[0], skeletons[0])
    for index, (depth, skeleton) in enumerate(zip(images, skeletons, strict=True)):
        at_rest = skeleton[[7, 11], 2].max() < skeleton[3, 2]
        if (at_rest and index % 3) or not (blobs := finder.find(depth, UTD_CAMERA, UP)):
            continue
        joints = skeleton[UTD_JOINTS] @ Pose().axes
        off = np.linalg.norm(blobs[0].points - joints[HANDS, None], axis=2).min(axis=1) > OFF_SURFACE
        joints[HANDS] = np.where(off[:, None], np.nan, joints[HANDS])
        yield (
            levelled(blobs[0], UP, joints),
            Extra(Solid(capsules=shell(depth)).at(-feet), joints @ Pose().axes.T - feet),
        )


def feet_of(depth: Array, skeleton: Array) -> Array:
    """The place on the floor below the hips."""
    return np.array([*skeleton[3, :2], np.quantile(shell(depth)[:, 2], 0.002)])


def shell(depth: Array) -> Array:
    """A capsule for each run of equal readings in a row, reaching to the next run if that is on the same surface."""
    fx, fy, cx, cy = KINECTS[240, 320]
    changes = np.diff(depth.astype(int), prepend=0, append=0) != 0
    (rows, firsts), (_, lasts) = np.nonzero(changes[:, :-1] & (depth > 0)), np.nonzero(changes[:, 1:] & (depth > 0))
    beyond = np.minimum(lasts + 1, depth.shape[1] - 1)
    lasts = np.where(np.abs(depth[rows, beyond].astype(int) - depth[rows, lasts]) < STEEPEST, beyond, lasts)
    ends = [
        np.c_[(columns - cx) / fx, -np.ones(len(rows)), (cy - rows) / fy] * (depth[rows, columns, None] / 1000 + RADIUS)
        for columns in (firsts, lasts)
    ]
    return np.column_stack([*ends, np.full(len(rows), RADIUS)])
