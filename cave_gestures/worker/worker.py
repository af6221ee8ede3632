"""Tracks on the main thread, and recognises, trains and obeys beside it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from queue import SimpleQueue

from ..errors import CaveError, SensorUnavailable
from ..frames import TRACKER_NAME, Frame
from ..library.library import GestureLibrary
from ..pipeline import Pipeline, Sighting
from ..recording import Header, Recording
from ..room import Room
from ..sources import open_source
from ..sources.simulator.simulator import Simulator
from . import messages as m

MOST_QUEUED = 15  # sightings waiting for recognition; with more, the oldest are skipped
BEAT_SECONDS = 0.5
RETRY_BEATS = 3


class Worker:
    def __init__(self, settings: m.Settings, report: Callable[[m.Message], None]) -> None:
        self._report = report
        self._source = open_source(settings.source, settings.room)
        self._pipeline = Pipeline(room=settings.room)
        self._library = GestureLibrary.open(settings.library)
        self._librarian = ThreadPoolExecutor(1)  # one at a time, so that training sees the takes recorded before it
        self._sightings = SimpleQueue[Sighting]()
        self._take: list[Frame] | None = None
        self._tracked_by = ""
        self._train(settings.library, on_request=False)

    def run(self, requests: SimpleQueue[m.Request]) -> None:
        self._warm_up()
        while not requests.empty():  # a scene that starts muted must not hear its first frames
            self._obey(requests.get())
        threading.Thread(target=self._serve, args=(requests,), daemon=True).start()
        threading.Thread(target=self._recognise, daemon=True).start()
        while True:
            try:
                for frame in self._source.frames():
                    self._track(frame)
            except SensorUnavailable as error:
                for _ in range(RETRY_BEATS):
                    self._idle(str(error))
            else:
                while True:
                    self._idle(None)

    def _warm_up(self) -> None:
        """Compiles or loads everything now, and not in the middle of the first gesture."""
        room = Room.load("desktop")  # the user's own room may keep the simulated person out of view
        pipeline = Pipeline(self._pipeline.model, room)
        for frame in islice(Simulator(room, real_time=False).frames(), 55):
            pipeline.push(frame)

    def _track(self, frame: Frame) -> None:
        sighting = self._pipeline.track(frame)
        operator = sighting.operator
        self._report(m.Seen(sighting.time, sighting.people, operator.id if operator else None))
        self._sightings.put(sighting)
        if (take := self._take) is not None:
            take.append(Frame(frame.time, people=(operator,) if operator else ()))
            self._tracked_by = TRACKER_NAME if frame.people is None else ""

    def _idle(self, problem: str | None) -> None:
        self._report(m.NoFrames(problem))
        self._sightings.put(self._pipeline.track(Frame(time.monotonic())))
        time.sleep(BEAT_SECONDS)

    def _recognise(self) -> None:
        near_miss = None
        while True:
            sighting = self._sightings.get()
            if self._sightings.qsize() > MOST_QUEUED and not sighting.events:
                continue
            events = self._pipeline.recognise(sighting)
            if events or self._pipeline.near_miss is not near_miss:
                near_miss = self._pipeline.near_miss
                self._report(m.Recognised(events, near_miss))

    def _serve(self, requests: SimpleQueue[m.Request]) -> None:
        while True:
            self._obey(requests.get())

    def _obey(self, request: m.Request) -> None:
        match request.command:
            case m.RecordTake(name, seconds):
                self._librarian.submit(self._answer, request, partial(self._record, name, seconds))
            case m.Train(library):
                self._librarian.submit(self._answer, request, partial(self._train, library))
            case command:
                self._answer(request, partial(self._adjust, command))

    def _answer(self, request: m.Request, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:  # whoever asked is waiting to hear, whatever went wrong
            self._report(m.Reply(request.id, str(error) if isinstance(error, CaveError) else repr(error)))
        else:
            self._report(m.Reply(request.id))

    def _adjust(self, command: m.Command) -> None:
        match command, self._source:
            case m.SetControls(controls), _:
                self._pipeline.controls = controls
            case m.Select(pressed), _:
                self._pipeline.selecting = pressed
            case m.Steer(steering), Simulator(actor=actor):
                actor.steer(steering)
            case m.Perform(name, hand), Simulator(actor=actor):
                actor.perform(name, hand)
            case _:
                raise CaveError("only the simulator can be steered")

    def _record(self, name: str | None, seconds: float) -> None:
        frames: list[Frame] = []
        self._take = frames
        time.sleep(seconds)
        self._take = None
        take = Recording(frames.copy, Header(placed=True, tracked_by=self._tracked_by))
        if name is None:
            self._library.add_background(take)
        else:
            self._library.add_take(name, take)

    def _train(self, name: str, on_request: bool = True) -> None:
        library = GestureLibrary.open(name)
        model = library.train() if library.names else None
        self._library, self._pipeline.model = library, model
        self._report(m.Trained(name, model.names if model else (), on_request))
