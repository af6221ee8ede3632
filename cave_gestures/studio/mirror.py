"""The operator as the studio shows them: in the body's frame, with where their raised hands have lately been."""

from collections import deque

from ..body_frame import HANGING, BodyFrame
from ..frames import HANDS, Crop, Person
from ..geometry import Point
from ..library.catalogue import Joints

LONGEST_TRAIL = 15.0  # seconds


class Mirror:
    def __init__(self) -> None:
        self.joints: Joints = {}
        self.operator: Person | None = None
        self._body = BodyFrame()
        self._history = deque[tuple[float, Joints]]()

    def see(self, time: float, operator: Person | None) -> bool:
        """Whether there is anything new."""
        if operator is self.operator:
            return False
        self.operator, self.joints = operator, self._body.see(time, operator.joints) if operator else {}
        self._history.append((time, self.joints))
        while time - self._history[0][0] > LONGEST_TRAIL:
            self._history.popleft()
        return True

    @property
    def crops(self) -> dict[str, Crop]:
        return self.operator.crops if self.operator else {}

    def is_raised(self, hand: str) -> bool:
        return hand in self.joints and self.joints[hand][2] > HANGING

    def trails(self, since: float) -> list[list[Point]]:
        recent = [joints for time, joints in self._history if time >= since]
        paths = ([joints[hand] for joints in recent if hand in joints] for hand in HANDS)
        return [path for path in paths if any(z > HANGING for *_, z in path)]
