"""One take: made from a recording, read back, mirrored, and cut down to its gesture."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..body_frame import BodyFrame
from ..errors import LibraryError
from ..events import GestureType
from ..frames import TRACKER_NAME, Crop, Frame, Person
from ..geometry import Point, as_point
from ..pipeline import Pipeline
from ..recording import Header, Recording, storage
from ..spotting import Demonstration, demonstrated, moments
from ..spotting.demonstration import hands_of
from ..spotting.trail import HANDS
from .catalogue import Joints
from .folder import LONGEST_BACKGROUND, LONGEST_TAKE

FASTEST_RATE = 1000  # frames a second
SKETCH_POINTS = 32


class Take(NamedTuple):
    """Each frame holds the operator or nobody, at a time of its own. The background has no type, and shows nothing."""

    frames: list[Frame]
    shown: Demonstration | None

    @classmethod
    def of(cls, frames: Iterable[Frame], type: GestureType | None) -> "Take":
        distinct = list({frame.time: frame for frame in frames}.values())
        return cls(distinct, demonstrated(distinct, type) if type else None)

    @classmethod
    def read(cls, file: Path, type: GestureType | None) -> "Take":
        storage.read_header(file)
        return cls.of(storage.read_frames(file, whole=True), type)


def tracked(recording: Recording, background: bool) -> tuple[Header, list[Frame]]:
    """The operator alone, with no images but the hands'."""
    pipeline, header, longest = Pipeline(), recording.header, LONGEST_BACKGROUND if background else LONGEST_TAKE
    frames: list[Frame] = []
    for frame in recording:
        if frames and (frame.time - frames[0].time > longest or len(frames) > longest * FASTEST_RATE):
            raise LibraryError(
                f"this recording runs past the limit of {longest:.0f} seconds; are its times in seconds?"
            )
        if frame.people is None:
            header = replace(header, tracked_by=TRACKER_NAME)
        operator = pipeline.track(frame).operator
        frames.append(Frame(frame.time, people=(operator,) if operator else ()))
    if not any(frame.people for frame in frames):
        raise LibraryError("nobody is seen in this recording")
    return header, frames


def encoded(header: Header, frames: Iterable[Frame]) -> bytes:
    storage.write(buffer := io.BytesIO(), header, frames)
    return buffer.getvalue()


def mirrored(frame: Frame) -> Frame:
    return replace(frame, people=tuple(map(_mirrored_person, frame.people or ())))


def _other_side(joint: str) -> str:
    side, _, part = joint.partition("_")
    return {"left": f"right_{part}", "right": f"left_{part}"}.get(side, joint)


def _mirrored_person(person: Person) -> Person:
    hpr = person.head_hpr
    return replace(
        person,
        joints={_other_side(name): (-x, y, z) for name, (x, y, z) in person.joints.items()},
        head_hpr=hpr and (-hpr[0], hpr[1], -hpr[2]),
        hidden=tuple(map(_other_side, person.hidden)),
        crops={_other_side(hand): crop for hand, crop in person.crops.items()},
    )


def in_body_frame(frames: Sequence[Frame], start: float, end: float) -> dict[float, Joints]:
    """The joints at each time from `start` to `end`, and at the frame on either side."""
    body, seen = BodyFrame(), dict[float, Joints]()
    for time, joints in moments(frames):
        local = body.see(time, joints)
        if time <= start:
            seen.clear()
        seen[time] = local
        if time >= end:
            break
    return seen if body.anchored else _centred(seen)


def _centred(seen: dict[float, Joints]) -> dict[float, Joints]:
    """A lone hand has no chest to be drawn around."""
    middle = np.mean([at for joints in seen.values() for at in joints.values()], axis=0)
    return {time: {name: as_point(at - middle) for name, at in joints.items()} for time, joints in seen.items()}


def sketch(shown: Demonstration) -> tuple[tuple[Point, ...], ...]:
    if (movement := shown.movement) is None:
        return ()
    hands = movement.trail.between(shown.channel, *movement.gesture, SKETCH_POINTS)[HANDS : HANDS + 6].reshape(2, 3, -1)
    return tuple(tuple(zip(*hand.tolist(), strict=True)) for hand in hands_of(shown.channel, hands))


def portrait(shown: Demonstration, time: float | None = None) -> Crop | None:
    """The hand's shape at a time, or else half way."""
    wanted = sum(shown.seconds) / 2 if time is None else time
    nearest = min(shown.glimpses[0], key=lambda glimpse: abs(glimpse.time - wanted), default=None)
    return nearest and Crop.of(nearest.image)


def check_stored(file: Path, type: GestureType | None) -> None:
    """That a file from elsewhere is what `tracked` would have made."""
    frames, longest = Take.read(file, type).frames, LONGEST_TAKE if type else LONGEST_BACKGROUND
    if any(frame.depth is not None or len(frame.people or ()) > 1 for frame in frames):
        raise LibraryError(f"{file} holds images or several people, and so is no take")
    if not frames or not 0 <= frames[-1].time - frames[0].time <= longest:
        raise LibraryError(f"{file} is empty or runs past the limit of {longest:.0f} seconds")
