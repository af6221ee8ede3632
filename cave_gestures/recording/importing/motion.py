"""Makes a recording of named points, whichever format they came in."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np

from ...errors import RecordingError
from ...frames import HANDS, JOINTS, Frame, Person
from ...geometry import Array, named_axes
from ..checks import MOST_PEOPLE
from ..recording import Recording
from . import anatomy
from .cells import LARGEST_NUMBER
from .names import NUMBERED, Name, landmarks_among, name_of
from .options import METRES, Imported, ImportOptions, size_of

WIDEST_REACH = 15.0  # metres; beyond it, the units of a path must be wrong
FITS, MOST_QUOTED = 0.25, 24  # the misfit below which numbered joints are taken for a known skeleton's
BARE = "x, y, z"  # the label of a path that has no name


@dataclass
class Motion:
    """`points` has each label's positions as (frames, 3), with NaN or zeros where it was not seen.

    `units` and `axes` are what the file or its format says. `listed` are all the names in the file, for an error.
    """

    times: Array
    points: dict[str, Array]
    units: str | None = None
    axes: str | None = None
    listed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    advice: str = "rename them, or export them as CSV and name its columns with --columns"


class _Found(NamedTuple):
    """One person's landmarks, and where each came from."""

    paths: dict[str, Array]
    sources: dict[str, str]


def quoted(names: list[str]) -> str:
    shown = [name[:40] for name in dict.fromkeys(names) if name]
    return ", ".join(map(repr, shown[:MOST_QUOTED])) + f" and {len(shown) - MOST_QUOTED} more" * (
        len(shown) > MOST_QUOTED
    )


def _landmarks(parts: Mapping[tuple[str, str], tuple[str, Array]]) -> _Found:
    chosen = landmarks_among(parts).items()
    return _Found(
        {landmark: np.mean([parts[key][1] for key in keys], axis=0) for landmark, keys in chosen},
        {landmark: " + ".join(parts[key][0] for key in keys) for landmark, keys in chosen},
    )


def _numbered(points: Mapping[int, tuple[str, Array]]) -> Iterator[tuple[float, str, _Found]]:
    """Each known skeleton whose proportions these joints have, counted from 0 or from 1, with its misfit."""
    for (skeleton, order), first in product(NUMBERED.items(), (0, 1)):
        names = list(map(name_of, order.split()))
        if first <= min(points) and max(points) < first + len(names):
            found = _landmarks({name[1:]: points[n] for n, name in enumerate(names, first) if name and n in points})
            if len(anatomy.bone_sizes(found.paths)) >= 5 and (misfit := anatomy.misfit(found.paths)) < FITS:
                yield misfit + 0.05 * (len(points) != len(names)), skeleton, found


def _starts_from_origin(path: Array, seen: Array) -> bool:
    """A path is often measured from its first point, which is then no gap."""
    if path[0].any() or not seen.any():
        return False
    steps = np.linalg.norm(np.diff(path[seen], axis=0, prepend=0), axis=1)
    return bool(len(steps) == 1 or steps[0] <= 3 * steps[1:].max())


def _people(motion: Motion) -> dict[str, _Found]:
    """Returns the landmarks of each body that has a hand."""
    bodies: dict[str, dict[tuple[str, str], tuple[str, Array]]] = defaultdict(dict)
    for label, path in motion.points.items():
        seen = np.asarray((np.abs(path) < LARGEST_NUMBER).all(axis=1) & path.any(axis=1))
        owner, _, own = label.rpartition(":")
        if own == BARE and _starts_from_origin(path, seen):
            seen[0] = True
        if (name := Name(owner, "right", "hand") if own == BARE else name_of(label)) and seen.any():
            bodies[name.body].setdefault(name[1:], (own, np.where(seen[:, None], path, np.nan)))
    people = {}
    for body, parts in bodies.items():
        people[body] = _landmarks(parts)
        numbers = {int(part): point for (_, part), point in parts.items() if part.isdecimal()}
        if numbers and not people[body].paths.keys() & HANDS and (fits := list(_numbered(numbers))):
            _, skeleton, people[body] = min(fits, key=lambda fit: fit[0])
            motion.notes.append(f"numbering: {skeleton}'s, by the body's proportions")
    handed = {body: found for body, found in people.items() if found.paths.keys() & HANDS}
    if sum(len(found.paths.keys() & HANDS) for found in handed.values()) <= 2 and len(people) > 1:
        # A headset and two controllers, each under a name of its own, are one person.
        parts = {key: point for body in people for key, point in bodies[body].items()}
        if len(parts) == sum(len(bodies[body]) for body in people) <= 3 and handed:
            return {"": _landmarks(parts)}
    return handed


def _chosen(people: dict[str, _Found], motion: Motion, wanted: str | None) -> dict[str, _Found]:
    if not people:
        if any(
            not np.nan_to_num(path).any() for label, path in motion.points.items() if label == BARE or name_of(label)
        ):
            raise RecordingError("no hand is ever seen in it: its positions are all empty or 0")
        raise RecordingError(
            f"it gives no hand; it has {quoted(motion.listed or list(motion.points))}; {motion.advice}"
        )
    if wanted is not None:
        if not (chosen := {body: found for body, found in people.items() if body.lower() == wanted.lower()}):
            raise RecordingError(f"it has no body {wanted!r}; it has {quoted(list(people)) or 'one, with no name'}")
        return chosen
    if len(people) > MOST_PEOPLE:
        raise RecordingError(f"it has {len(people)} bodies, and may have {MOST_PEOPLE}; choose one with --body")
    if len(people) > 1:
        motion.notes.append(f"bodies: {quoted(list(people))}; a take needs one, which --body chooses")
    return people


def _in_shares_of_a_picture(body: anatomy.Body) -> bool:
    """MediaPipe's plain landmarks run from 0 to 1 across and down the video, with depths about 0."""
    if not {"nose", "left_shoulder", "right_shoulder"} <= body.keys():
        return False
    (x, y, z), nose = (np.nanmedian(body[name], axis=0) for name in ("left_shoulder", "nose"))
    return bool(0.05 < x < 1 and 0 < nose[1] < y < 1.1 and abs(z) < 1 and y - nose[1] > 0.03 and abs(nose[2] - z) < 1.5)


def _from_picture(body: anatomy.Body, options: ImportOptions, notes: list[str]) -> Array:
    if options.video_size is None:
        raise RecordingError(
            "its positions are shares of a video's width and height; give --video-size WIDTH HEIGHT or, better, "
            "export MediaPipe's world landmarks"
        )
    width, height = options.video_size
    pixels = np.array([width, height, width])
    shoulders = float(np.nanmedian(np.linalg.norm((body["left_shoulder"] - body["right_shoulder"]) * pixels, axis=1)))
    notes.append("units: shares of the video, so the body was scaled to an adult's shoulders; its depths are rough")
    scale = anatomy.BONES["left_shoulder", "right_shoulder"] / max(shoulders, 1e-9)
    return np.asarray(named_axes(options.axes or "-x,-z,-y") * pixels * scale)


def _unit(body: anatomy.Body, motion: Motion, options: ImportOptions) -> float:
    measured, sizes = anatomy.find_unit(body), anatomy.bone_sizes(body)
    if stated := options.units or motion.units:
        metres, why = size_of(stated, METRES), f"{stated.lower()}, as {'given' if options.units else 'the file says'}"
        if measured and len(sizes) > 1 and not 0.3 < (size := metres * float(np.median(sizes))) < 2.5:
            raise RecordingError(
                f"in {why}, the person would be {1.7 * size:.3g} m tall; give --units {measured[0] * 1000:.3g}mm"
            )
    else:
        metres, why = measured or (1.0, "m, assumed; --units says otherwise")
    if not sizes and (farthest := metres * max(np.nanmax(np.abs(path)) for path in body.values())) > WIDEST_REACH:
        raise RecordingError(f"a position is {farthest:g} metres from the origin; give --units mm or --units cm")
    motion.notes.append(f"units: {why}")
    return metres


def _conversion(found: _Found, motion: Motion, options: ImportOptions) -> Array:
    """The matrix that takes the file's positions to metres right, forward and up."""
    body = found.paths
    if not (options.units or motion.units) and _in_shares_of_a_picture(body):
        return _from_picture(body, options, motion.notes)
    if anatomy.misfit(body) > anatomy.MISSHAPEN and not (options.axes and options.units):
        raise RecordingError(
            f"{quoted([found.sources[name] for name in JOINTS if name in body])} do not have a human's proportions; "
            "they must be positions in one unit, and not angles, pixels or offsets from another joint"
        )
    metres = _unit(body, motion, options)
    body = {name: metres * path for name, path in body.items()}
    if options.axes:
        axes, why = named_axes(options.axes), "as given"
        if (spine := axes @ anatomy.trunk(body)).any() and spine[2] < 0.5 * np.linalg.norm(spine):
            why += ", BY WHICH THE PERSON IS NOT UPRIGHT; without --axes, they are found from the body"
    else:
        axes, why = anatomy.find_axes(body, motion.axes, is_bare=BARE in found.sources.values())
    handed = "left" if np.linalg.det(axes) < 0 else "right"
    up = anatomy.spelt(axes[2:]).upper()
    motion.notes.append(f"axes: {anatomy.spelt(axes)} ({up} up, {handed}-handed), {why}")
    return metres * axes


def recording_of(motion: Motion, options: ImportOptions) -> Imported:
    people = _chosen(_people(motion), motion, options.body)
    main = max(people.values(), key=lambda found: sum(np.isfinite(path).sum() for path in found.paths.values()))
    conversion = _conversion(main, motion, options)
    tracks = [
        Recording.from_joints(
            motion.times, {name: found.paths[name] @ conversion.T for name in JOINTS if name in found.paths}
        )
        for found in people.values()
    ]

    def frames() -> Iterator[Frame]:
        for same in zip(*tracks, strict=True):
            seen = (Person(n, person.joints) for n, frame in enumerate(same, 1) for person in frame.people or ())
            yield Frame(same[0].time, people=tuple(seen))

    def described(name: str) -> str:
        source, unseen = main.sources[name], np.isnan(main.paths[name][:, 0]).mean()
        remarks = [f"from {source}"] * (source != name) + [f"unseen in {unseen:.0%} of frames"] * bool(unseen)
        return f"{name} ({', '.join(remarks)})" if remarks else name

    joints = "joints: " + ", ".join(described(name) for name in JOINTS if name in main.paths)
    return Imported(Recording(frames), motion.times[-1], [joints, *dict.fromkeys(motion.notes)])
