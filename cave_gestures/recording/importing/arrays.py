"""Reads the named arrays of .npz, .npy and .mat files."""

import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError

import h5py
import numpy as np
import scipy.io

from ...errors import RecordingError
from ...geometry import Array

LARGEST_ARRAY = 4 * 2**30  # bytes, unpacked; a folder of PNGs is streamed and has no limit
# What zipfile, NumPy, SciPy and h5py raise for a damaged file.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, TokenError, scipy.io.matlab.MatReadError),
    *(OSError, EOFError, ValueError, TypeError, LookupError, RuntimeError, MemoryError),
)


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
    try:
        if path.suffix.lower() == ".npy":
            _check_size(path.stat().st_size)
            return {path.stem: np.lib.format.open_memmap(path, "r")}
        return _npz_arrays(path) if path.suffix.lower() == ".npz" else _mat_arrays(path)
    except RecordingError:
        raise
    except _DAMAGE as error:
        raise RecordingError(f"it is not a readable {path.suffix} file ({error})") from error
