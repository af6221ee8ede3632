"""One take: made from a recording, read back, mirrored, and cut down to its gesture."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..body_frame import BodyFrame
from ..errors import LibraryError
from ..frames import TRACKER_NAME, Crop, Frame, Person
from ..geometry import Point, as_point
from ..gesture_types import GestureType
from ..pipeline import Pipeline
from ..recording import Header, Recording, storage
from ..recording.checks import FASTEST_RATE, checked
from ..spotting import LEARNERS, Demonstration
from ..spotting.reports import evenly
from ..spotting.trajectory import joints_in
from .catalogue import Joints
from .layout import LONGEST_BACKGROUND, LONGEST_TAKE


class Take(NamedTuple):
    """Each frame holds the operator or nobody, at a time of its own. The background has no type, and shows nothing."""

    frames: list[Frame]
    shown: Demonstration | None
    header: Header = Header()

    @classmethod
    def of(cls, frames: list[Frame], type: GestureType | None, header: Header | None = None) -> Take:
        header, first, length = header or Header(), frames[0].time, frames[-1].time - frames[0].time
        if (trim := header.trim) and not 0 <= trim[0] < min(trim[1], length):
            raise LibraryError(f"a take of {length:.2f} seconds cannot be trimmed to {trim[0]:g} to {trim[1]:g}")
        span = trim and (first + trim[0], first + trim[1])
        return cls(frames, LEARNERS[type].trim(frames, span) if type else None, header)

    @classmethod
    def read(cls, file: Path, type: GestureType | None, most_bytes: float = math.inf) -> Take:
        """The file may have come from elsewhere, and must be what `tracked` would have made."""
        header = storage.read_header(file)
        with closing(
            storage.read_frames(file, whole=True, most_bytes=most_bytes)
        ) as frames:  # or Windows keeps it busy
            return cls.of(_within_limits(frames, background=type is None), type, header)


def _within_limits(frames: Iterable[Frame], background: bool) -> list[Frame]:
    longest, kept = LONGEST_BACKGROUND if background else LONGEST_TAKE, list[Frame]()
    for frame in frames:
        kept.append(frame)
        if (seconds := frame.time - kept[0].time) > longest:
            raise LibraryError(
                f"this recording runs past the limit of {longest:.0f} seconds; are its times in seconds?"
            )
        if len(kept) > (seconds + 1) * FASTEST_RATE:
            raise LibraryError(
                f"this recording has more than {FASTEST_RATE} frames a second; are its times in seconds?"
            )
        if frame.depth is not None or len(frame.people or ()) > 1:
            raise LibraryError("it holds images or several people; `cave-gestures train` makes a take of it")
    if not any(frame.people for frame in kept):
        raise LibraryError("nobody is seen in this recording")
    return kept


def tracked(recording: Recording, background: bool) -> tuple[Header, list[Frame]]:
    """The operator alone, with no images but the hands'."""
    pipeline, header = Pipeline(), replace(recording.header, marks=())

    def operator_alone() -> Iterator[Frame]:
        nonlocal header
        for frame in recording:
            if frame.people is None:
                header = replace(header, tracked_by=TRACKER_NAME)
            operator = pipeline.track(frame).operator
            yield Frame(frame.time, people=(operator,) if operator else ())

    frames = _within_limits(checked(operator_alone()), background)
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
        grips={_other_side(hand): grip for hand, grip in person.grips.items()},
    )


def in_body_frame(frames: Sequence[Frame], start: float, end: float) -> dict[float, Joints]:
    """The joints at each time from `start` to `end`, and at the frame on either side."""
    body, seen = BodyFrame(), dict[float, Joints]()
    for time, joints in ((frame.time, joints_in(frame)) for frame in frames):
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
    return tuple(evenly(shown.path, hand) for hand in shown.path.swapaxes(0, 1))


def portrait(shown: Demonstration, time: float | None = None) -> Crop | None:
    """The hand's shape at a time, or else half way."""
    wanted = sum(shown.seconds) / 2 if time is None else time
    nearest = min(shown.observations[0], key=lambda observation: abs(observation.time - wanted), default=None)
    return nearest and Crop.of(nearest.image)
