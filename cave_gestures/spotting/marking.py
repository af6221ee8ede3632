"""Push-to-gesture: the button marks one movement, which is judged as a whole."""

from .matching import Match, ShapeMatch
from .scoring import BOBS, BUSY, OTHER_MOVES, OTHER_RAISED
from .trail import Trail, hand_rows

MEANT_ODDS = 4.0  # gained, because the person is known to mean something
COVERS = 0.72  # of the marked travel, less any raising and lowering of the arm
RAISING, DETOUR = 0.25, 1.5  # metres of height that show an arm's rise, and its travel for each
LONGEST_RAISINGS = 2.4  # metres, up and down


class Marking:
    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self.matches: list[Match] = []

    def add(self, matches: list[Match]) -> None:
        for match in matches:
            match.forgive(BUSY, OTHER_MOVES, OTHER_RAISED, BOBS)
        whole = (match for match in (*self.matches, *matches) if match.share == 1)
        self.matches = [match for match in whole if match.length > COVERS * (self._travel(match) - LONGEST_RAISINGS)]

    def best(self) -> Match | None:
        """Once the button is up. It may still be too poor to send."""
        best = max(filter(self._covers, self.matches), key=lambda match: match.rank, default=None)
        if best and not best.fault:  # a wrong hand shape is no more meant for being marked
            best.odds += MEANT_ODDS
        return best

    def _travel(self, match: Match) -> float:
        return self._trail.travel(match.channel) - float(self._trail.unbroken[match.channel])

    def _covers(self, match: Match) -> bool:
        if isinstance(match, ShapeMatch):
            return True
        trail, channel, height = self._trail, match.channel, hand_rows(match.channel)[0] + 2
        marked = trail.between(channel, float(trail.unbroken[channel]), trail.travel(channel), 2)[height]
        rises = trail.between(channel, match.travel - match.length, match.travel, 2)[height] - marked
        return bool(match.length > COVERS * (self._travel(match) - DETOUR * rises[rises > RAISING].sum()))
