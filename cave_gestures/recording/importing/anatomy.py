"""Tells from a body's shape which units and axes its positions are in."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ...errors import RecordingError
from ...geometry import UP, Array, named_axes, rotation
from .names import SIDES
from .options import METRES

Body = Mapping[str, Array]  # each landmark as (frames, 3), with NaN where it was not seen

# An adult's lengths in metres, and the sizes against them from a child of five to a giant.
BONES = {
    ("left_shoulder", "right_shoulder"): 0.35,
    ("left_shoulder", "hips"): 0.53,
    ("right_shoulder", "hips"): 0.53,
} | {
    (f"{side}_{upper}" if upper != "head" else upper, f"{side}_{lower}"): length
    for side in SIDES
    for upper, lower, length in (("head", "shoulder", 0.27), ("shoulder", "elbow", 0.28), ("elbow", "hand", 0.28))
}
SMALLEST, LARGEST = 0.55, 1.35
HEAD_TO_HAND, NEAREST_HAND, FARTHEST_HAND = 0.6, 0.2, 1.5
MISSHAPEN = 0.45  # the spread of the logarithms of its bones' sizes, beyond which a skeleton is no human's
STANDING_HEAD = (0.9, 2.2)  # metres above a floor
LEVEL, BETWEEN_AXES, STRAIGHT, ASKEW = map(math.radians, (10, 38, 20, 20))
CLEARLY_AHEAD = 0.09  # metres; nobody in the real recordings that were tried seems to lead backward by as much
HANGS_BELOW = 0.55  # a hand that is further below the head shows nothing


class Orientation(NamedTuple):
    """`axes` has rows for right, forward and up. `why` says how they were found, for the user."""

    axes: Array
    why: str


def _seen(values: Array) -> Array:
    return values.compress(np.isfinite(values).all(axis=tuple(range(1, values.ndim))), axis=0)


def _typical(vectors: Array) -> Array:
    """The median, or 0 if there is none."""
    return np.median(seen, axis=0) if len(seen := _seen(vectors)) else np.zeros(vectors.shape[1:])


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12))


def _angle(first: Array, second: Array) -> float:
    return math.acos(min(max(float(_unit(first) @ _unit(second)), -1), 1))


def _between(body: Body, start: str, end: str) -> Array:
    """Returns the vector from one landmark to another in each frame, or NaN."""
    nowhere = np.full_like(next(iter(body.values())), np.nan)
    return np.asarray(body.get(end, nowhere) - body.get(start, nowhere))


def _length(body: Body, start: str, end: str) -> float:
    return float(_typical(np.linalg.norm(_between(body, start, end), axis=1)))


def bone_sizes(body: Body) -> list[float]:
    """Returns the length of each bone that the body has, over an adult's in metres."""
    return [length / adult for ends, adult in BONES.items() if (length := _length(body, *ends))]


def misfit(body: Body) -> float:
    """How unlike a human's its proportions are."""
    return float(np.log(sizes).std()) if len(sizes := bone_sizes(body)) > 1 else 0.0


def find_unit(body: Body) -> tuple[float, str] | None:
    """The metres in one unit, and how that was found. It is None where there is nothing to measure."""
    if sizes := bone_sizes(body):
        size, low, high, units = float(np.median(sizes)), SMALLEST, LARGEST, ["m", "cm", "mm", "in"]
    elif reach := max(_length(body, "head", f"{side}_hand") for side in SIDES):
        size, low, high, units = reach, NEAREST_HAND, FARTHEST_HAND, ["m", "cm", "mm"]
    else:
        return None
    for unit in (unit for unit in units if low <= size * METRES[unit] <= high):
        return METRES[unit], f"{unit}, by the body's size"
    return (1 / size, "none that is known, so the body was scaled to an adult's size") if sizes else None


def spelt(axes: Array) -> str:
    """Writes axes as `--axes` takes them, to the nearest axis."""
    return ",".join("-" * int(row[n] < 0) + "xyz"[n] for row in axes for n in [int(np.abs(row).argmax())])


def _with_middles(body: Body) -> Body:
    both = "left_shoulder" in body and "right_shoulder" in body
    return {**body, "chest": (body["left_shoulder"] + body["right_shoulder"]) / 2} if both else body


def trunk(body: Body) -> Array:
    """Which way is up for somebody with shoulders and a head or hips, and otherwise 0."""
    body = _with_middles(body)
    if (spine := _typical(_between(body, "hips", "chest"))).any():
        return spine
    neck = _typical(_between(body, "chest", "ears" if "ears" in body else "head"))
    arms = sum(_typical(_between(body, f"{side}_elbow", f"{side}_shoulder")) for side in SIDES)
    return np.asarray(neck + 0.15 * arms * neck.any())  # a nose lies as far ahead of the shoulders as above them


def _nearest_axis(direction: Array) -> Array:
    axis = int(np.abs(direction).argmax())
    return np.asarray(np.eye(3)[axis] * np.sign(direction[axis]))


def _upright(up: Array) -> Array:
    """Right-handed axes with that one up."""
    right = np.eye(3)[int(up[0] != 0)]
    return np.array([right, np.cross(up, right), up])


def _ask(why: str) -> RecordingError:
    return RecordingError(
        f"{why}; give --axes with the file's axes that point to the person's right, forward and up: x,y,z if Z is up, "
        "x,-z,y for a Kinect's skeleton, Motive or OpenXR, -x,-z,-y for an Azure Kinect, or x,z,y for Unity"
    )


def _up_without_a_trunk(body: Body, usual: Array | None, is_bare: bool) -> tuple[Array, str]:
    """Hands are mostly below a head, and heights are mostly measured from the floor."""
    hands = [f"{side}_hand" for side in SIDES if f"{side}_hand" in body]
    if usual is not None:
        return usual, "as is usual for this format"
    top = next((name for name in ("head", "chest", "right_shoulder", "left_shoulder") if name in body), None)
    if top is None:
        _, y, z = _typical(np.concatenate([body[hand] for hand in hands]))
        if not is_bare and (z > STANDING_HEAD[1] or (z < 0.3 and 0.5 < y < STANDING_HEAD[1])):
            raise _ask(
                f"with no body, it cannot be told which way is up, and a hand at a height of z = {z:.1f} m is unlikely"
            )
        return UP, "assumed, as there is no body to tell by; --axes says otherwise"
    head, drop = _typical(body[top]), _typical(np.concatenate([_between(body, hand, top) for hand in hands]))
    stands = (STANDING_HEAD[0] < head) & (head < STANDING_HEAD[1]) & (drop > 0.05)
    if stands[2] and drop[1] < 0.12:
        return UP, f"by the {top} and hands"
    for axis, other in ((1, 2), (2, 1)):
        if (stands[axis] and not stands[other] and axis == 1) or drop[axis] > max(2.5 * abs(drop[other]), 0.1):
            return np.eye(3)[axis], f"by the {top} and hands"
    raise _ask(f"a {top} and hands alone do not show which way is up in this file")


def _leads(body: Body, forward: Array) -> Iterator[float]:
    """By how far those parts lie along `forward` that are in front in anybody: nose, toes, hands and bent arms."""

    def ahead(vectors: Array) -> Array:
        return _seen((vectors * forward).sum(axis=1))

    for start, end in (("ears" if "ears" in body else "head", "nose"), ("ankles", "toes")):
        yield 2 * float(_typical(ahead(_between(body, start, end))))
    for side in SIDES:
        shoulder, elbow, hand = (f"{side}_{part}" for part in ("shoulder", "elbow", "hand"))
        yield float(_typical(ahead(_between(body, elbow, shoulder) + _between(body, elbow, hand)))) / 2
        reach = _between(body, "chest" if "chest" in body else "head", hand)
        if len(reach := ahead(reach if "chest" in body else np.where(reach[:, 2:] > -HANGS_BELOW, reach, np.nan))):
            yield float(np.quantile(reach, (0.1, 0.9)).mean()) / 2


def _across(body: Body) -> Array:
    """From the left side to the right in each frame. Hands show it only while they are level."""
    if "chest" in body:
        return _between(body, "left_shoulder", "right_shoulder")
    hands = _between(body, "left_hand", "right_hand")
    level = np.abs(hands[:, 2]) < 0.1
    return np.where(level[:, None], hands, np.nan) if level.mean() > 0.1 else hands


def _heading(body: Body) -> float:
    """Degrees to the left of +Y. It is a quarter turn, unless there are no shoulders and the hands agree on another."""
    right = _typical(_unit(_across(body) * (1, 1, 0)))
    reach = np.cross(sum(_typical(_between(body, "head", f"{side}_hand")) for side in SIDES), UP)
    x, y, _ = right if "chest" in body else right + 2 * reach * right.any()
    exact = math.atan2(y, x)
    quarters = math.pi / 2 * round(exact / (math.pi / 2))
    is_askew = "chest" not in body and abs(exact - quarters) > ASKEW > _angle(right, reach)
    return math.degrees(exact if is_askew else quarters)


def _turned(body: Body, axes: Array) -> Body:
    return {name: path @ axes.T for name, path in body.items()}


def _facing_front(body: Body, axes: Array) -> Array:
    return np.asarray(rotation(_heading(_turned(body, axes))).round(12).T @ axes)


def find_axes(body: Body, usual: str | None, is_bare: bool) -> Orientation:
    """`body` is in metres. `usual` are the axes of its format, and `is_bare` says that it is one unnamed path."""
    body, known = _with_middles(body), named_axes(usual) if usual else None
    if not (spine := trunk(body)).any():
        up, why = _up_without_a_trunk(body, None if known is None else known[2], is_bare)
        if "head" not in body and "chest" not in body and (known is not None or up[2] == 1):
            return Orientation(_upright(up), why)
        axes = _upright(up)
    else:
        whole, legs = (_typical(_between(body, "ankles", end)) for end in ("chest", "hips"))
        stands = known is None and legs.any() and _angle(legs, spine) < STRAIGHT
        axes, why = _upright(up := _nearest_axis(whole if stands else spine)), "by the body's shape"
        if stands and (tilt := _angle(whole, up)) > LEVEL:
            axes = axes @ Rotation.align_vectors(up, whole)[0].as_matrix()
            why += f", and levelled by {math.degrees(tilt):.0f} degrees"
        elif known is not None and (_angle(spine, up) > BETWEEN_AXES or _angle(legs, known[2]) < BETWEEN_AXES):
            axes = _upright(known[2])
        elif _angle(spine, up) > BETWEEN_AXES and not stands:
            raise _ask("the body leans between two axes, so it cannot be told which is up")

    level, mirrored = _turned(body, axes), axes * [[1], [-1], [1]]
    spines = _between(level, "hips", "chest") if "hips" in body else _between(level, "chest", "head")
    forward = _unit(np.cross(spines, _across(level))) if spine.any() else np.cross(UP, _typical(_unit(_across(level))))
    if abs(lead := sum(_leads(level, forward))) >= CLEARLY_AHEAD * (1 if spine.any() else 1.5) and (
        lead > 0 or known is None
    ):
        axes = axes if lead > 0 else mirrored
    elif known is None and up[2] != 1:
        right, left = (spelt(_facing_front(body, each)) for each in (axes, mirrored))
        raise RecordingError(
            f"the body does not show which way it faces; give --axes {right} if the file's axes are right-handed, as "
            f"a Kinect's and OpenXR's are, or --axes {left} if they are left-handed, as Unity's are"
        )
    elif known is None:
        why += "; that they are right-handed is assumed"
    return Orientation(_facing_front(body, axes), why)
