"""Animation on the snapshots' clock."""

from collections.abc import Callable

from ..cave import Cave
from .checks import check_handlers
from .piece import Piece


class EachFrame(Piece):
    """Calls `step` in every frame with the seconds since the last, which are the same on every node of a cluster.

    With `attended`, it pauses while there is no operator or the studio is open. One that raises is switched off.
    """

    def __init__(self, cave: Cave, step: Callable[[float], object], *, attended: bool = False) -> None:
        check_handlers(step=step)
        super().__init__(cave)
        self._step, self._needs_operator = step, attended

    def update(self, seconds: float) -> None:
        if self.enabled and (self._controller.attended or not self._needs_operator):
            self.enabled = self._tell(self._step, seconds) and self.enabled
