"""Flat shapes as triangles, with points as complex numbers: x to the right, and y up."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import Geom, GeomNode, GeomTriangles, GeomVertexData, GeomVertexFormat

from ..geometry import Array

_CIRCLE = np.exp(2j * np.pi * np.arange(33) / 32)
_NOTHING = np.empty(0, complex)


def _fan(middle: complex, rim: Array) -> Array:
    return np.column_stack([np.full(len(rim) - 1, middle), rim[:-1], rim[1:]]).ravel()


def _band(one_edge: Array, other_edge: Array) -> Array:
    a, b, c, d = one_edge[..., 0], one_edge[..., 1], other_edge[..., 1], other_edge[..., 0]
    return np.stack([a, b, c, a, c, d], axis=-1).ravel()


def _steps(points: Array) -> Array:
    return np.column_stack([points[:-1], points[1:]])


@lru_cache(256)
def rounded(width: float, height: float, radius: float = 0.035) -> Array:
    """Makes a rounded rectangle with its upper left corner at 0."""
    radius = min(radius, width / 2, height / 2)
    x, y = width / 2 - radius, height / 2 - radius
    corners = (complex(x, y), complex(-x, y), complex(-x, -y), complex(x, -y))
    rim = np.concatenate([corner + radius * _CIRCLE[8 * n : 8 * n + 9 : 2] for n, corner in enumerate(corners)])
    return _fan(0, np.r_[rim, rim[0]]) + complex(width, -height) / 2


def disc(middle: complex, radius: float) -> Array:
    return _fan(middle, middle + radius * _CIRCLE)


def arrowhead(path: Array, length: float) -> Array:
    way = np.exp(1j * np.angle(path[-1] - path[-min(len(path), 3)]))
    return np.asarray(path[-1] + length * way * np.array([0.6, -0.4 + 0.55j, -0.4 - 0.55j]))


def ring(radius: float, width: float, share: float = 1.0) -> Array:
    """Clockwise from the top."""
    turn = _steps(1j * np.exp(-2j * np.pi * share * np.linspace(0, 1, 33)))
    return _band(turn * (radius - width / 2), turn * (radius + width / 2))


def ribbon(points: ArrayLike, width: float) -> Array:
    """Makes a thick line with round ends and bends."""
    points = np.asarray(points, complex)
    steps = _steps(points)
    aside = (0.5j * width * np.exp(1j * np.angle(steps[:, 1] - steps[:, 0])))[:, None]
    return np.concatenate([_band(steps - aside, steps + aside), (points[:, None] + _KNUCKLE * width).ravel()])


_KNUCKLE = _fan(0, _CIRCLE[::4] / 2)


def silhouette(mask: Array, size: float) -> Array:
    """Centred on 0, with its longer side `size` long."""
    rows, edges = np.nonzero(np.diff(mask.astype(np.int8), axis=1, prepend=0, append=0))
    runs = (edges - 1j * rows - complex(mask.shape[1], -mask.shape[0]) / 2).reshape(-1, 2)
    return np.asarray(_band(runs, runs - 1j) * size / max(mask.shape))


def fill(node: GeomNode, parts: Iterable[Array]) -> GeomNode:
    """Replaces what the node draws."""
    corners = np.concatenate([_NOTHING, *parts])
    node.remove_all_geoms()
    if len(corners):
        vertices = np.zeros((len(corners), 3), np.float32)
        vertices[:, 0], vertices[:, 2] = corners.real, corners.imag
        data, triangles = GeomVertexData("", GeomVertexFormat.get_v3(), Geom.UH_static), GeomTriangles(Geom.UH_static)
        data.modify_array_handle(0).set_data(vertices.tobytes())
        triangles.add_next_vertices(len(corners))
        geom = Geom(data)
        geom.add_primitive(triangles)
        node.add_geom(geom)
    return node
