"""Reads data sets that are stored as arrays: paths or masks in one .npz file, and MSRGesture3D."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..errors import RecordingError
from ..geometry import Array
from ..recording.importing.arrays import read_arrays
from .dataset import Dataset, EvaluationError, Take, check_size, seen

MSR_FILES = "sub_depth_[0-9][0-9]_[0-9][0-9].mat"
MSR_SIGNS = ("z", "j", "where", "store", "pig", "past", "hungry", "green", "finish", "blue", "bathroom", "milk")


def _arrays(file: Path) -> dict[str, Array]:
    try:
        return read_arrays(file)
    except RecordingError as error:
        raise EvaluationError(f"{file.name}: {error}") from error


def read_npz(file: Path, joint: str) -> Dataset:
    arrays = _arrays(file)
    if {"label", "positions", "offsets"} <= arrays.keys():
        return Dataset.of(file.stem, "path", _labelled(arrays, _paths(arrays, joint)))
    if {"label", "mask"} <= arrays.keys():
        return Dataset.of(file.stem, "posture", _labelled(arrays, list(_images(arrays["mask"], "mask"))))
    raise EvaluationError(
        f"it must hold label, with mask or with positions and offsets; it holds {', '.join(arrays) or 'nothing'}"
    )


def _paths(arrays: Mapping[str, Array], joint: str) -> list[Array]:
    positions, offsets = arrays["positions"], arrays["offsets"]
    joints = np.ravel(arrays.get("joints", [joint])).astype(str).tolist()
    positions = positions[:, None] if positions.ndim == 2 else positions
    if positions.shape[1:] != (len(joints), 3) or positions.dtype.kind not in "uif":
        raise EvaluationError(f"positions must be numbers of shape (frames, {len(joints)}, 3), not {positions.shape}")
    if len(joints) > 1 and joint not in joints:
        raise EvaluationError(f"it has no {joint}; choose with --joint among {', '.join(joints)}")
    whole = offsets.ndim == 1 and offsets.dtype.kind in "ui"
    if not whole or (np.diff([0, *offsets.tolist(), len(positions)]) < 0).any():
        raise EvaluationError(f"offsets must be whole numbers that rise from 0 to {len(positions)}")
    check_size(len(offsets) - 1)
    path = positions[:, joints.index(joint) if len(joints) > 1 else 0]
    return [seen(path[first:last]) for first, last in pairwise(offsets)]


def _images(images: Array, name: str) -> Array:
    if images.ndim != 3 or images.dtype.kind not in "buif":
        raise EvaluationError(f"{name} must be numbers of shape (images, height, width), not {images.shape}")
    if images.size and not 0 <= images.min() <= images.max() < 2**16:
        raise EvaluationError(f"{name} must lie between 0, the background, and 65535")
    return np.ceil(images).astype(np.uint16, order="C")


def _labelled(arrays: Mapping[str, Array], samples: list[Array]) -> Iterator[Take]:
    for key in {"label", "subject"} & arrays.keys():
        if arrays[key].shape != (len(samples),):
            raise EvaluationError(f"it has {len(samples)} takes, but {key} has shape {arrays[key].shape}")
    subjects = arrays["subject"].astype(str).tolist() if "subject" in arrays else [None] * len(samples)
    for n, (label, subject) in enumerate(zip(arrays["label"].astype(str).tolist(), subjects, strict=True)):
        yield Take(f"take {n}" + (f" by {subject}" if subject else ""), label, subject, samples[n])


def read_msr_sign(file: Path) -> Array:
    """(frames, height, width). A few of the published files hold no frames."""
    if (depth := _arrays(file).get("depth_part")) is None:
        raise EvaluationError(f"{file.name} holds no depth_part, as MSRGesture3D's files do")
    return _images(depth, file.name) if depth.ndim == 3 else np.zeros((0, 1, 1), np.uint16)


def read_msr(name: str, files: Iterable[Path]) -> Dataset:
    def take(file: Path) -> Take:
        subject, number = re.findall(r"\d+", file.name)
        if not 1 <= int(number) <= 3 * len(MSR_SIGNS):
            raise EvaluationError(f"{file.name} is no part of MSRGesture3D, whose takes run from 01 to 36")
        return Take(file.name, MSR_SIGNS[(int(number) - 1) // 3], subject, read_msr_sign(file))

    return Dataset.of(name, "sign", map(take, files))
