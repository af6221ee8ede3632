"""Reads data sets in which the names of folders say what each file is."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from recognizers.hagr_d import otsu

from ..errors import printable
from ..geometry import Array
from ..gesture_types import GestureType
from ..recording.importing.options import ImportOptions
from ..recording.importing.tables import read_table
from .dataset import Dataset, EvaluationError, Take, check_size, listing, seen

TABLES, IMAGES = (".csv", ".tsv", ".txt"), (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".pgm", ".ppm")
LEVELS = ("subject", "class", "take")
MOST_ENTRIES = 500_000
type Track[Item] = Callable[[Sequence[Item]], Iterable[Item]]  # shows progress
LARGEST_SIDE = 8192  # pixels


@dataclass(frozen=True)
class ReadOptions:
    """`layout` says what each level of a take's name is, as in "subject/class/take"."""

    type: GestureType | None = None
    layout: str | None = None
    joint: str = "right_hand"
    table: ImportOptions = field(default_factory=ImportOptions)
    otsu: bool = True


def read_image(file: Path) -> Array:
    """(height, width), or (height, width, 3) RGB."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file) as unread:  # only its header
            if max(unread.size) > LARGEST_SIDE:
                raise Image.DecompressionBombError
        image = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
    except Image.DecompressionBombError as error:
        raise EvaluationError(f"{file.name} is past the limit of {LARGEST_SIDE} pixels a side") from error
    except cv2.error, OSError, ValueError:
        image = None
    if image is None or image.dtype not in (np.uint8, np.uint16):
        raise EvaluationError(f"{file.name} is not a readable 8-bit or 16-bit image")
    return image[..., 2::-1] if image.ndim == 3 else image


def is_photograph(image: Array) -> bool:
    return image.ndim == 3 or image.dtype == np.uint8


def without_colour(image: Array) -> Array:
    return np.asarray(image.max(axis=2)) if image.ndim == 3 else image


def read_folder(root: Path, options: ReadOptions, track: Track[Path]) -> Dataset:
    type, files = _choose_files(_files_below(root), options)
    takes: dict[Path, list[Path]] = defaultdict(list)
    for file in files:
        takes[file.parent if type == "sign" else file].append(root / file)
    check_size(len(takes))
    levels = _levels(list(takes), options.layout)

    def read(name: Path) -> Take:
        parts = dict(zip(levels, _text(name if type == "sign" else name.with_suffix("")).split("/"), strict=True))
        try:
            sample = _path(root / name, options) if type == "path" else _frames(takes[name], options.otsu)
        except (OSError, ValueError) as error:
            raise EvaluationError(f"{name}: {error}") from error
        return Take(_text(name), parts["class"], parts.get("subject"), sample[0] if type == "posture" else sample)

    notes = [f"Read as {'/'.join(levels)}, from names like {_text(next(iter(takes)))}."]
    if type != "path" and options.otsu and is_photograph(read_image(root / files[0])):
        notes.append("The images were taken for a camera's, and segmented with Otsu's threshold.")
    return Dataset.of(_text(Path(root.resolve().name)), type, map(read, track(list(takes))), notes)


def _text(name: Path) -> str:
    """A file's name may hold bytes that are no text, and a terminal's codes."""
    return printable(name.as_posix())


def _files_below(root: Path) -> list[Path]:
    """In counting order. Those beside the top folders, such as a README, belong to no class."""
    files, entries = [], 0
    for folder, folders, names in os.walk(root, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        if (entries := entries + len(folders) + len(names)) > MOST_ENTRIES:
            raise EvaluationError(f"it holds more than {MOST_ENTRIES} files")
        if (inside := Path(folder).relative_to(root)).parts:
            files += [inside / name for name in names if not name.startswith(".")]
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file).lower()))


def _choose_files(files: list[Path], options: ReadOptions) -> tuple[GestureType, list[Path]]:
    tables, images = ([file for file in files if file.suffix.lower() in kinds] for kinds in (TABLES, IMAGES))
    type = options.type
    if type is None and len(images) > len(tables):
        type = "posture" if len(images[0].parts) == len((options.layout or "class/take").split("/")) else "sign"
    type = type or "path"
    if not (chosen := tables if type == "path" else images):
        wanted = ("path files" if type == "path" else "images") if options.type else "path files or images"
        raise EvaluationError(f"it is no library, and has no {wanted} in a folder for each class")
    return type, chosen


def _levels(takes: list[Path], layout: str | None) -> list[str]:
    depth = len(takes[0].parts)
    for odd in (take for take in takes if len(take.parts) != depth):
        raise EvaluationError(f"every take must lie equally deep in it, and {takes[0]} and {odd} do not")
    levels = layout.lower().split("/") if layout else list(LEVELS[-depth:])
    if len(levels) != depth or levels.count("class") != 1 or levels.count("subject") > 1 or set(levels) - set(LEVELS):
        raise EvaluationError(
            f"--layout must call each level of {takes[0].as_posix()} subject, class or take, with one class, "
            f"and {'/'.join(levels)} does not"
        )
    return levels


def _path(file: Path, options: ReadOptions) -> Array:
    frames = read_table(file, replace(options.table, fps=30)).recording  # only the order of the rows matters
    poses = [person.joints for frame in frames for person in frame.people or ()]
    joints = sorted({name for pose in poses for name in pose})
    if len(joints) > 1 and options.joint not in joints:
        raise EvaluationError(f"it has no {options.joint}; choose with --joint among {listing(joints, 9)}")
    joint = joints[0] if len(joints) == 1 else options.joint
    return seen(np.reshape([pose[joint] for pose in poses if joint in pose], (-1, 3)))


def _frames(files: list[Path], segment: bool) -> Array:
    frames: list[Array] = []
    for file in files:
        image = read_image(file)
        frames.append(otsu(image).view(np.uint8) if segment and is_photograph(image) else without_colour(image))
        if frames[-1].shape != frames[0].shape:
            raise EvaluationError(f"{file.name} and {files[0].name} differ in size")
        check_size(1, len(files) * frames[0].nbytes)
    return np.array(frames)
