"""Turns what a person's hands and arms hold into events. Every hold is followed by its release."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from recognizers.grip import CLEAR, grip

from ..body_frame import BodyFrame
from ..events import GRAB, GestureEvent
from ..frames import HANDS, Person
from ..geometry import Array, Point
from ..poses import ARMS, PoseHold
from ..tuning import score_of
from .model import Model
from .observations import HandObservation
from .trajectory import HAND_NAMES
from .types.postures import SHARPNESS, UNSEEN, PostureHold

# A grab, in seconds: plainly open for so long, plainly a fist for so long, and at most so long between the two.
OPENED, CLOSED, CLOSING = 0.1, 0.06, 0.7
REOPENED, RELAXED = 0.05, 0.5


class Grab:
    """A hand that is plainly open and then plainly a fist. One that comes up already closed grabs nothing."""

    def __init__(self) -> None:
        self.held = False
        self.odds = 0.0
        self._kind, self._since = 0, -math.inf  # -1 open, 1 fist, 0 neither
        self._open_at = self._seen_at = -math.inf

    def see(self, time: float, odds: float | None) -> None:
        """`odds` are the log-odds of a fist against an open hand, or None if the hand cannot be made out."""
        if odds is None:
            self.held = self.held and time - self._seen_at <= UNSEEN
            return
        self.odds = odds
        opened, fist = (CLEAR / 3, CLEAR / 6) if self.held else (CLEAR, CLEAR / 2)  # the open hand before it counts too
        kind = (self.odds > fist) - (self.odds < -opened)
        if kind != self._kind or time - self._seen_at > UNSEEN:
            self._kind, self._since = kind, time
        self._seen_at, lasted = time, time - self._since
        if kind < 0 and lasted >= OPENED:
            self._open_at = time
        if self.held:
            self.held = kind > 0 or lasted < (REOPENED if kind else RELAXED)
        elif kind > 0 and lasted >= CLOSED and self._since - self._open_at <= CLOSING:
            self.held, self._open_at = True, -math.inf


class Holding:
    def __init__(self, model: Model, person: int) -> None:
        self._model, self._person = model, person
        self._held: dict[tuple[str, int], GestureEvent] = {}
        self._places: dict[int, Point] = {}
        self._restart()

    def __bool__(self) -> bool:
        """Whether anything is held or nearly held, so that a frame without hands matters."""
        return bool(self._held) or self.grabbing or bool(self._postures[0].odds or self._postures[1].odds)

    def _restart(self) -> None:
        tunings, postures = self._model.tunings, self._model.postures
        tuned = {
            n: each._replace(radius=each.radius * math.exp(tunings[n].offset / SHARPNESS))
            for n, each in postures.items()
        }
        own = ({n: each for n, each in tuned.items() if hand in tunings[n].channels} for hand in range(len(HANDS)))
        self._postures = [PostureHold(each, self._confirm) for each in own]
        self._pose, self._pose_odds, self._pose_channel = PoseHold(), dict[int, float](), 0
        self._grabs = [Grab() for _ in HANDS]

    @property
    def grabbing(self) -> bool:
        return self._grabs[0].held or self._grabs[1].held

    @property
    def odds(self) -> Iterator[tuple[int, float]]:
        return chain(*(hold.odds.items() for hold in self._postures), self._pose_odds.items())

    def see(
        self,
        time: float,
        person: Person | None,
        seen: Sequence[HandObservation | None],
        body: BodyFrame,
        allowed: Array,
        may_grab: bool,
    ) -> list[GestureEvent]:
        held: dict[tuple[str, int], float] = {}
        joints, grips = (person.joints, person.grips) if person else ({}, {})
        taught_grab = any(self._model.names[gesture] == GRAB for gesture in (*self._model.postures, *self._model.poses))
        for hand, (observation, posture, grab) in enumerate(zip(seen, self._postures, self._grabs, strict=True)):
            if HANDS[hand] in joints:
                self._places[hand] = joints[HANDS[hand]]
            given = 2 * CLEAR * grips[HANDS[hand]] if HANDS[hand] in grips.keys() & joints.keys() else None
            grab.see(time, grip(observation.image) if observation else given)
            if grab.held and may_grab and not taught_grab:
                held[GRAB, hand] = grab.odds
            if self._model.postures:
                posture.see(time, observation, allowed)
            if posture.held is not None:
                held[self._model.names[posture.held], hand] = posture.odds.get(posture.held, 0.0)
        if self._model.poses:
            self._follow_pose(time, joints, body, allowed)
            if self._pose.held is not None:
                held[self._model.names[self._pose.held], self._pose_channel] = self._pose_odds.get(self._pose.held, 0)
        return self._become(held, time)

    def _follow_pose(self, time: float, joints: Mapping[str, Point], body: BodyFrame, allowed: Array) -> None:
        arms = tuple(body.local(joints[name]) if name in joints else None for name in ARMS)
        self._pose_odds, pose, tunings = {}, self._pose, self._model.tunings
        if pose.follow(time, arms if joints and body.anchored else None):
            # One that is held must be kept up with the same arm.
            sides = {n: (self._pose_channel,) if n == pose.held else tunings[n].channels for n in self._model.poses}
            fits = {n: each.fit(arms, sides[n]) for n, each in self._model.poses.items() if allowed[n]}
            self._pose_odds = {n: odds + tunings[n].offset for n, (odds, _) in fits.items()}
            pose.choose(time, self._pose_odds)
            self._pose_channel = fits[pose.held][1] if pose.held in fits else self._pose_channel
        if len(hands := [joints[hand] for hand in HANDS if hand in joints]) == len(HANDS):
            (x, y, z), (a, b, c) = hands
            self._places[len(HANDS)] = (x + a) / 2, (y + b) / 2, (z + c) / 2

    def let_go(self, time: float) -> list[GestureEvent]:
        self._restart()
        return self._become({}, time)

    def _confirm(self, image: Array, chances: Mapping[int, float]) -> int | None:
        best = max(chances, key=chances.__getitem__)
        named = self._model.classifiers.name("posture", False, lambda: image, best)
        return named if chances.get(named, 0) > 0 else None

    def _become(self, held: Mapping[tuple[str, int], float], time: float) -> list[GestureEvent]:
        events = []
        for key in [key for key in self._held if key not in held]:
            hold, place = self._held.pop(key), self._places[key[1]]
            events.append(replace(hold, kind="release", end=time, position=place, path=(*hold.path, place)))
        for (name, hand), odds in held.items():
            if (name, hand) not in self._held:
                place, score = self._places[hand], score_of(max(odds, 0))
                hold = GestureEvent(
                    "hold", name, score, self._person, HAND_NAMES[hand], time, time, place, path=(place,)
                )
                events.append(self._held.setdefault((name, hand), hold))
        return events
