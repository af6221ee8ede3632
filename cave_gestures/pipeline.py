"""Frames in, events out. The live product runs this same class."""

import math
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from .events import Controls, GestureEvent, NearMiss
from .frames import Frame, Person
from .geometry import Pose
from .room import Room
from .room.rules import OperatorRules
from .spotting import Model, Spotter
from .tracking.operator import OperatorChoice

if TYPE_CHECKING:
    from .tracking.tracker import BodyTracker


ABSURD_DISTANCE = 1e4  # metres; a joint beyond it, or with a NaN, was not really seen


class Sighting(NamedTuple):
    """A frame once it has been tracked."""

    time: float
    people: tuple[Person, ...]
    operator: Person | None
    events: list[GestureEvent]


class Pipeline:
    """With no model it only tracks. With no room the sensor is level at the origin, looking along -Y.

    `model`, `controls` and `selecting` (the button of push-to-gesture) may be changed between frames.
    """

    def __init__(self, model: Model | None = None, room: Room | None = None) -> None:
        self.model = model
        self.controls = Controls()
        self.selecting = False
        self.people: tuple[Person, ...] = ()
        self.operator: Person | None = None
        self._sensor = room.sensor if room else Pose()
        self._choice = OperatorChoice(self._sensor.position, room.operator if room else OperatorRules())
        self._tracker: BodyTracker | None = None
        self._spotter: Spotter | None = None
        self._time = -math.inf

    @property
    def near_miss(self) -> NearMiss | None:
        """The operator's last movement that came close to a gesture, and why it was not sent."""
        return self._spotter.near_miss if self._spotter else None

    @property
    def scores(self) -> dict[str, float]:
        """The best that each gesture has scored in the last moments, for those that came near."""
        return self._spotter.scores if self._spotter else {}

    def push(self, frame: Frame) -> list[GestureEvent]:
        return self.recognise(self.track(frame))

    def track(self, frame: Frame) -> Sighting:
        """The first half of `push`. It shares no state with the second, which may run on another thread."""
        if frame.people is not None:
            self.people = tuple(person for person in map(_without_gaps, frame.people) if person.joints)
        elif frame.depth is not None and frame.camera is not None:
            if self._tracker is None:
                from .tracking.tracker import BodyTracker  # loads OpenCV and the net, which joints never need

                self._tracker = BodyTracker()
            self.people = self._tracker.track(frame.time, frame.depth, frame.camera, frame.camera.pose or self._sensor)
        else:
            self.people = ()
        self.operator, events = self._choice.choose(frame.time, self.people)
        return Sighting(frame.time, self.people, self.operator, events)

    def recognise(self, sighting: Sighting) -> list[GestureEvent]:
        time, _, operator, events = sighting
        if not math.isfinite(time) or time == self._time:
            return events
        replaced = self._spotter is not None and (self._spotter.model is not self.model or time < self._time)
        if self._spotter and (replaced or events):  # each event so far is a change of operator
            events, self._spotter = self._spotter.abandon() + events, None
        if self._spotter is None and self.model and operator:
            self._spotter = Spotter(self.model, operator.id)
        self._time = time
        if self._spotter:
            events = events + self._spotter.push(
                time, operator.joints if operator else {}, self.controls, self.selecting
            )
        return events


def _without_gaps(person: Person) -> Person:
    known = {name: at for name, at in person.joints.items() if math.hypot(*at) < ABSURD_DISTANCE}
    return person if len(known) == len(person.joints) else replace(person, joints=known)
