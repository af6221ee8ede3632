"""Makes a plug-in's frames what the built-in sources give, so that a plug-in can be as simple as a loop."""

import math
import time
from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from ..errors import SourceError
from ..frames import JOINTS, Frame, Person, Wand, millimetres
from ..recording.checks import check_frame
from .source import MOST_LAG, wait_until

WAITED = 0.005  # seconds; a source that takes this long over a frame keeps its own pace


class Plugged:
    """Frames that are stamped on another clock than `time.monotonic` are stamped anew, and played at their own pace."""

    def __init__(self, plugin: Any, name: str) -> None:
        self.plugin, self._name = plugin, name

    def frames(self) -> Generator[Frame]:
        with ExitStack() as cleanup:
            frames, before, offset, asked = iter(self.plugin.frames()), -math.inf, math.nan, time.monotonic()
            cleanup.callback(getattr(frames, "close", lambda: None))
            for number, given in enumerate(frames):
                frame, now = self._checked(given, number), time.monotonic()
                if 0 <= now - frame.time < 1:
                    offset = 0.0
                elif now - asked > WAITED or not abs(frame.time + offset - now) < 4 * MOST_LAG:
                    offset = now - frame.time
                if (stamp := frame.time + offset) > before and wait_until(stamp):
                    before = stamp
                    yield replace(frame, time=stamp)
                asked = time.monotonic()

    def _checked(self, frame: object, number: int) -> Frame:
        try:
            if not isinstance(frame, Frame):
                raise TypeError(f"it gave a {type(frame).__name__}, and must give a cave_gestures.Frame")
            frame = Frame(
                float(frame.time),
                None if frame.depth is None else millimetres(np.array(frame.depth)),  # a driver may reuse its buffer
                frame.camera,
                None if frame.people is None else tuple(map(_plain, frame.people)),
                None if frame.button is None else bool(frame.button),
                msgspec.convert(
                    msgspec.to_builtins(frame.wands, enc_hook=lambda each: each.tolist()), tuple[Wand, ...]
                ),
            )
            check_frame(frame, -math.inf, number)
        except (TypeError, ValueError, AttributeError) as error:
            raise SourceError(f"source {self._name!r}: {error}") from error
        return frame


def _plain(person: Person) -> Person:
    """With tuples for NumPy's arrays, and without the joints that are NaN."""
    if person.joints and not person.joints.keys() & JOINTS:
        raise ValueError(f"none of the joints {', '.join(person.joints)} is one of {', '.join(JOINTS)}")
    joints = {
        name: (float(x), float(y), float(z)) for name, (x, y, z) in person.joints.items() if math.isfinite(x + y + z)
    }
    hpr = None if person.head_hpr is None else tuple(map(float, person.head_hpr))
    grips = {hand: float(grip) for hand, grip in person.grips.items()}
    return replace(person, id=int(person.id), joints=joints, head_hpr=hpr, hidden=tuple(person.hidden), grips=grips)
