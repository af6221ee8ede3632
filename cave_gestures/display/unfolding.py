"""Lays a room's screens out flat, like the net of a box."""

from collections.abc import Mapping

import numpy as np

from ..geometry import Array
from ..room import Screen

TOUCHING = 0.1  # metres between corners that count as the same
APART = 0.2  # between groups of screens that touch nowhere


def unfold(screens: Mapping[str, Screen]) -> dict[str, Array]:
    """Each screen's corners as complex numbers, in the order of `Screen.corners`. The front one stays upright."""
    waiting = sorted(screens, key=lambda name: screens[name].inward[1])
    laid: dict[str, Array] = {}
    while waiting:
        first = waiting.pop(0)
        laid[first], group = _upright(screens[first]), [first]
        for name in group:  # grows as neighbours are found
            for other in list(waiting):
                if (corners := _hinged(screens[other], screens[name], laid[name])) is not None:
                    laid[other] = corners
                    waiting.remove(other)
                    group.append(other)
        right = max((laid[name].real.max() + APART for name in laid if name not in group), default=0)
        shift = right - min(laid[name].real.min() for name in group)
        laid |= {name: laid[name] + shift for name in group}
    return laid


def _upright(screen: Screen) -> Array:
    width, height = screen.size
    return np.array([0, width, width + 1j * height, 1j * height])


def _hinged(screen: Screen, neighbour: Screen, neighbour_laid: Array) -> Array | None:
    own, theirs = np.nonzero(np.linalg.norm(screen.corners[:, None] - neighbour.corners, axis=2) < TOUCHING)
    if len(own) != 2:
        return None
    flat, hinge = _upright(screen), neighbour_laid[theirs]
    turn = (hinge[1] - hinge[0]) / (flat[own[1]] - flat[own[0]])
    return np.asarray((flat - flat[own[0]]) * turn / abs(turn) + hinge[0])
