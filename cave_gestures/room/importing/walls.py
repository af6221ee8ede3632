"""Joins rectangles that lie side by side in one plane into walls, of which each is then a tile."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy.sparse.csgraph import connected_components

from ...geometry import Array, unit
from ..screen import Area, Screen, unlit
from .draft import View, rectangle

IN_PLANE, PARALLEL = 0.002, 0.001  # metres, and radians
BEZEL = 0.06  # metres between tiles of one wall
MOST_UNLIT = 0.15  # of a wall; an L of tiles is left as separate screens
SIDES = {"left": (1, 0, 0), "right": (-1, 0, 0), "front": (0, -1, 0), "back": (0, 1, 0), "floor": (0, 0, 1)}
SIDES["ceiling"] = (0, 0, -1)


def _axes(screen: Screen) -> Array:
    return np.array([unit(screen.across), unit(screen.upward), screen.inward])


def _neighbours(screens: Sequence[Screen]) -> Array:
    axes, corners = np.array([_axes(each) for each in screens]), np.array([each.corners for each in screens])
    rows = []
    for screen, own in zip(screens, axes, strict=True):
        local = (corners - screen.lower_left) @ own.T
        distance = np.maximum(local[..., :2].min(axis=1) - screen.size, -local[..., :2].max(axis=1)).max(axis=1)
        aligned = (np.abs(axes - own).max(axis=(1, 2)) < PARALLEL) & (np.abs(local[..., 2]).max(axis=1) < IN_PLANE)
        rows.append(aligned & (distance < BEZEL))
    return np.array(rows)


def _wall(screens: Sequence[Screen]) -> tuple[Screen, list[Area]]:
    first = screens[0]
    edges = np.array([first.across, first.upward])
    shares = (np.array([each.corners[[0, 2]] for each in screens]) - first.lower_left) @ np.linalg.pinv(edges)
    low, high = shares.min(axis=(0, 1)), shares.max(axis=(0, 1))
    corners = first.lower_left + np.array([low, (high[0], low[1]), (low[0], high[1])]) @ edges
    starts, ends = ((shares - low) / (high - low)).transpose(1, 0, 2)
    return rectangle("a wall", corners), [tuple(tile) for tile in np.c_[starts, ends - starts].round(6).tolist()]


def _name(wall: Screen, views: Sequence[View], taken: dict[str, Screen]) -> str:
    """One screen keeps its name; a wall of several is named for its side of the room."""
    names = {view.name for view in views}
    name = (len(names) == 1 and names.pop()) or max(SIDES, key=lambda side: wall.inward @ SIDES[side])
    return next(each for n in range(1, len(taken) + 2) if (each := name + f"-{n}" * (n > 1)) not in taken)


def join_into_walls(views: Sequence[View]) -> dict[str, Screen]:
    """Gives each view's settings its `screen` and `tile`."""
    count, labels = connected_components(_neighbours([view.screen for view in views]), directed=False)
    walls: dict[str, Screen] = {}
    groups = [list(compress(views, labels == label)) for label in range(count)]
    for group in groups:  # grows when one has to be split
        wall, tiles = _wall([view.screen for view in group])
        if unlit(tiles) > MOST_UNLIT:
            groups += [
                [view for view in group if view.screen == each] for each in dict.fromkeys(v.screen for v in group)
            ]
            continue
        walls[name := _name(wall, group, walls)] = wall
        for view, tile in zip(group, tiles, strict=True):
            view.settings |= {"screen": name, "tile": tile}
    return walls
