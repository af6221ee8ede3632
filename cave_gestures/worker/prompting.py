"""Records somebody who is prompted for each gesture in turn, with the prompts as the recording's marks."""

import random
from collections.abc import Sequence

from ..frames import Frame, Person
from ..notices import Prompted
from ..recording import Header, Recording
from ..recording.storage import Mark

WATCHING, PERFORMING, FREE = 3.0, 4.0, 15.0  # seconds: to see the ghost, to make the gesture, and of no gesture


class PromptedRun:
    """The gestures come in a new order in each round, and then there is a spell of free movement."""

    def __init__(self, names: Sequence[str], performer: str, rounds: int) -> None:
        order = [name for _ in range(rounds) for name in random.sample(list(names), len(names))]
        step = WATCHING + PERFORMING
        self.marks = tuple(Mark(n * step + WATCHING, (n + 1) * step, name) for n, name in enumerate(order))
        self._header, self._frames = Header(placed=True, performer=performer, marks=self.marks), list[Frame]()

    @property
    def recording(self) -> Recording:
        return Recording(self._frames.copy, self._header)

    def push(self, time: float, operator: Person | None) -> Prompted | None:
        """Returns what to show, or None at the end. It begins when somebody is in view."""
        if (self._frames and time > self._frames[-1].time) or (operator and not self._frames):
            self._frames.append(Frame(time, people=(operator,) if operator else ()))
        seconds, total = time - self._frames[0].time if self._frames else 0.0, len(self.marks)
        for number, mark in enumerate(self.marks, 1):
            if seconds < mark.end:
                now = seconds >= mark.start
                return Prompted(mark.name, now, number, total, (mark.end if now else mark.start) - seconds)
        left = self.marks[-1].end + FREE - seconds
        return Prompted(None, True, total, total, left) if left > 0 else None
