"""Reads depth images from arrays and from folders of 16-bit PNGs."""

import math
import re
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ...errors import RecordingError
from ...frames import Camera
from ...geometry import Array
from ..checks import SMALLEST_IMAGE, check_image_size
from ..recording import Recording
from .arrays import read_arrays
from .clocks import in_seconds
from .motion import Motion, recording_of
from .options import METRES, Imported, ImportOptions, size_of

# The sensors that give images of these sizes: a Kinect v1 at half and full resolution, and a Kinect v2.
KINECTS = {
    (240, 320): (285.63, 285.63, 160.0, 120.0),
    (480, 640): (571.26, 571.26, 320.0, 240.0),
    (424, 512): (365.5, 365.5, 255.5, 211.5),
}
# What a file may call each thing, in lower case and with no underscores.
NAMES = {
    "times": ("times", "time", "timestamps", "timestamp", "t", "ts"),
    "fps": ("fps", "framerate", "rate"),
    "intrinsics": (
        "intrinsics",
        "intrinsic",
        "k",
        "cameramatrix",
        "intrinsicmatrix",
        "intrinsicsmatrix",
        "depthintrinsics",
    ),
    "mirrored": ("mirrored",),
}
NEAREST, FARTHEST = 0.15, 9.0  # metres, between which the median reading of a room lies
NARROWEST, WIDEST = 15, 150  # degrees across an image
SAMPLED = 12  # images by which the rest are judged


class _PngFolder:
    def __init__(self, folder: Path) -> None:
        def in_counting_order(file: Path) -> list[str]:
            return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", file.name.lower())]

        self._files = sorted(folder.glob("[!.]*.[pP][nN][gG]"), key=in_counting_order)
        if not self._files:
            raise RecordingError("the folder holds no PNG files")

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, index: int) -> Array:
        packed, image = (file := self._files[index]).read_bytes(), None
        if packed.startswith(b"\x89PNG") and len(packed) > 24:
            check_image_size(struct.unpack_from(">II", packed, 16)[::-1])  # before it is unpacked
            image = cv2.imdecode(np.frombuffer(packed, np.uint8), cv2.IMREAD_UNCHANGED)
        if image is None or image.dtype != np.uint16 or image.ndim != 2:
            raise RecordingError(f"{file.name} is not a 16-bit grey PNG")
        return image


class _Scaled:
    def __init__(self, images: Any, factor: float) -> None:
        self._images, self._factor = images, factor

    def __len__(self) -> int:
        return len(self._images)

    def __getitem__(self, index: int) -> Array:
        return np.asarray(self._images[index] * np.float32(self._factor))


def _named(stored: Mapping[str, Array]) -> dict[str, Array]:
    """What the file says of its images, by the keys of `NAMES`."""
    arrays, found = {name.lower().replace("_", ""): array for name, array in stored.items()}, {}
    if arrays.keys() >= {"fx", "fy", "cx", "cy"}:
        found["intrinsics"] = np.concatenate([arrays[name].ravel()[:1] for name in ("fx", "fy", "cx", "cy")])
    found |= {key: arrays[name] for key, names in NAMES.items() for name in reversed(names) if name in arrays}
    for key in (key for key, array in found.items() if array.dtype.kind not in "buif" or not array.size):
        raise RecordingError(f"{key} must be numbers, not {found[key].dtype}")
    return found


def _depth_among(arrays: Mapping[str, Array]) -> Array | None:
    stacks = {name.lower(): array[..., 0] if array.shape[3:] == (1,) else array for name, array in arrays.items()}
    images = [
        name for name, array in stacks.items() if array.ndim in (2, 3) and min(array.shape[-2:]) >= SMALLEST_IMAGE
    ]
    for name, array in stacks.items():
        if array.ndim == 3 and array.shape[1:] not in KINECTS and _has_frames_last(array):
            raise RecordingError(
                f"{name} has shape {array.shape}, which looks like (height, width, frames); put the frames first in an "
                ".npz, as np.moveaxis(depth, 2, 0) does, and last in a .mat"
            )
    if not images:
        return None
    if "depth" not in images and len(images) != 1:
        raise RecordingError(f"it must hold one array of depth images, or one named depth; it holds {_listing(arrays)}")
    depth = stacks["depth" if "depth" in images else images[0]]
    return depth.reshape(-1, *depth.shape[-2:])


def _has_frames_last(stack: Array) -> bool:
    """A room changes far less over time than from one side of an image to the other."""
    if stack.shape[:2] in KINECTS or stack.shape[1::-1] in KINECTS or stack.shape[::2] in KINECTS:
        return True
    if min(stack.shape[:2]) < 4 * SMALLEST_IMAGE or stack.shape[2] < 4:
        return False
    few = np.nan_to_num(
        stack[tuple(slice(None, None, max(side // 16, 1)) for side in stack.shape)].astype(float), posinf=0
    )
    first, _, last = (np.abs(few - np.roll(few, few.shape[axis] // 2, axis)).mean() for axis in range(3))
    return bool(4 * last < first)


def _listing(arrays: Mapping[str, Array]) -> str:
    return ", ".join(f"{name} {array.shape}" for name, array in arrays.items()) or "nothing"


def _in_millimetres(depth: Any, unit: str | None, notes: list[str]) -> Any:
    samples = [np.asarray(depth[n]) for n in np.unique(np.linspace(0, len(depth) - 1, SAMPLED).astype(int))]
    check_image_size(samples[0].shape)
    if samples[0].dtype.itemsize == 1:
        raise RecordingError("its images have 8 bits a pixel, so they are pictures of depth and not distances")
    if not len(readings := np.concatenate([image[(image > 0) & (image < 65535)][::7] for image in samples])):
        if isinstance(depth, np.ndarray) and not (depth > 0).any():
            raise RecordingError("no pixel has a depth reading")
        return depth
    typical, in_metres = float(np.median(readings)), samples[0].dtype.kind == "f" and 1 < readings.max() < 70
    metres = size_of(unit or ("m" if in_metres else "mm"), METRES)
    if not (NEAREST if unit else 2 * NEAREST) < typical * metres < FARTHEST:
        raise RecordingError(
            f"its typical depth is {typical:g}, or {typical * metres:.3g} m, which is not a room's; give the size of "
            "one step with --units: m, cm, 0.2mm for 5,000 to the metre, or 0.125mm for a Kinect v1's packed values"
        )
    notes.append(
        f"units: {unit or ('m' if in_metres else 'mm')}, by which the typical depth is {typical * metres:.2f} m"
    )
    return depth if metres == METRES["mm"] else _Scaled(depth, metres / METRES["mm"])


def _lens(given: Sequence[float] | None, stored: Array | None, shape: tuple[int, int], notes: list[str]) -> list[float]:
    height, width = shape
    if given or stored is not None:
        values, why = np.array(given or stored, float).ravel(), "as given" if given else "as the file says"
    elif shape in KINECTS:
        values, why = np.array(KINECTS[shape]), "assumed, as a Kinect's of this size; --intrinsics says otherwise"
    elif shape[::-1] in KINECTS:
        raise RecordingError(
            f"its images are {width} wide and {height} high, as a Kinect's on their sides; swap those axes"
        )
    else:
        raise RecordingError(f"no Kinect gives images of {width} x {height}; give --intrinsics FX FY CX CY")
    if len(values) == 9:  # a matrix, by rows or, as MATLAB has it, by columns
        values = values[[0, 4, 2, 5] if values[2] else [0, 4, 6, 7]]
    if len(values) != 4:
        raise RecordingError(f"intrinsics must be fx, fy, cx and cy, or a 3 x 3 matrix, not {len(values)} numbers")
    fx, fy, cx, cy = values.tolist()
    Camera(fx, fy, cx, cy, mirrored=False)
    across = math.degrees(2 * math.atan(width / 2 / fx))
    if not given and not (abs(cx / width - 0.5) < 0.1 and abs(cy / height - 0.5) < 0.1 and NARROWEST < across < WIDEST):
        raise RecordingError(
            f"its lens, {fx:g} {fy:g} {cx:g} {cy:g}, does not fit images {width} wide and {height} high; if they were "
            "turned, put them right, and if they were cut or resized, give --intrinsics FX FY CX CY"
        )
    notes.append(f"lens: {fx:g} {fy:g} {cx:g} {cy:g}, {why}")
    return [fx, fy, cx, cy]


def _times(count: int, own: Mapping[str, Array], options: ImportOptions, notes: list[str]) -> Array:
    if "times" in own and not options.fps:
        stamps = own["times"].ravel().astype(float)
        if len(stamps) != count:
            raise RecordingError(f"there are {len(stamps)} times and {count} frames")
        if not (np.abs(stamps) < 1e30).all():
            raise RecordingError("its times must all be numbers")
        for number in np.flatnonzero(np.diff(stamps) <= 0)[:1]:
            raise RecordingError(f"time repeats or runs backward at frame {number + 1}; correct it, or give --fps")
        return in_seconds(stamps - stamps[0], options.time_units, notes)
    rate = options.fps or float(own["fps"].ravel()[0] if "fps" in own else 30)
    if not 1 <= rate <= 1000:
        raise RecordingError(f"its fps is {rate:g}; give the right one with --fps")
    why = "as given" if options.fps else "as the file says" if "fps" in own else "assumed; --fps says otherwise"
    notes.append(f"times: {rate:g} frames a second, {why}")
    return np.arange(count) / rate


def _read_joints(arrays: Mapping[str, Array], own: Mapping[str, Array], options: ImportOptions) -> Imported:
    """One array of (frames, joints, 3), whose joints are numbered as in a known skeleton."""
    skeletons = [
        array.astype(float) for array in arrays.values() if array.ndim == 3 and array.shape[2] == 3 and array.size
    ]
    if len(skeletons) != 1:
        raise RecordingError(f"it must hold one array of depth images or of joints; it holds {_listing(arrays)}")
    motion = Motion(np.empty(0), {str(n): path for n, path in enumerate(skeletons[0].swapaxes(0, 1))})
    motion.times = _times(len(skeletons[0]), own, options, motion.notes)
    return recording_of(motion, options)


def read_images(path: Path, options: ImportOptions) -> Imported:
    """Where the file and the options are silent, the images are taken for a Kinect's: mirrored, at 30 Hz."""
    stored = {} if path.is_dir() else read_arrays(path)
    own, arrays = _named(stored), {name: array for name, array in stored.items() if array.dtype.kind in "buif"}
    if (depth := _PngFolder(path) if path.is_dir() else _depth_among(arrays)) is None:
        return _read_joints(arrays, own, options)
    notes: list[str] = []
    images = _in_millimetres(depth, options.units, notes)
    lens = _lens(options.intrinsics, own.get("intrinsics"), images[0].shape, notes)
    times = _times(len(images), own, options, notes)
    mirrored = bool(np.all(own.get("mirrored", True))) if options.mirrored is None else options.mirrored
    assumed = ", assumed, as a Kinect's are; --no-mirrored says otherwise" * (
        options.mirrored is None and "mirrored" not in own
    )
    notes.append(f"images: {images[0].shape[1]} x {images[0].shape[0]}, {'not ' * (not mirrored)}mirrored{assumed}")
    return Imported(Recording.from_depth(times, images, intrinsics=lens, mirrored=mirrored), times[-1], notes)
