"""Frames in, events out. The live product runs this same class."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from .events import Controls, GestureEvent, NearMiss, button
from .frames import Frame, Person
from .geometry import Pose
from .room import Room
from .room.rules import OperatorRules
from .spotting import Model, PersonSpotter
from .tracking.cropping import with_crops
from .tracking.operator import OperatorChoice

if TYPE_CHECKING:
    from .tracking.tracker import BodyTracker


ABSURD_DISTANCE = 1e4  # metres; a joint beyond it, or with a NaN, was not really seen
LONGEST_ABSENCE = 1.0  # seconds for which a performer may be out of sight in mid-gesture


class Sighting(NamedTuple):
    """A frame once it has been tracked. `performers` are those whose gestures count, and `selecting` is the button."""

    time: float
    people: tuple[Person, ...]
    operator: Person | None
    performers: tuple[Person, ...]
    events: list[GestureEvent]
    selecting: bool = False


class Pipeline:
    """With no model it only tracks. With no room the sensor is level at the origin, looking along -Y.

    `model`, `controls`, `selecting` and `sensor` may be changed between frames. The button of push-to-gesture is down
    in a frame that says so itself, or that is tracked while `selecting` is set.
    """

    def __init__(self, model: Model | None = None, room: Room | None = None) -> None:
        self.model = model
        self.controls = Controls()
        self.selecting = False
        self.sensor = room.sensor if room else Pose()
        self.people: tuple[Person, ...] = ()
        self.operator: Person | None = None
        self.tracker: BodyTracker | None = None
        self.new_spotter: Callable[[Model, int], PersonSpotter] = PersonSpotter
        self._choice = OperatorChoice(self.sensor.position, room.operator if room else OperatorRules())
        self._spotters: dict[int, PersonSpotter] = {}
        self._seen_at: dict[int, float] = {}
        self._operator_id: int | None = None
        self._grabbing = False
        self._time = -math.inf

    @property
    def near_miss(self) -> NearMiss | None:
        """The operator's last movement that came close to a gesture, and why it was not sent."""
        return spotter.near_miss if (spotter := self._operators_spotter) else None

    @property
    def scores(self) -> dict[str, float]:
        """The operator's best score of the last moments, for each gesture that came near."""
        return spotter.scores if (spotter := self._operators_spotter) else {}

    @property
    def _operators_spotter(self) -> PersonSpotter | None:
        return None if self._operator_id is None else self._spotters.get(self._operator_id)

    def push(self, frame: Frame) -> list[GestureEvent]:
        return self.recognise(self.track(frame))

    def track(self, frame: Frame) -> Sighting:
        """The first half of `push`. It shares no state with the second, which may run on another thread."""
        if not math.isfinite(frame.time):
            return Sighting(frame.time, self.people, self.operator, (), [])
        pose = (frame.camera and frame.camera.pose) or self.sensor
        doubtful = frozenset[int]()
        if frame.people is not None:
            people = tuple(person for person in map(_without_gaps, frame.people) if person.joints)
        elif frame.depth is not None and frame.camera is not None:
            if self.tracker is None:
                from .tracking.tracker import BodyTracker  # slow to load, and joints never need it

                self.tracker = BodyTracker()
            people = self.tracker.track(frame.time, frame.depth, frame.camera, pose)
            doubtful = self.tracker.doubtful
        else:
            people = ()
        operator, events = self._choice.choose(frame.time, people, doubtful)
        performers = {each.id: with_crops(each, frame, pose) for each in self._choice.performers(people)}
        self.people = tuple(performers.get(person.id, person) for person in people)
        self.operator = operator and performers.get(operator.id, operator)
        selecting = self.selecting or bool(frame.button)
        return Sighting(frame.time, self.people, self.operator, tuple(performers.values()), events, selecting)

    def recognise(self, sighting: Sighting) -> list[GestureEvent]:
        time, model, performers = sighting.time, self.model, {person.id: person for person in sighting.performers}
        if not math.isfinite(time) or time == self._time:
            return sighting.events
        dismissed = {person.id for person in sighting.people} | {event.person for event in sighting.events}
        events = []
        for number, spotter in list(self._spotters.items()):
            gone = number not in performers and (number in dismissed or time - self._seen_at[number] > LONGEST_ABSENCE)
            if gone or spotter.model is not model or time < self._time:
                events += self._spotters.pop(number).abandon()
                del self._seen_at[number]
        events += self._follow_grab(time) + sighting.events
        self._time, self._operator_id = time, sighting.operator.id if sighting.operator else self._operator_id
        if model:
            self._spotters |= {
                number: self.new_spotter(model, number) for number in performers if number not in self._spotters
            }
            self._seen_at |= dict.fromkeys(performers, time)
        spotted = [
            event
            for number, spotter in self._spotters.items()
            for event in spotter.push(time, performers.get(number), self.controls, sighting.selecting)
        ]
        return events + self._follow_grab(time) + spotted

    def _follow_grab(self, time: float) -> list[GestureEvent]:
        spotter, before = self._operators_spotter, self._grabbing
        self._grabbing = spotter is not None and spotter.grabbing
        return [button(self._grabbing, time, self._operator_id)] if self._grabbing != before else []


def _without_gaps(person: Person) -> Person:
    known = {name: at for name, at in person.joints.items() if math.hypot(*at) < ABSURD_DISTANCE}
    return person if len(known) == len(person.joints) else replace(person, joints=known)
