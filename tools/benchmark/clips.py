"""Reads the public recordings that the benchmark runs on. docs/benchmarks.md describes the folder."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cave_gestures import Recording
from cave_gestures.geometry import Array
from cave_gestures.recording.importing.images import KINECTS


class Mark(NamedTuple):
    """A stretch in which something was performed. A label that starts with "?" is a botched attempt."""

    start: float
    end: float
    label: str


@dataclass(frozen=True, eq=False)
class Clip:
    times: Array
    joints: dict[str, Array]
    label: str
    subject: str
    trial: int
    marks: tuple[Mark, ...] = ()
    depth_file: Path | None = None  # if it is set, the product gets the images and never the joints

    def recording(self) -> Recording:
        if self.depth_file is None:
            return Recording.from_joints(self.times, self.joints)
        images = np.load(self.depth_file)["depth"]
        held = images[np.arange(len(self.times)).clip(max=len(images) - 1)]
        return Recording.from_depth(self.times, held, intrinsics=KINECTS[240, 320], mirrored=True)

    def frames(self, keep: Array | slice) -> Clip:
        return replace(self, times=self.times[keep], joints={name: path[keep] for name, path in self.joints.items()})

    @property
    def minutes(self) -> float:
        """Gaps in a recording are not time in which it stayed silent."""
        return float(np.diff(self.times).clip(max=0.5).sum()) / 60


@cache
def read(data: Path, name: str) -> list[Clip]:
    file = dict(np.load(data / "paths" / f"{name}.npz"))
    if file["positions"].dtype == np.int16:
        file["positions"] = file["positions"] / 1000
    clips = []
    for n, (first, last) in enumerate(zip(file["offsets"], file["offsets"][1:], strict=False)):
        own = (file["truth_clip"] == n) & (file["truth_end"] > file["truth_start"])
        marks = map(Mark, *(file[f"truth_{key}"][own].tolist() for key in ("start", "end", "label")), strict=True)
        joints = dict(
            zip(file["joints"].tolist(), file["positions"][first:last].astype(float).swapaxes(0, 1), strict=True)
        )
        times = file["times"][first:last].astype(float)
        clips.append(
            Clip(times, joints, str(file["label"][n]), str(file["subject"][n]), int(file["trial"][n]), tuple(marks))
        )
    return clips


@cache
def read_depth(data: Path) -> list[Clip]:
    """UTD-MHAD's depth clips, with the Kinect SDK's joints for reference."""
    clips = []
    for file in sorted((data / "utd_depth").glob("*.npz")):
        skeleton, (label, subject, trial) = np.load(file)["skeleton"], file.stem.split("-")
        joints = {
            "head": skeleton[:, 0],
            "hips": skeleton[:, 3],
            "left_hand": skeleton[:, 7],
            "right_hand": skeleton[:, 11],
        }
        clips.append(Clip(np.arange(len(skeleton)) / 30, joints, label, subject, int(trial), depth_file=file))
    return clips


def as_stream(clip: Clip) -> Clip:
    """Held still for half a second at its end. A clip with no marks of its own is one performance of its label."""
    step = float(np.median(np.diff(clip.times)))
    times = np.concatenate([clip.times, clip.times[-1] + np.arange(step, 0.5, step)])
    held = clip.frames(np.arange(len(times)).clip(max=len(clip.times) - 1))
    return replace(held, times=times, marks=clip.marks or (Mark(times[0], times[-1], clip.label),))
