"""A sequence of frames that can be played any number of times."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..atomic import replacing
from ..errors import RecordingError, nearest_name
from ..frames import JOINTS, Camera, Frame, Person, millimetres
from ..geometry import Array
from . import storage
from .checks import FARTHEST_JOINT, check_image_size, check_time, misplaced
from .storage import Header


class Recording:
    """Iterate over it for its frames. One that was loaded from a file streams them, and holds the file only then."""

    def __init__(self, frames: Callable[[], Iterable[Frame]], header: Header | None = None) -> None:
        self._frames = frames
        self.header = header or Header()

    def __iter__(self) -> Iterator[Frame]:
        return iter(self._frames())

    @classmethod
    def from_joints(cls, times: ArrayLike, joints: Mapping[str, ArrayLike]) -> Recording:
        """`times` in seconds; each joint (frames, 3) in metres, with NaN where it was not seen."""
        seconds = _checked_times(times)
        if not set(joints) & set(JOINTS):
            hint = "".join(f"; is {name!r} {nearest_name(name, JOINTS)!r}?" for name in list(joints)[:1])
            raise RecordingError(f"none of the joints is one of {', '.join(JOINTS)}{hint}")
        paths = {name: _checked_path(name, path, len(seconds)) for name, path in joints.items()}

        def frames() -> Iterator[Frame]:
            for time, row in zip(seconds, np.stack(list(paths.values()), axis=1), strict=True):
                seen = {
                    name: (x, y, z)
                    for name, (x, y, z) in zip(paths, row.tolist(), strict=True)
                    if not math.isnan(x + y + z)
                }
                yield Frame(time, people=(Person(1, seen),) if seen else ())

        return cls(frames)

    @classmethod
    def from_depth(
        cls, times: ArrayLike, depth_mm: Sequence[Array] | Array, *, intrinsics: Sequence[float], mirrored: bool
    ) -> Recording:
        """`depth_mm` is (frames, height, width), 0 for no reading; `intrinsics` is (fx, fy, cx, cy) in pixels."""
        seconds = _checked_times(times)
        if len(depth_mm) != len(seconds):
            raise RecordingError(f"there are {len(seconds)} times and {len(depth_mm)} depth images")
        if len(intrinsics) != 4:
            raise RecordingError(f"intrinsics must be fx, fy, cx and cy, not {intrinsics}")
        fx, fy, cx, cy = map(float, intrinsics)
        camera = Camera(fx, fy, cx, cy, bool(mirrored))
        _checked_image(depth_mm[0], shape := np.shape(depth_mm[0]))
        return cls(lambda: (Frame(time, _checked_image(depth_mm[n], shape), camera) for n, time in enumerate(seconds)))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Recording:
        file = Path(path).absolute()
        return cls(lambda: storage.read_frames(file, whole=False), storage.read_header(file))

    def save(self, path: str | PathLike[str]) -> int:
        """Replaces the file in one step, and returns the number of frames."""
        with replacing(Path(path)) as file:
            return storage.write(file, self.header, self)


def _numbers(name: str, values: ArrayLike) -> Array:
    try:
        return np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise RecordingError(f"{name} must be an array of numbers: {error}") from error


def _checked_times(times: ArrayLike) -> list[float]:
    seconds = _numbers("times", times)
    if seconds.ndim != 1 or not len(seconds):
        raise RecordingError(f"times must hold one number for each frame, and has shape {seconds.shape}")
    for number, (before, time) in enumerate(pairwise([-math.inf, *seconds.tolist()])):
        check_time(time, before, number)
    return list(seconds.tolist())


def _checked_path(name: str, path: ArrayLike, frames: int) -> Array:
    metres = _numbers(name, path)
    if metres.shape != (frames, 3):
        raise RecordingError(f"{name} must have shape ({frames}, 3), one point for each time, not {metres.shape}")
    if len(bad := np.flatnonzero(np.hypot.reduce(metres.clip(-1e9, 1e9), axis=1) > FARTHEST_JOINT)):
        raise misplaced(name, metres[bad[0]].tolist(), bad[0])
    return metres


def _checked_image(image: Array, shape: tuple[int, ...]) -> Array:
    """`shape` is the first image's, which the intrinsics are for."""
    image = np.asarray(image)
    check_image_size(image.shape)
    if image.shape != shape or image.dtype.kind not in "uif":
        raise RecordingError(f"each depth image must be numbers of shape {shape}, not {image.dtype} {image.shape}")
    depth = millimetres(image)
    if image.dtype.kind == "f" and 0 < depth.max() < 20:
        raise RecordingError(f"the farthest depth is {depth.max()}; depth must be in millimetres")
    return depth
