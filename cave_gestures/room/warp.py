"""A warp mesh: where in a viewport each point of its picture goes. On disk it is a Wavefront OBJ file."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..errors import RoomError
from ..geometry import Array
from .description import Room
from .window import Spot, Viewport

LARGEST_FILE, MOST_TRIANGLES = 16 * 2**20, 300_000
KEYSTONE_STEPS = 33  # enough for flat triangles to follow a perspective to a fraction of a pixel
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def lattice(rows: int, columns: int) -> Array:
    """(rows, columns, 2): even steps over the unit square, from its lower left."""
    return np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))


@dataclass(frozen=True)
class Warp:
    """Both are (triangles, 3, 2), from the lower left: `shown` in shares of the viewport, and `taken` of the tile."""

    shown: Array
    taken: Array

    def __post_init__(self) -> None:
        if not len(self.shown):
            raise ValueError("the mesh has no triangles")
        if not (np.abs([self.shown, self.taken]) < 10).all():
            raise ValueError("a mesh's coordinates are shares of the picture, about 0 to 1, and not pixels")

    @classmethod
    def from_grid(cls, shown: Array, taken: Array) -> Warp:
        """Both are (rows, columns, 2). NaN marks a point that is not there."""
        index = np.arange(shown[..., 0].size).reshape(shown.shape[:2])
        cells = np.dstack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]])
        corners = np.dstack([shown, taken]).reshape(-1, 4)[cells[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)]
        corners = corners[np.isfinite(corners).all(axis=(1, 2))]
        return cls(corners[..., :2], corners[..., 2:])

    @classmethod
    def from_obj(cls, data: bytes) -> Warp:
        points: dict[str, list[Spot]] = {"v": [], "vt": []}
        corners: list[tuple[tuple[float, ...], ...]] = []
        for number, line in enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1):
            kind, *words = line.partition("#")[0].split() or [""]
            if kind == "f" and len(corners) + len(words) - 2 > MOST_TRIANGLES:
                raise ValueError(f"a mesh may have {MOST_TRIANGLES} triangles at most")
            try:
                if kind in points:
                    points[kind].append((float(words[0]), float(words[1])))
                elif kind == "f":
                    face = [_corner(word, points["v"], points["vt"]) for word in words]
                    corners += [(face[0], face[n - 1], face[n]) for n in range(2, len(face))]
            except (ValueError, IndexError) as error:
                raise ValueError(
                    f"line {number} should be like `v 0.5 0.5 0`, `vt 0.5 0.5` or `f 1/1 2/2 3/3`, after its points"
                ) from error
        table = np.reshape(corners, (-1, 3, 4))
        return cls(table[..., :2], table[..., 2:])

    def as_obj(self) -> str:
        points, faces = np.unique(np.dstack([self.shown, self.taken]).reshape(-1, 4), axis=0, return_inverse=True)
        lines = [f"v {x:.6f} {y:.6f} 0\nvt {u:.6f} {v:.6f}" for x, y, u, v in points.tolist()]
        lines += [f"f {a}/{a} {b}/{b} {c}/{c}" for a, b, c in (faces.reshape(-1, 3) + 1).tolist()]
        return "\n".join(lines) + "\n"

    def keystoned(self, corners: tuple[Spot, ...]) -> Warp:
        """Under the perspective that takes the viewport's corners to these."""

        def basis(four: Array) -> Array:
            points = np.c_[four, np.ones(4)].T
            return np.asarray(points[:, :3] * np.linalg.solve(points[:, :3], points[:, 3]))

        perspective = basis(np.array(corners)) @ np.linalg.inv(basis(SQUARE))
        moved = self.shown @ perspective[:, :2].T + perspective[:, 2]
        return replace(self, shown=moved[..., :2] / moved[..., 2:])

    def source(self, x: float, y: float) -> Spot | None:
        """The point of the tile that is shown here."""
        to_corners = self.shown[..., 0] - x + 1j * (self.shown[..., 1] - y)
        areas = (np.roll(to_corners, -1, axis=1).conj() * np.roll(to_corners, -2, axis=1)).imag
        inside = np.flatnonzero(((areas >= 0).all(axis=1) | (areas <= 0).all(axis=1)) & areas.any(axis=1))
        if not len(inside):
            return None
        u, v = np.average(self.taken[inside[-1]], axis=0, weights=areas[inside[-1]]).tolist()
        return u, v


def _corner(word: str, places: list[Spot], sources: list[Spot]) -> tuple[float, ...]:
    first, second, *_ = (*word.split("/"), "")
    place, source = int(first), int(second or first)
    if not (place and source):
        raise IndexError("OBJ counts from 1, or back from -1")
    return *places[place - (place > 0)], *sources[source - (source > 0)]


def read_limited(file: Path, most: int = LARGEST_FILE) -> bytes:
    if not file.is_file():
        raise ValueError("there is no such file")
    if file.stat().st_size > most:
        raise ValueError(f"it may be {most // 2**20} MB at most")
    return file.read_bytes()


def load_warp(layout: Room, viewport: Viewport) -> Warp | None:
    """Loads a viewport's warp: its mesh, its keystone, or the one after the other."""
    try:
        if viewport.warp:
            warp = Warp.from_obj(read_limited(layout.beside(viewport.warp)))
        elif viewport.keystone:
            warp = Warp.from_grid(*[lattice(KEYSTONE_STEPS, KEYSTONE_STEPS)] * 2)
        else:
            return None
        return warp.keystoned(viewport.keystone) if viewport.keystone else warp
    except (OSError, ValueError) as error:
        raise RoomError(f"cannot use the warp {layout.beside(viewport.warp or '')}: {error}") from error
