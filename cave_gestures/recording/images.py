"""Reads depth images from .npz and .mat files and from folders of 16-bit PNGs."""

import re
import struct
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any

import cv2
import h5py
import numpy as np
import scipy.io

from ..errors import RecordingError
from ..geometry import Array
from .checks import SMALLEST_IMAGE, check_image_size, check_rate
from .recording import Recording

LARGEST_ARRAY = 4 * 2**30  # bytes, unpacked; a folder of PNGs is streamed and has no limit
# The sensors that give images of these sizes: a Kinect v1 at half and full resolution, and a Kinect v2.
KINECTS = {
    (240, 320): (285.63, 285.63, 160.0, 120.0),
    (480, 640): (571.26, 571.26, 320.0, 240.0),
    (424, 512): (365.5, 365.5, 255.5, 211.5),
}
# What zipfile, NumPy, SciPy and h5py raise for a damaged file.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, TokenError, scipy.io.matlab.MatReadError),
    *(OSError, EOFError, ValueError, TypeError, LookupError, RuntimeError, MemoryError),
)


@dataclass(frozen=True)
class ImageOptions:
    """Each overrides the file. Where both are silent, the images are taken for a Kinect's: mirrored, at 30 Hz."""

    intrinsics: Sequence[float] | None = None
    mirrored: bool | None = None
    fps: float | None = None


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


def _check_size(size: int) -> None:
    if size > LARGEST_ARRAY:
        raise RecordingError(f"it unpacks to more than {LARGEST_ARRAY // 2**30} GB; split it, or use a folder of PNGs")


def _npz_arrays(path: Path) -> dict[str, Array]:
    with zipfile.ZipFile(path) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()))
    with np.load(path, allow_pickle=False) as arrays:
        return {name: array for name, array in arrays.items() if isinstance(array, np.ndarray)}


def _mat_arrays(path: Path) -> dict[str, Array]:
    """MATLAB keeps the frames on the last axis; in version 7.3 files all the axes are also reversed."""
    if h5py.is_hdf5(path):
        with h5py.File(path) as file:
            stored = {name: item for name, item in file.items() if isinstance(item, h5py.Dataset)}
            _check_size(sum(item.nbytes for item in stored.values()))
            arrays = {name: np.transpose(item[()]) for name, item in stored.items()}
    else:
        _check_size(sum(2 * int(np.prod(shape, dtype=float)) for _, shape, _ in scipy.io.whosmat(path)))
        arrays = {name: array for name, array in scipy.io.loadmat(path).items() if not name.startswith("__")}
    return {name: np.moveaxis(array, 2, 0) if array.ndim == 3 else array for name, array in arrays.items()}


def read_arrays(path: Path) -> dict[str, Array]:
    """Those of an .npz or a .mat file."""
    try:
        return _npz_arrays(path) if path.suffix.lower() == ".npz" else _mat_arrays(path)
    except RecordingError:
        raise
    except _DAMAGE as error:
        raise RecordingError(f"it is not a readable {path.suffix} file ({error})") from error


def _depth_among(arrays: Mapping[str, Array]) -> Array:
    images = [
        name for name, array in arrays.items() if array.ndim in (2, 3) and min(array.shape[-2:]) >= SMALLEST_IMAGE
    ]
    if "depth" not in images and len(images) != 1:
        held = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise RecordingError(
            f"it must hold one array of depth images, or one named depth; it holds {held or 'nothing'}"
        )
    depth = arrays["depth" if "depth" in images else images[0]]
    if not (depth > 0).any():
        raise RecordingError("no pixel has a depth reading")
    return depth.reshape(-1, *depth.shape[-2:])


def read_images(path: Path, options: ImageOptions) -> Recording:
    stored = {} if path.is_dir() else read_arrays(path)
    arrays = {name.lower(): array for name, array in stored.items() if array.dtype.kind in "buif"}
    for name in (name for name in stored if name.lower() in {"times", "intrinsics", "mirrored"} - arrays.keys()):
        raise RecordingError(f"{name} must be numbers, not {stored[name].dtype}")
    depth: Any = _PngFolder(path) if path.is_dir() else _depth_among(arrays)
    shape = depth[0].shape
    intrinsics = options.intrinsics or np.ravel(arrays.get("intrinsics", KINECTS.get(shape, []))).tolist()
    if not intrinsics:
        raise RecordingError(f"no Kinect gives images of {shape[1]} x {shape[0]}; give --intrinsics FX FY CX CY")
    own_times = "times" in arrays and not options.fps
    times = arrays["times"].ravel() if own_times else np.arange(len(depth)) / (options.fps or 30)
    mirrored = bool(arrays.get("mirrored", True)) if options.mirrored is None else options.mirrored
    recording = Recording.from_depth(times, depth, intrinsics=intrinsics, mirrored=mirrored)
    if own_times:
        check_rate(times, "times must be in seconds, or else give --fps")
    return recording
