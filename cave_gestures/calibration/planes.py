"""The floor and walls as a sensor sees them: rows of a unit normal and an offset, in its own frame."""

import math
from collections.abc import Sequence

import numpy as np

from ..geometry import Array, Pose

SAME_DEGREES, SAME_METRES = 1.5, 0.05
FLOOR_DEGREES = 30  # from where the room file says that up is


def _differences(plane: Array, others: Array) -> tuple[Array, Array]:
    """Returns how the planes differ, in degrees and in metres."""
    return np.degrees(np.arccos(np.clip(others[:, :3] @ plane[:3], -1, 1))), np.abs(others[:, 3] - plane[3])


def _alike(plane: Array, others: Array) -> Array:
    degrees, metres = _differences(plane, others)
    return np.asarray((degrees < SAME_DEGREES) & (metres < SAME_METRES))


def steady_planes(surveys: Sequence[Array]) -> Array:
    """The median of each plane that most of the surveys agree on."""
    left, steady = np.concatenate(surveys), []
    while len(left):
        alike = max((_alike(plane, left) for plane in left), key=np.count_nonzero)
        if 2 * alike.sum() > len(surveys):
            median = np.median(left[alike], axis=0)
            steady.append(median / np.linalg.norm(median[:3]))
        left = left[~alike]
    return np.reshape(steady, (-1, 4))


def floor_of(planes: Array, roughly: Pose) -> Array | None:
    """The lowest level plane, since a table is level too."""
    level = planes[planes[:, :3] @ roughly.axes[2] > math.cos(math.radians(FLOOR_DEGREES))]
    return level[level[:, 3].argmax()] if len(level) else None


def displacement(before: Array, now: Array, pose: Pose) -> str | None:
    """How the view has changed, if the floor has or most of the walls have. One of several may be a door."""
    floor, changed, kept = floor_of(before, pose), [], 0
    for plane in before if len(now) else ():
        degrees, metres = _differences(plane, now)
        is_floor, nearest = floor is not None and (plane == floor).all(), int((degrees + 20 * metres).argmin())
        if _alike(plane, now).any():
            kept += not is_floor
        elif degrees[nearest] < FLOOR_DEGREES:  # or else it is merely hidden
            change = f"is {degrees[nearest]:.1f} degrees and {100 * metres[nearest]:.0f} cm from where it was"
            if is_floor:
                return f"the floor {change}"
            changed.append(f"a wall {change}")
    return changed[0] if changed and len(changed) >= kept else None
