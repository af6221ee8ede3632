"""Reads BVH and C3D files."""

import re
import tempfile
import warnings
from itertools import islice
from pathlib import Path

import numpy as np

from ...errors import RecordingError
from ...geometry import Array
from ..checks import check_rate
from .cells import MOST_LINES, read_lines
from .motion import Motion, recording_of
from .options import METRES, Imported, ImportOptions

LARGEST_C3D = 512 * 2**20


def _times(frames: int, own_rate: float, options: ImportOptions) -> Array:
    if not (rate := options.fps or own_rate) > 0:
        raise RecordingError("it gives no frame rate; give --fps")
    check_rate(times := np.arange(frames) / rate, "give the right rate with --fps")
    return times


def read_bvh(path: Path, options: ImportOptions) -> Imported:
    from pymotion.io.bvh import BVH
    from pymotion.ops.skeleton_np import fk_quat

    lines = [line for line in read_lines(path) if line.strip()]
    start = next((n + 1 for n, line in enumerate(lines) if re.match(r"\s*Frame Time:", line)), 0)
    if not start or not (promised := re.fullmatch(r"\s*Frames:\s*(\d{1,9})\s*", lines[start - 2])):
        raise RecordingError("it is not a BVH file: it has no lines for Frames and Frame Time")
    channels = sum(len(line.split()) - 2 for line in lines[:start] if "CHANNELS" in line)
    whole = sum(len(line.split()) == channels for line in lines[start:])
    if not 0 < whole == len(lines) - start == int(promised[1]):
        raise RecordingError(f"it promises {promised[1]} frames of {channels} numbers, and has {whole}")
    rig = BVH()
    with tempfile.TemporaryDirectory() as folder:  # the library stumbles over empty lines and foreign letters
        (plain := Path(folder, "plain.bvh")).write_text("\n".join(lines), "ascii", "replace")
        try:
            with np.errstate(all="ignore"):
                rig.load(str(plain))
                turns, offsets, parents, *_ = rig.get_data()
                positions, _ = fk_quat(turns, offsets[:, 0], offsets, parents)
        except Exception as error:  # it raises that class itself
            raise RecordingError(f"it is not a readable BVH file ({type(error).__name__}: {error})") from error
    times = _times(whole, 1 / rig.data["frame_time"] if rig.data["frame_time"] else 0, options)
    points = dict(zip(rig.data["names"].tolist(), positions.swapaxes(0, 1), strict=True))
    return recording_of(Motion(times, points, axes="x,-z,y"), options)


def read_c3d(path: Path, options: ImportOptions) -> Imported:
    import c3d

    class Reader(c3d.Reader):  # type: ignore[misc]
        def _check_metadata(self) -> None:
            """Exporters with no analogue channels often disagree with themselves about their rate, to no harm."""

    if path.stat().st_size > LARGEST_C3D:
        raise RecordingError(f"a C3D file may be {LARGEST_C3D // 2**20} MB at most")
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            reader = Reader(file)
            labels, rate = [label.strip() for label in reader.point_labels], float(reader.point_rate)
            unit = stated.string_value.strip() if (stated := reader.get("POINT:UNITS")) else ""
            promised = reader.frame_count
            frames = np.array([points for _, points, _ in islice(reader.read_frames(), MOST_LINES)], float)
        except Exception as error:  # damage shows as almost any kind
            raise RecordingError(f"it is not a readable C3D file ({type(error).__name__}: {error})") from error
    if not 0 < len(frames) == promised:
        raise RecordingError(f"the C3D file promises {promised} frames, and {len(frames)} could be read")
    positions = np.where(frames[..., 3:4] < 0, np.nan, frames[..., :3]).swapaxes(0, 1)  # by each point's residual
    points, times = dict(zip(labels, positions, strict=False)), _times(len(frames), rate, options)
    return recording_of(Motion(times, points, unit if unit.lower() in METRES else None, "x,y,z"), options)
