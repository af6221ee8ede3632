"""Turns what a person's hands hold into events. Every hold is followed by its release."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from ..events import GRAB, GestureEvent
from ..frames import HANDS
from ..geometry import Array, Point
from .glimpses import Glimpse
from .holds import Grab, PostureHold
from .model import Model
from .scoring import confidence
from .trail import HAND_NAMES


class Holding:
    def __init__(self, model: Model, person: int) -> None:
        self._model, self._person = model, person
        self._held: dict[tuple[str, int], GestureEvent] = {}
        self._places: dict[int, Point] = {}
        self._restart()

    def _restart(self) -> None:
        self._postures = [PostureHold(self._model.postures, self._confirm) for _ in HANDS]
        self._grabs = [Grab() for _ in HANDS]

    @property
    def grabbing(self) -> bool:
        return any(grab.held for grab in self._grabs)

    @property
    def odds(self) -> Iterator[tuple[int, float]]:
        return (pair for hold in self._postures for pair in hold.odds.items())

    def see(
        self, time: float, joints: Mapping[str, Point], seen: Sequence[Glimpse | None], allowed: Array, may_grab: bool
    ) -> list[GestureEvent]:
        held: dict[tuple[str, int], float] = {}
        taught_grab = any(self._model.names[gesture] == GRAB for gesture in self._model.postures)
        for hand, (glimpse, posture, grab) in enumerate(zip(seen, self._postures, self._grabs, strict=True)):
            if HANDS[hand] in joints:
                self._places[hand] = joints[HANDS[hand]]
            grab.see(time, glimpse)
            if grab.held and may_grab and not taught_grab:
                held[GRAB, hand] = grab.odds
            if self._model.postures:
                posture.see(time, glimpse, allowed)
            if posture.held is not None:
                held[self._model.names[posture.held], hand] = posture.odds.get(posture.held, 0.0)
        return self._become(held, time)

    def let_go(self, time: float) -> list[GestureEvent]:
        self._restart()
        return self._become({}, time)

    def _confirm(self, image: Array, chances: Mapping[int, float]) -> int | None:
        best = max(chances, key=chances.__getitem__)
        named = self._model.judges.name("posture", False, lambda: image, best)
        return named if chances.get(named, 0) > 0 else None

    def _become(self, held: Mapping[tuple[str, int], float], time: float) -> list[GestureEvent]:
        events = []
        for key in [key for key in self._held if key not in held]:
            hold, place = self._held.pop(key), self._places[key[1]]
            events.append(replace(hold, kind="release", end=time, position=place, path=(*hold.path, place)))
        for (name, hand), odds in held.items():
            if (name, hand) not in self._held:
                place, score = self._places[hand], confidence(max(odds, 0))
                hold = GestureEvent(
                    "hold", name, score, self._person, HAND_NAMES[hand], time, time, place, path=(place,)
                )
                events.append(self._held.setdefault((name, hand), hold))
        return events
