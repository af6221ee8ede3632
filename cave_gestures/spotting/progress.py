"""Follows gestures that are under way, until each is sent or comes to nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from .matching import Match

BEGINS_ABOVE, GOES_ON_ABOVE = 1.0, -2.0  # log-odds
STALE_SECONDS = 0.5
LEAST_STEP, MOST_AHEAD, ALMOST = 0.02, 0.15, 0.97


@dataclass(slots=True)
class UnderWay:
    match: Match
    milestone: Match  # the first that showed it to be this far along
    progress: float = 0.0


class Progress:
    def __init__(self) -> None:
        self._under_way: dict[tuple[int, int], UnderWay] = {}

    def __bool__(self) -> bool:
        return bool(self._under_way)

    def observe(self, matches: list[Match]) -> None:
        """Only the likeliest gesture of a hand is begun; one that has begun needs less to go on."""
        readings = {(match.gesture, match.channel): match for match in sorted(matches, key=lambda match: match.odds)}
        for match in readings.values():
            if (known := self._under_way.get((match.gesture, match.channel))) is not None:
                if match.odds > GOES_ON_ABOVE and (match.share >= known.match.share or match.odds > BEGINS_ABOVE):
                    known.match, known.milestone = match, max(known.milestone, match, key=lambda each: each.share)
            elif match.odds > BEGINS_ABOVE and match.share < 1:
                rivals = [other.match for other in self._under_way.values()] + matches
                if not any(
                    other.rank > match.rank and other.gesture != match.gesture and other.overlap(match) > 0.5
                    for other in rivals
                ):
                    self._under_way[match.gesture, match.channel] = UnderWay(match, match)

    def advance(self, travel: list[float]) -> Iterator[UnderWay]:
        """Those that got further. Between matches, the distance travelled tells how far."""
        for each in self._under_way.values():
            match = each.milestone
            ahead = match.share * (travel[match.channel] - match.travel) / match.length
            reached = min(match.share + min(ahead, MOST_AHEAD), ALMOST)
            if reached >= each.progress + LEAST_STEP:
                each.progress = reached
                yield each

    def finish(self, sent: Match) -> list[UnderWay]:
        """Ends what was just sent, and returns the others that its hands were thought to be making."""
        ended = [key for key, each in self._under_way.items() if key[1] == sent.channel or each.match.overlap(sent) > 0]
        return [each for each in map(self._under_way.pop, ended) if each.match.gesture != sent.gesture]

    def expire(self, time: float, waiting: list[Match]) -> list[UnderWay]:
        possible = {(match.gesture, match.channel) for match in waiting if match.odds > 0}
        stale = [
            k for k, each in self._under_way.items() if time - each.match.end > STALE_SECONDS and k not in possible
        ]
        return [self._under_way.pop(key) for key in stale]
